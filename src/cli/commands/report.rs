//! `constlab report`.

use super::{Status, is_standard_output, print_report};
use crate::report::stored::write_again;
use crate::report::{Report, folder};
use crate::stats::compare::{Thresholds, compare_sides};
use anyhow::Result;
use std::path::PathBuf;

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
