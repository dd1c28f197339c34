//! `constlab compare`.

use super::{Status, print_blocks};
use crate::os::console::warn;
use crate::report::stored::compare_runs;
use crate::report::{comparison, folder};
use crate::stats::compare::{Comparison, Thresholds};
use anyhow::{Result, ensure};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
    #[command(flatten)]
    thresholds: ThresholdOptions,
}

#[derive(clap::Args)]
pub struct ThresholdOptions {
    /// More instructions than this, on any input, are a regression
    #[arg(long, value_name = "PERCENT", default_value = "2", value_parser = share)]
    threshold: f64,
    /// More time than this, on top of the noise and the drift, is a regression
    #[arg(long, value_name = "PERCENT", default_value = "15", value_parser = share)]
    time_threshold: f64,
}

pub fn share(text: &str) -> Result<f64> {
    let percent = text.trim_end_matches('%').parse().unwrap_or(f64::NAN);
    ensure!((0.0..f64::INFINITY).contains(&percent), "give a percentage that is not negative, such as 2.5");
    Ok(percent / 100.0)
}

impl ThresholdOptions {
    pub fn thresholds(&self) -> Thresholds {
        Thresholds { instructions: self.threshold, time: self.time_threshold }
    }
}

pub fn run(options: &Options) -> Result<Status> {
    let (old, new) = (folder::load(&options.old)?, folder::load(&options.new)?);
    let found = compare_runs(&old, &new, options.thresholds.thresholds())?;
    print_blocks(&comparison::blocks(&found))?;
    status(&found)
}

pub fn status(found: &Comparison) -> Result<Status> {
    found.warnings.iter().for_each(warn);
    ensure!(
        !found.compared_nothing() || !found.regressions.is_empty(),
        "nothing was compared: the runs share no time or count of the same contender on the same input, built the same way"
    );
    ensure!(
        !found.may_hide_a_regression || !found.regressions.is_empty(),
        "some figures rose, but there is no verdict on them: the runs may have done different jobs"
    );
    Ok(Status::finding_if(!found.regressions.is_empty()))
}
