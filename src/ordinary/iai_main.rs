//! `cargo bench --bench iai`.

pub use crate::ordinary::iai_runner::add_pending_jobs;
pub use iai_callgrind;

use super::command_line::{benchmarks, conclude};
use crate::ordinary::iai_runner::play_part;
use crate::ordinary::{iai, rank};
use anyhow::ensure;
use clap::Parser;
use constlab_lab::cli::{Status, main};
use constlab_lab::problem::Lab;
use constlab_measure::os::callgrind::{self, HOW_TO_INSTALL};
use constlab_measure::record::units::grouped;
use constlab_revisions::cargo::BenchTarget;
use iai_callgrind_runner::runner::args::{BenchmarkFilter, CommandLineArgs};
use iai_callgrind_runner::runner::format::OutputFormatKind;
use std::ffi::OsString;
use std::process::ExitCode;

/// What `iai_main!` runs. If iai-callgrind fails, the exit status is its own.
pub fn iai_main(lab: &Lab, target: BenchTarget, iai_benchmark: fn()) -> ExitCode {
    let mut failure = None;
    let status = main(lab, |arguments| {
        if let Some(played) = play_part(iai_benchmark) {
            return played.map(|()| Status::Fine);
        }
        let options = CommandLineArgs::parse_from(arguments);
        ensure!(callgrind::version().is_some(), "Valgrind is missing; {HOW_TO_INSTALL}");
        let filter = options.filter.map(|BenchmarkFilter::Name(filter)| filter).unwrap_or_default();
        let request =
            iai::Request { arguments: without_filter(arguments, &filter), filter, home: options.home };
        let (ended, figures) = iai::run(&benchmarks(lab)?, request, target)?;
        failure = (!ended.success()).then(|| ExitCode::from(ended.code().unwrap_or(1) as u8));
        let ranked = rank(lab, &figures, "instructions", |count| grouped(count.round() as u64))?;
        conclude(&ranked, options.output_format != OutputFormatKind::Default)
    });
    failure.unwrap_or(status)
}

/// iai-callgrind would match the filter with the name of the bench target, and so run all or nothing.
fn without_filter(arguments: &[OsString], filter: &str) -> Vec<OsString> {
    let places = (0..arguments.len()).filter(|&at| arguments[at] == filter);
    let mut shortened = places.map(|at| [&arguments[..at], &arguments[at + 1..]].concat());
    // The same word may also be a flag's value.
    let has_none =
        |rest: &Vec<_>| CommandLineArgs::try_parse_from(rest).is_ok_and(|rest| rest.filter.is_none());
    shortened.find(has_none).unwrap_or_else(|| arguments.to_vec())
}

/// Defines `main` for a bench target (`harness = false`) in which iai-callgrind runs every variant
/// of the given [`Lab`] on every generator, with its own flags, baselines and limits.
///
/// ```no_run
/// constlab::iai_main!(constlab::Lab::built_in());
/// ```
#[macro_export]
macro_rules! iai_main {
    ($lab:expr) => {
        // iai-callgrind's macros must expand in the bench target, whose package and file they look up.
        mod constlab_iai {
            use $crate::__private::iai_callgrind::{binary_benchmark_group, main};

            binary_benchmark_group!(
                name = lab;
                benchmarks = |group: &mut BinaryBenchmarkGroup| $crate::__private::add_pending_jobs(group)
            );
            main!(binary_benchmark_groups = lab);

            pub fn benchmark() {
                main();
            }
        }

        fn main() -> ::std::process::ExitCode {
            $crate::__private::iai_main($lab.as_ref(), $crate::__private::bench_target!(), constlab_iai::benchmark)
        }
    };
}
