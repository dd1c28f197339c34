//! The command lines: of the `constlab` command, and of the bench targets.

mod bench;
#[cfg(feature = "cli")]
pub mod commands;
mod compare;
#[cfg(any(feature = "criterion", feature = "iai"))]
pub mod ordinary;
mod rank;

use crate::engine::Measured;
use crate::lab::cargo::BenchTarget;
use crate::lab::problem::Lab;
use crate::lab::worker;
use crate::os::console::{tell, warn};
use crate::os::process::interrupt::{self, Interrupted};
use crate::os::process::supervisor;
use crate::profile::{Profiles, page, sampler};
use crate::report::{Block, Report, folder, json, terminal};
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

const VECTOR_PATH_VARIABLE: &str = "CONSTLAB_VECTOR_PATH";
const DEFAULT_OUT: &str = "reports/latest";
const DEFAULT_PROFILE_OUT: &str = "reports/profile";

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

/// What `bench_main!` runs.
pub fn bench_main(lab: &Lab, target: BenchTarget) -> ExitCode {
    main(lab, |_| bench::run(lab, target))
}

fn main(lab: &Lab, command: impl FnOnce(&[OsString]) -> Result<Status>) -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let status = match arguments.split_first() {
        Some((flag, rest)) if flag == supervisor::FLAG => supervisor::main(rest).map(|()| Status::Fine),
        Some((flag, rest)) if flag == sampler::FLAG => sampler::main(rest).map(|()| Status::Fine),
        Some((flag, rest)) if flag == worker::FLAG => worker::main(lab, rest).map(|()| Status::Fine),
        #[cfg(feature = "cli")]
        Some((flag, rest)) if flag == crate::programs::calibrate::FLAG => {
            crate::programs::calibrate::workload(lab, rest).map(|()| Status::Fine)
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

/// Writes the page and prints the hottest lines. Neither is lost if the other fails.
fn conclude_profiles(found: &Profiles, out: &Path, as_json: bool) -> Result<Status> {
    let Profiles { profiles, difference, notes, given } = found;
    notes.iter().for_each(warn);
    let page = page::page(profiles, difference.as_ref());
    let written = folder::write_files(&folder::files_of(&page), out, given);
    let printed = if as_json {
        profiles.iter().flat_map(page::warnings).for_each(warn);
        print(json::text(&serde_json::json!({ "profiles": profiles, "difference": difference }))).map(drop)
    } else {
        print_blocks(&page::brief(profiles, difference.as_ref()))
    };
    written.and(printed)?;
    Ok(Status::finding_if(profiles.iter().any(|profile| profile.failure.is_some())))
}

/// The command line of this process, as it could be typed again after `start`.
fn command_line(start: &str) -> Option<String> {
    let words: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let words = shlex::try_join(words.iter().map(String::as_str).filter(|&word| word != "--bench")).ok()?;
    Some(format!("{start} {words}").trim_end().trim_end_matches(" --").to_owned())
}

fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().unwrap_or(f64::NAN);
    anyhow::ensure!(
        (0.001..=1e6).contains(&seconds),
        "give a number of seconds from 0.001 to 1000000, such as 2.5"
    );
    Ok(Duration::from_secs_f64(seconds))
}
