//! The flags that say how large a change is a regression.

use super::flags::Flags;
use anyhow::{Result, ensure};
use constlab_measure::stats::compare::Thresholds;

pub const INSTRUCTIONS_HELP: &str =
    "More instructions than this, on any input, are a regression [default: 2, or none with --against]";
pub const TIME_HELP: &str = "More time than this, on top of the noise and the drift, is a regression [default: 15, or 1 with --against]";
pub const MEMORY_HELP: &str = "A larger peak heap than the revision's by this is a regression [default: 10]";

pub(super) fn declare(flags: &mut getopts::Options) {
    flags.optopt("", "threshold", INSTRUCTIONS_HELP, "PERCENT");
    flags.optopt("", "time-threshold", TIME_HELP, "PERCENT");
    flags.optopt("", "memory-threshold", MEMORY_HELP, "PERCENT");
}

pub(super) fn from_flags(flags: &Flags) -> Result<Thresholds> {
    Ok(Thresholds {
        instructions: flags.value("threshold", share)?,
        time: flags.value("time-threshold", share)?,
        memory: flags.value("memory-threshold", share)?,
    })
}

pub fn share(text: &str) -> Result<f64> {
    let percent = text.trim_end_matches('%').parse().unwrap_or(f64::NAN);
    ensure!((0.0..f64::INFINITY).contains(&percent), "give a percentage that is not negative, such as 2.5");
    Ok(percent / 100.0)
}
