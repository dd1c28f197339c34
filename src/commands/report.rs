//! `constlab report`.

use super::{Status, is_standard_output, print_report};
use anyhow::{Result, ensure};
use constlab_measure::os::users_files::Given;
use constlab_measure::record::Record;
use constlab_measure::stats::compare::{Thresholds, compare_sides};
use constlab_report::{Report, folder};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_name = "RUN.json")]
    run: PathBuf,
    /// Or - for Markdown on standard output [default: the record's folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the rankings and the answers as JSON. Files are then written only with --out
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<Status> {
    let record = folder::load(&options.run)?;
    let (report, out) = (Report::of(&record), options.out.as_deref());
    let is_printed_only = out.map_or(options.json, is_standard_output);
    let written = if is_printed_only { Ok(()) } else { write_again(&report, &options.run, out) };
    let found = compare_sides(&report.findings, Thresholds::default());
    print_report(&report, found.as_ref(), options.json.then(|| report.json()), out.unwrap_or(&options.run))?;
    written.map(|()| Status::Fine)
}

/// Writes the report of the record at `stored` into `out`, or else beside it. The record's own
/// bytes go along unchanged, whatever its format.
fn write_again(report: &Report<'_>, stored: &Path, out: Option<&Path>) -> Result<()> {
    let stored = folder::record_at(stored);
    let target = out.or(stored.parent()).unwrap_or(Path::new(""));
    let (there, mut given) = (target.join(folder::RECORD), Given::default());
    given.add(&stored);
    let identity = |record: &Record| (record.started_unix_seconds, record.took);
    let mut files = constlab_pages::files(report)?;
    if folder::load(&there).is_ok_and(|other| identity(&other) == identity(report.record)) {
        return folder::write_files(&files, target, &given);
    }
    ensure!(
        out.is_some() || !there.exists(),
        "{} is another run; choose a folder with --out",
        there.display()
    );
    // A pipe cannot be read twice.
    let text = if stored.is_file() { std::fs::read(&stored)? } else { report.record.to_json()? };
    files.push((folder::RECORD.into(), text));
    folder::write_files(&files, target, &given)
}
