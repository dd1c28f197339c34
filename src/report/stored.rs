//! Runs that were stored: writing their reports again, and comparing them.

use super::{Report, folder};
use crate::os::users_files::Given;
use crate::record::Record;
use crate::stats::compare::{Comparison, Thresholds, compare};
use anyhow::{Result, ensure};
use std::path::Path;

/// Writes the report of the record at `stored` into `out`, or else beside it. The record's own
/// bytes go along unchanged, whatever its format.
pub fn write_again(report: &Report<'_>, stored: &Path, out: Option<&Path>) -> Result<()> {
    let stored = folder::record_at(stored);
    let target = out.or(stored.parent()).unwrap_or(Path::new(""));
    let (there, mut given) = (target.join(folder::RECORD), Given::default());
    given.add(&stored);
    let identity = |record: &Record| (record.started_unix_seconds, record.took);
    if folder::load(&there).is_ok_and(|other| identity(&other) == identity(report.record)) {
        return folder::write_files(&report.files(None)?, target, &given);
    }
    ensure!(
        out.is_some() || !there.exists(),
        "{} is another run; choose a folder with --out",
        there.display()
    );
    // A pipe cannot be read twice.
    let text = if stored.is_file() { std::fs::read(&stored)? } else { serde_json::to_vec(report.record)? };
    folder::write_files(&report.files(Some(text))?, target, &given)
}

pub fn compare_runs(old: &Record, new: &Record, thresholds: Thresholds) -> Result<Comparison> {
    ensure!(
        old.kind == new.kind,
        "one record is of a race and the other of variants, so their figures do not compare"
    );
    // A stored record names no folder of the user's, so the other must be put in the same terms.
    Ok(compare(&folder::scrub::record(old)?, &folder::scrub::record(new)?, thresholds))
}
