//! `constlab report`.

use super::{Status, print_blocks};
use crate::record::Record;
use crate::report;
use anyhow::{Result, ensure};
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
    let identity = |record: &Record| (record.started_unix_seconds, record.took);
    let there = out.join("run.json");
    if Record::load(&there).is_ok_and(|other| identity(&other) == identity(&record)) {
        report::rewrite(&record, out)?;
    } else {
        ensure!(
            options.out.is_some() || !there.exists(),
            "{} is another run; choose a folder with --out",
            there.display()
        );
        report::write(&record, out)?;
    }
    print_blocks(&report::brief(&record))?;
    Ok(Status::Fine)
}
