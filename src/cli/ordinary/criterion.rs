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

/// Defines `main` for a bench target (`harness = false`) in which criterion runs every variant of
/// the given [`Lab`] on every generator, with its own flags, baselines and plots.
///
/// ```standalone_crate
/// # mod target {
/// constlab::criterion_main!(constlab::Lab::built_in());
/// # pub fn start() { main(); } }
/// # fn printed(words: &[&str]) -> String {
/// #     if std::env::args().len() > 1 { target::start(); std::process::exit(0); }
/// #     let output = std::process::Command::new(std::env::current_exe().unwrap()).args(words).output();
/// #     String::from_utf8(output.unwrap().stdout).unwrap()
/// # }
///
/// // What that program prints, given these arguments:
/// assert!(printed(&["--bench", "--list"]).contains("split/rising/soa-fused"));
/// ```
#[macro_export]
macro_rules! criterion_main {
    ($lab:expr) => {
        fn main() -> ::std::process::ExitCode {
            $crate::__private::ordinary::criterion::criterion_main($lab.as_ref(), $crate::__bench_target!())
        }
    };
}
