//! `cargo bench --bench criterion`.

use super::{benchmarks, conclude};
use crate::cli::main;
use crate::lab::cargo::BenchTarget;
use crate::lab::ordinary::{criterion, rank};
use crate::lab::problem::Lab;
use crate::record::units::Nanos;
use std::process::ExitCode;

/// What `criterion_main!` runs.
pub fn criterion_main(lab: &Lab, target: BenchTarget) -> ExitCode {
    main(lab, |arguments| {
        let figures = criterion::run(&benchmarks(lab)?, target)?;
        let ranked = rank(lab, &figures, "criterion's time", |time| Nanos::rounded(time).to_string())?;
        let has = |word: &str| arguments.iter().any(|argument| argument == word);
        conclude(&ranked, has("--output-format=bencher") || has("--output-format") && has("bencher"))
    })
}
