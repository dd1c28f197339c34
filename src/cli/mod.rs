//! The command line, one file to a subcommand.

mod bench;
mod calibrate;
mod compare;
mod export;
mod generate;
mod hunt;
mod list;
mod options;
pub mod ordinary;
mod profile;
mod race;
mod rank;
mod report;
mod scale;
mod solve;
mod stress;
mod tune;
mod verify;

use crate::contender::worker;
use crate::problem::Lab;
use crate::report::{Block, Report, json, terminal};
use crate::sys::cargo::BenchTarget;
use crate::sys::console::tell;
use crate::sys::iai;
use crate::sys::process::interrupt::{self, Interrupted};
use crate::sys::process::supervisor;
use crate::sys::sampler;
use crate::tools::{self, Measured};
use anyhow::{Context, Result};
use clap::Parser;
use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

const VECTOR_PATH_VARIABLE: &str = "CONSTLAB_VECTOR_PATH";
const DEFAULT_OUT: &str = "reports/latest";

/// Rank interchangeable solvers on worst-case inputs, and race, stress-test and hunt your own.
///
/// Exit status: 0 fine; 1 a finding (a wrong answer, a failed contender, a regression); 2 bad
/// usage or input. A PROGRAM is a C, C++, Rust or Python source, an executable or a quoted command.
#[derive(Parser)]
#[command(name = "constlab", version)]
enum Command {
    /// List the problems, their variants and their generators
    List(list::Options),
    /// Answer a judge-format input
    Solve(solve::Options),
    /// Print a generated input
    Gen(generate::Options),
    /// Check every variant against the oracle, and against the others at full size
    Verify(verify::Options),
    /// Check, time, count and rank variants, and write a report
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

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Fine,
    Finding,
}

impl Status {
    fn finding_if(found: bool) -> Self {
        if found { Self::Finding } else { Self::Fine }
    }
}

/// What `cli_main!` runs.
pub fn cli_main(lab: &Lab) -> ExitCode {
    main(lab, |arguments| {
        // Building clap's model of every subcommand is a tenth of a fast `solve`.
        if let Some(options) = solve::Options::if_plain(arguments) {
            return solve::run(lab, &options);
        }
        lab.problems.iter().try_for_each(|problem| problem.check_registry())?;
        match Command::parse() {
            Command::List(options) => list::run(lab, &options),
            Command::Solve(options) => solve::run(lab, &options),
            Command::Gen(options) => generate::run(lab, &options),
            Command::Verify(options) => verify::run(lab, &options),
            Command::Rank(options) => rank::run(lab, options),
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

/// What `bench_main!` runs.
pub fn bench_main(lab: &Lab, target: BenchTarget, iai_benchmark: fn()) -> ExitCode {
    main(lab, |_| match iai::play_part(iai_benchmark) {
        Some(played) => played.map(|()| Status::Fine),
        None => bench::run(lab, target),
    })
}

fn main(lab: &Lab, command: impl FnOnce(&[OsString]) -> Result<Status>) -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let status = match arguments.split_first() {
        Some((flag, rest)) if flag == supervisor::FLAG => supervisor::main(rest).map(|()| Status::Fine),
        Some((flag, rest)) if flag == sampler::FLAG => sampler::main(rest).map(|()| Status::Fine),
        Some((flag, rest)) if flag == worker::FLAG => worker::main(lab, rest).map(|()| Status::Fine),
        Some((flag, rest)) if flag == tools::calibrate::FLAG => {
            tools::calibrate::workload(lab, rest).map(|()| Status::Fine)
        }
        _ => limit_vector_path().and_then(|()| command(&arguments)),
    };
    match status {
        Ok(Status::Fine) => ExitCode::SUCCESS,
        Ok(Status::Finding) => ExitCode::from(1),
        Err(error) => {
            tell(format_args!("constlab: {error:#}"));
            ExitCode::from(if error.is::<Interrupted>() { interrupt::EXIT_STATUS } else { 2 })
        }
    }
}

fn limit_vector_path() -> Result<()> {
    let name = std::env::var_os(VECTOR_PATH_VARIABLE).filter(|name| !name.is_empty());
    name.map_or(Ok(()), |name| {
        worker::limit_vector_path(&name.to_string_lossy()).context(VECTOR_PATH_VARIABLE)
    })
}

/// Prints a result. Returns false if nobody is reading any more, which is no error.
fn print(text: impl AsRef<[u8]>) -> Result<bool> {
    let mut output = std::io::stdout().lock();
    match output.write_all(text.as_ref()).and_then(|()| output.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true).context("cannot write the output"),
    }
}

fn print_blocks(blocks: &[Block]) -> Result<()> {
    print(terminal::render(blocks)).map(drop)
}

/// Prints a report, as `json` if that is given. Warnings then go to standard error.
fn print_report(report: &Report<'_>, json: Option<serde_json::Value>) -> Result<()> {
    let Some(json) = json else { return print_blocks(&report.brief()) };
    terminal::render(&report.warnings()).lines().filter(|line| !line.is_empty()).for_each(tell);
    print(json::text(&json)).map(drop)
}

/// Stores a run and prints it. Neither is lost if the other fails. An interrupted run is only printed.
fn conclude(
    measured: &Measured,
    out: &Path,
    json: Option<&dyn Fn(&Report<'_>) -> serde_json::Value>,
) -> Result<Status> {
    let report = Report::of(&measured.record);
    let written = if measured.is_interrupted {
        tell(format_args!(
            "This is what was measured so far. It is not stored, and {} is as it was.",
            out.display()
        ));
        Err(Interrupted.into())
    } else {
        report.write(out, &measured.given)
    };
    let printed = print_report(&report, json.map(|json| json(&report)));
    written.and(printed)?;
    anyhow::ensure!(
        !measured.record.has_judged_nothing(),
        "the checker itself failed, so nothing could be judged"
    );
    Ok(Status::finding_if(measured.record.has_failure()))
}

/// The command line of this process, as it could be typed again after `start`.
fn command_line(start: &str) -> Option<String> {
    let words: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let words = shlex::try_join(words.iter().map(String::as_str).filter(|&word| word != "--bench")).ok()?;
    Some(format!("{start} {words}").trim_end().trim_end_matches(" --").to_owned())
}
