//! `constlab report`.

use super::{Status, print_blocks, rank};
use crate::record::Record;
use crate::report;
use anyhow::Result;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_name = "RUN.json")]
    run: PathBuf,
    /// [default: the record's folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<Status> {
    let record = Record::load(&options.run)?;
    let beside =
        if options.run.is_dir() { &options.run } else { options.run.parent().unwrap_or(Path::new("")) };
    let out = options.out.as_deref().unwrap_or(beside);
    // The folder's record and report must stay those of one run, and no run may be lost.
    let other = Record::load(&out.join("run.json")).ok().filter(|other| {
        (other.started_unix_seconds, other.took) != (record.started_unix_seconds, record.took)
    });
    anyhow::ensure!(
        other.is_none() || options.out.is_some(),
        "{} is another run; choose a folder with --out",
        out.join("run.json").display()
    );
    rank::save(&record, out)?;
    print_blocks(&report::brief(&record))?;
    Ok(Status::Fine)
}
