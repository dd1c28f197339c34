//! Runs a child process under limits. Nothing that it starts outlives the run, or the lab.
//!
//! Each run goes through a supervisor, a fresh copy of this executable. A child's peak memory
//! starts at its parent's, so the parent must be small; and a separate process can still clean up
//! when the lab itself is killed.

pub mod interrupt;
pub mod supervisor;

use crate::console::excerpt;
use crate::record::{Failure, Verdict};
use crate::units::{Bytes, Nanos};
use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;
use tempfile::TempDir;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub wall: Duration,
    /// Also the size of the stack, as at most judges.
    pub memory: Option<Bytes>,
    /// For each file that the process writes, its output among them.
    pub output: Option<Bytes>,
}

impl Limits {
    pub fn wall_only(wall: Duration) -> Self {
        Self { wall, memory: None, output: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Stop {
    Time,
    Memory,
    Interrupt,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Usage {
    pub wall: Nanos,
    pub cpu: Nanos,
    pub peak: Bytes,
    wait_status: i32,
    stopped_for: Option<Stop>,
}

pub struct Finished {
    pub usage: Usage,
    limits: Limits,
    folder: TempDir,
}

pub fn scratch_folder() -> Result<TempDir> {
    tempfile::Builder::new().prefix("constlab-").tempdir().context("cannot make a temporary folder")
}

pub fn own_executable() -> Result<OsString> {
    Ok(std::env::current_exe().context("cannot find this program's own file")?.into())
}

pub fn run(
    words: &[OsString],
    environment: &[(&str, OsString)],
    input: Option<&Path>,
    limits: Limits,
) -> Result<Finished> {
    interrupt::check()?;
    let folder = scratch_folder()?;
    let order =
        supervisor::Order { limits, input: input.map(Path::to_owned), folder: folder.path().to_owned() };
    let output = Command::new(own_executable()?)
        .arg(supervisor::FLAG)
        .arg(serde_json::to_string(&order)?)
        .args(words)
        .envs(environment.iter().cloned())
        .stdin(interrupt::stop_pipe()?)
        // Ctrl-C must not kill it before it has cleaned up.
        .process_group(0)
        .output()
        .context("cannot start a supervisor")?;
    interrupt::check()?;
    ensure!(
        output.status.success(),
        "a supervisor failed ({}): {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    let usage: Result<Usage, String> = serde_json::from_slice(&output.stdout)?;
    Ok(Finished { usage: usage.map_err(|message| anyhow!(message))?, limits, folder })
}

impl Finished {
    pub fn output_path(&self) -> PathBuf {
        self.folder.path().join(supervisor::OUTPUT)
    }

    pub fn output(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&std::fs::read(self.output_path())?).into_owned())
    }

    /// The start of standard error.
    pub fn messages(&self) -> String {
        let mut bytes = Vec::new();
        let _ = File::open(self.folder.path().join(supervisor::MESSAGES))
            .and_then(|file| file.take(1 << 16).read_to_end(&mut bytes));
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub fn exit_code(&self) -> Option<i32> {
        ExitStatus::from_raw(self.usage.wait_status).code()
    }

    /// Why the process did not end well, whatever its answer was.
    pub fn failure(&self) -> Option<Failure> {
        let (usage, limits) = (&self.usage, &self.limits);
        let printed = Bytes(self.output_path().metadata().map_or(0, |metadata| metadata.len()));
        if let Some(limit) =
            limits.memory.filter(|&limit| usage.peak > limit || usage.stopped_for == Some(Stop::Memory))
        {
            return Some(Failure::new(
                Verdict::MemoryLimit,
                format!("it used more than {}", limit.as_judge_limit()),
            ));
        }
        if let Some(limit) = limits.output.filter(|&limit| printed >= limit) {
            return Some(Failure::new(
                Verdict::WrongAnswer,
                format!("it printed more than {}", limit.as_judge_limit()),
            ));
        }
        if usage.wall.duration() > limits.wall {
            return Some(Failure::new(
                Verdict::TimeLimit,
                format!("it ran for more than {}", Nanos::from(limits.wall)),
            ));
        }
        let status = ExitStatus::from_raw(usage.wait_status);
        let said = match excerpt(&self.messages(), 400) {
            said if said.is_empty() => said,
            said => format!("; it said: {said}"),
        };
        (!status.success())
            .then(|| Failure::new(Verdict::RuntimeError, format!("it ended with {status}{said}")))
    }
}
