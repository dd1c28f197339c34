//! `constlab compare`.

use super::{Status, print_blocks};
use crate::analysis::compare::{Thresholds, compare};
use crate::console::{counted, printable, tell};
use crate::record::Record;
use crate::report::Block;
use anyhow::{Result, ensure};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
    /// More instructions than this, on any input, are a regression
    #[arg(long, value_name = "PERCENT", default_value = "2", value_parser = share)]
    threshold: f64,
    /// More time than this, on top of the noise and the drift, is a regression
    #[arg(long, value_name = "PERCENT", default_value = "15", value_parser = share)]
    time_threshold: f64,
}

fn share(text: &str) -> Result<f64> {
    let percent = text.trim_end_matches('%').parse().unwrap_or(f64::NAN);
    ensure!((0.0..f64::INFINITY).contains(&percent), "give a percentage that is not negative, such as 2.5");
    Ok(percent / 100.0)
}

pub fn run(options: &Options) -> Result<Status> {
    let (old, new) = (Record::load(&options.old)?, Record::load(&options.new)?);
    ensure!(
        old.kind == new.kind,
        "one record is of a race and the other of variants, so their figures do not compare"
    );
    let mut found =
        compare(&old, &new, Thresholds { instructions: options.threshold, time: options.time_threshold });
    if found.cells_compared == 0 {
        found.warnings.push("nothing was compared: the runs share no contender on the same input".to_owned());
    }
    found.warnings.iter().for_each(|warning| tell(printable(&format!("Warning: {warning}"))));
    let regressions = found.regressions.len();
    let mut blocks = Vec::new();
    for (title, lines) in [
        ("Regressions", found.regressions),
        ("Improvements", found.improvements),
        ("Other changes", found.other),
    ] {
        blocks.extend(Block::list(lines).into_iter().flat_map(|list| [Block::heading(2, title), list]));
    }
    blocks.push(Block::text(format!(
        "{} in {} and {}.",
        counted(regressions, "regression"),
        counted(found.cells_compared, "time"),
        counted(found.counts_compared, "instruction count")
    )));
    print_blocks(&blocks)?;
    Ok(Status::finding_if(regressions > 0))
}
