//! The flags that say how large a change is a regression.

use crate::stats::compare::Thresholds;
use anyhow::{Result, ensure};

#[derive(clap::Args)]
pub struct ThresholdOptions {
    /// More instructions than this, on any input, are a regression [default: 2, or none with --against]
    #[arg(long, value_name = "PERCENT", value_parser = share)]
    threshold: Option<f64>,
    /// More time than this, on top of the noise and the drift, is a regression [default: 15, or 1 with --against]
    #[arg(long, value_name = "PERCENT", value_parser = share)]
    time_threshold: Option<f64>,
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
