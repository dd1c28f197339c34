//! The command lines: of the `constlab` command, and of the bench targets.

mod bench;
#[cfg(feature = "cli")]
pub mod commands;
#[cfg(any(feature = "criterion", all(feature = "iai", unix)))]
pub mod ordinary;
mod output;
mod rank;
mod thresholds;

use crate::lab::cargo::BenchTarget;
use crate::lab::problem::Lab;
use crate::lab::worker;
use crate::os::console::tell;
use crate::os::process::interrupt::{self, Interrupted};
use crate::os::process::supervisor;
use crate::profile::sampler;
use crate::report::{Block, terminal};
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::io::{ErrorKind, Write};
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

/// The command line of this process, as it could be typed again after `start`.
fn command_line(start: &str) -> Option<String> {
    let words: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let words =
        crate::os::words::join(words.iter().map(String::as_str).filter(|&word| word != "--bench")).ok()?;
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
