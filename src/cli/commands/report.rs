//! `constlab report`.

use super::{Status, print_report};
use crate::report::stored::write_again;
use crate::report::{Report, folder};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_name = "RUN.json")]
    run: PathBuf,
    /// [default: the record's folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the rankings and the answers as JSON. Files are then written only with --out
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<Status> {
    let record = folder::load(&options.run)?;
    let (report, out) = (Report::of(&record), options.out.as_deref());
    let written =
        if options.json && out.is_none() { Ok(()) } else { write_again(&report, &options.run, out) };
    print_report(&report, options.json.then(|| report.json()))?;
    written.map(|()| Status::Fine)
}
