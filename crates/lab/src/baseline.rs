//! Runs that are kept under a name, to compare later ones with.

use anyhow::{Context, Result, ensure};
use constlab_measure::os::files::write_atomically;
use constlab_measure::record::Record;
use constlab_report::folder;
use constlab_revisions::cargo::Cargo;
use std::path::{Path, PathBuf};

const BASELINE_FOLDER: &str = "reports/baselines";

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
        write_atomically(&self.own, &folder::scrub::record(record)?.to_json()?[..])
    }
}
