//! `cargo bench --bench criterion`.

use super::{benchmarks, conclude};
use crate::cli::main;
use crate::model::units::Nanos;
use crate::problem::Lab;
use crate::sys::cargo::BenchTarget;
use crate::tools::ordinary::{criterion, rank};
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
