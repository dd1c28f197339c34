//! The flags of `cargo bench`, and how any of the lab's commands starts and ends.

mod bench;
pub mod flags;
mod libtest;
pub mod output;
#[cfg(feature = "profile")]
pub mod profile;
pub mod run;
pub mod thresholds;

use crate::problem::Lab;
use crate::worker;
use constlab_measure::os::console::tell;
use constlab_measure::os::process::interrupt::{self, Interrupted};
use constlab_measure::os::process::supervisor;
use constlab_measure::record::CollectVec;
use constlab_revisions::cargo::BenchTarget;

use anyhow::{Context, Result};
use constlab_report::{Block, terminal};
use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;
use std::time::Duration;

const VECTOR_PATH_VARIABLE: &str = "CONSTLAB_VECTOR_PATH";
pub const DEFAULT_OUT: &str = "reports/latest";
pub const DEFAULT_PROFILE_OUT: &str = "reports/profile";

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Fine,
    Finding,
}

impl Status {
    pub fn finding_if(found: bool) -> Self {
        if found { Self::Finding } else { Self::Fine }
    }
}

/// What `bench_main!` runs.
pub fn bench_main(lab: &Lab, target: BenchTarget) -> ExitCode {
    main(lab, |arguments| bench::run(lab, target, arguments))
}

/// Plays the roles that need no lab: a supervisor, or Cargo's wrapper or runner. They start in any folder,
/// where the user's code that makes the lab might fail.
pub fn serve() -> Option<ExitCode> {
    let arguments = std::env::args_os().skip(1).collect_vec();
    let served = match arguments.split_first() {
        Some((flag, rest)) if flag == supervisor::FLAG => supervisor::main(rest).map(|()| ExitCode::SUCCESS),
        _ => constlab_revisions::stand_in::main(&arguments)?,
    };
    Some(served.unwrap_or_else(exit_code_of))
}

pub fn main(lab: &Lab, command: impl FnOnce(&[OsString]) -> Result<Status>) -> ExitCode {
    if let Some(status) = serve() {
        return status;
    }
    let arguments = std::env::args_os().skip(1).collect_vec();
    let status = match arguments.split_first() {
        #[cfg(feature = "profile")]
        Some((flag, rest)) if flag == constlab_profile::sampler::FLAG => {
            constlab_profile::sampler::main(rest).map(|()| Status::Fine)
        }
        Some((flag, rest)) if flag == worker::FLAG => worker::main(lab, rest).map(|()| Status::Fine),
        _ => limit_vector_path().and_then(|()| command(&arguments)),
    };
    match status {
        Ok(Status::Fine) => ExitCode::SUCCESS,
        Ok(Status::Finding) => ExitCode::from(1),
        Err(error) => exit_code_of(error),
    }
}

fn exit_code_of(error: anyhow::Error) -> ExitCode {
    tell(format_args!("constlab: {error:#}"));
    ExitCode::from(if error.is::<Interrupted>() { interrupt::EXIT_STATUS } else { 2 })
}

fn limit_vector_path() -> Result<()> {
    let name = std::env::var_os(VECTOR_PATH_VARIABLE).filter(|name| !name.is_empty());
    name.map_or(Ok(()), |name| {
        worker::limit_vector_path(&name.to_string_lossy()).context(VECTOR_PATH_VARIABLE)
    })
}

/// Prints a result. Returns false if nobody is reading any more, which is no error.
pub fn print(text: impl AsRef<[u8]>) -> Result<bool> {
    let mut output = std::io::stdout().lock();
    match output.write_all(text.as_ref()).and_then(|()| output.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true).context("cannot write the output"),
    }
}

pub fn print_blocks(blocks: &[Block]) -> Result<()> {
    print(terminal::render(blocks)).map(drop)
}

/// The command line of this process, as it could be typed again after `start`.
pub fn command_line(start: &str) -> Option<String> {
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect_vec();
    let words =
        constlab_measure::os::words::join(words.iter().map(String::as_str).filter(|&word| word != "--bench"))
            .ok()?;
    Some(format!("{start} {words}").trim_end().trim_end_matches(" --").to_owned())
}

pub fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().unwrap_or(f64::NAN);
    anyhow::ensure!(
        (0.001..=1e6).contains(&seconds),
        "give a number of seconds from 0.001 to 1000000, such as 2.5"
    );
    Ok(Duration::from_secs_f64(seconds))
}
