//! The `constlab` command, one file to a subcommand.

mod against;
mod built_in;
mod calibrate;
mod compare;
mod export;
mod generate;
mod generated;
mod hunt;
mod list;
mod options;
mod profile;
mod race;
mod rank;
mod report;
mod scale;
mod solve;
mod stress;
mod tune;
mod verify;

pub use built_in::Problems;
use clap::Parser;
use constlab_lab::cli::output::{conclude, is_standard_output, print_report};
use constlab_lab::cli::profile::conclude_profiles;
use constlab_lab::cli::{
    DEFAULT_OUT, DEFAULT_PROFILE_OUT, Status, command_line, main, print, print_blocks, seconds,
};
use constlab_lab::problem::Lab;
use std::process::ExitCode;

/// Rank interchangeable solvers on worst-case inputs, and race, stress-test and hunt your own.
///
/// Exit status: 0 fine; 1 a finding (a wrong answer, a failed contender, a regression); 2 bad
/// usage or input. A PROGRAM is a source file, an executable or a quoted command.
#[derive(Parser)]
#[command(name = "constlab", version)]
enum Command {
    /// Time a cargo project's own benches against a git revision, and fail on a regression
    Against(against::Options),
    /// List the problems, their variants and their generators
    List(list::Options),
    /// Answer a judge-format input
    Solve(solve::Options),
    /// Print a generated input
    Gen(generate::Options),
    /// Check every variant against the oracle, and against the others at full size
    Verify(verify::Options),
    /// Check, time, count and rank variants, and write a report
    #[command(disable_help_flag = true)]
    Rank(rank::Options),
    /// Write the report of a stored run again
    Report(report::Options),
    /// Show what changed between two runs, and fail on a regression
    Compare(compare::Options),
    /// Rank whole programs
    Race(race::Options),
    /// Search a source's parameters and pragmas, and write the fastest version
    Tune(tune::Options),
    /// Show which lines of a program or a variant take the time, and why
    Profile(profile::Options),
    /// Look for an input on which a program is wrong
    Stress(stress::Options),
    /// Print a variant as one Rust file for a judge
    Export(export::Options),
    /// Search for the input that costs a variant or a program most
    Hunt(hunt::Options),
    /// Test how small a gap a race can find on this machine
    Calibrate(calibrate::Options),
    /// Measure the default variant against the best one, from tiny cases to a million elements
    Scale(scale::Options),
}

/// The commit that the command was built from, for the record.
fn built_from() -> Option<String> {
    Some(env!("CONSTLAB_COMMIT").to_owned()).filter(|commit| !commit.is_empty())
}

/// What `cli_main!` runs.
pub fn cli_main(lab: &Lab) -> ExitCode {
    main(lab, |arguments| {
        if let Some((_, rest)) =
            arguments.split_first().filter(|split| split.0 == constlab_programs::calibrate::FLAG)
        {
            return constlab_programs::calibrate::workload(&Problems::of(lab), rest).map(|()| Status::Fine);
        }
        lab.check_registry()?;
        let mut words = Vec::from_iter(std::env::args_os());
        let is_against = arguments.first().is_some_and(|command| command == "against");
        let for_cargo = if is_against { against::take_cargo_arguments(&mut words)? } else { Vec::new() };
        match Command::parse_from(words) {
            Command::Against(options) => against::run(options, for_cargo),
            Command::List(options) => list::run(lab, &options),
            Command::Solve(options) => solve::run(lab, &options),
            Command::Gen(options) => generate::run(lab, &options),
            Command::Verify(options) => verify::run(lab, &options),
            Command::Rank(options) => rank::run(lab, &options),
            Command::Report(options) => report::run(&options),
            Command::Compare(options) => compare::run(&options),
            Command::Race(options) => race::run(lab, options),
            Command::Tune(options) => tune::run(lab, options),
            Command::Profile(options) => profile::run(lab, options),
            Command::Stress(options) => stress::run(lab, options),
            Command::Export(options) => export::run(lab, &options),
            Command::Hunt(options) => hunt::run(lab, options),
            Command::Calibrate(options) => calibrate::run(lab, &options),
            Command::Scale(options) => scale::run(lab, &options),
        }
    })
}

/// Defines `main` as the `constlab` command line over the given [`Lab`], and installs the global
/// allocator that measures peak memory.
///
/// ```no_run
/// constlab::cli_main!(constlab::Lab::built_in());
/// ```
#[macro_export]
macro_rules! cli_main {
    ($lab:expr) => {
        #[global_allocator]
        static HEAP: $crate::__private::CountingAllocator<::std::alloc::System> =
            $crate::__private::CountingAllocator(::std::alloc::System);

        fn main() -> ::std::process::ExitCode {
            $crate::__private::serve().unwrap_or_else(|| $crate::__private::cli_main($lab.as_ref()))
        }
    };
}
