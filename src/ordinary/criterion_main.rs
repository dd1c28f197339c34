//! `cargo bench --bench criterion`.

use super::command_line::{benchmarks, conclude};
use crate::ordinary::{criterion, rank};
use constlab_lab::cli::main;
use constlab_lab::problem::Lab;
use constlab_measure::record::units::Nanos;
use constlab_revisions::cargo::BenchTarget;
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

/// Defines `main` for a bench target (`harness = false`) in which criterion runs every variant of
/// the given [`Lab`] on every generator, with its own flags, baselines and plots.
///
/// ```no_run
/// constlab::criterion_main!(constlab::Lab::built_in());
/// ```
#[macro_export]
macro_rules! criterion_main {
    ($lab:expr) => {
        fn main() -> ::std::process::ExitCode {
            $crate::__private::criterion_main($lab.as_ref(), $crate::__private::bench_target!())
        }
    };
}
