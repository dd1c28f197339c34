//! Runs that were stored: writing their reports again, comparing them, and keeping baselines.

use crate::analysis::compare::{Comparison, Thresholds, compare};
use crate::model::Record;
use crate::report::{Report, folder};
use crate::sys::cargo::Cargo;
use crate::sys::files::write_atomically;
use crate::sys::users_files::Given;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

const BASELINE_FOLDER: &str = "reports/baselines";

/// Writes the report of the record at `stored` into `out`, or else beside it. The record's own
/// bytes go along unchanged, whatever its format.
pub fn write_again(report: &Report<'_>, stored: &Path, out: Option<&Path>) -> Result<()> {
    let stored = folder::record_at(stored);
    let target = out.or(stored.parent()).unwrap_or(Path::new(""));
    let (there, mut given) = (target.join(folder::RECORD), Given::default());
    given.add(&stored);
    let identity = |record: &Record| (record.started_unix_seconds, record.took);
    if folder::load(&there).is_ok_and(|other| identity(&other) == identity(report.record)) {
        return report.write_with(None, target, &given);
    }
    ensure!(
        out.is_some() || !there.exists(),
        "{} is another run; choose a folder with --out",
        there.display()
    );
    // A pipe cannot be read twice.
    let text = if stored.is_file() { std::fs::read(&stored)? } else { serde_json::to_vec(report.record)? };
    report.write_with(Some(text), target, &given)
}

pub fn compare_runs(old: &Record, new: &Record, thresholds: Thresholds) -> Result<Comparison> {
    ensure!(
        old.kind == new.kind,
        "one record is of a race and the other of variants, so their figures do not compare"
    );
    // A stored record names no folder of the user's, so the other must be put in the same terms.
    Ok(compare(&folder::scrub::record(old)?, &folder::scrub::record(new)?, thresholds))
}

/// A run that is kept under a name.
pub struct Baseline {
    own: PathBuf,
    /// Where it was kept while the package had more bench targets, or fewer.
    other: Option<PathBuf>,
}

impl Baseline {
    pub fn named(name: &str, cargo: Option<&Cargo>) -> Result<Self> {
        let is_plain = name.chars().all(|character| character.is_alphanumeric() || "-_.".contains(character));
        ensure!(
            is_plain && !name.is_empty(),
            "a baseline's name is letters, digits, dots, hyphens and underscores"
        );
        let path = |bench: &str| Path::new(BASELINE_FOLDER).join(bench).join(format!("{name}.json"));
        Ok(match cargo {
            Some(cargo) if cargo.shares_its_folder => Self { own: path(&cargo.bench), other: Some(path("")) },
            _ => Self { own: path(""), other: cargo.map(|cargo| path(&cargo.bench)) },
        })
    }

    pub fn load(&self) -> Result<Record> {
        let path = self.other.as_ref().filter(|other| !self.own.exists() && other.exists());
        folder::load(path.unwrap_or(&self.own))
            .context("cannot read that baseline; --save-baseline makes one")
    }

    pub fn save(&self, record: &Record) -> Result<()> {
        write_atomically(&self.own, &serde_json::to_vec(&folder::scrub::record(record)?)?[..])
    }
}
