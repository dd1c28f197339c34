//! Runs a child process under limits. Nothing that it starts outlives the run, or the lab.
//!
//! Each run goes through a supervisor, a fresh copy of this executable. A child's peak memory
//! starts at its parent's, so the parent must be small; and a separate process can still clean up
//! when the lab itself is killed.

mod cores;
mod finished;
pub mod interrupt;
pub mod supervisor;

pub use cores::on_one_core;
pub use finished::Finished;

use super::scratch;
use crate::model::units::{Bytes, Nanos};
use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub wall: Duration,
    pub memory: Option<Bytes>,
    /// For each file that the process writes, its output among them.
    pub output: Option<Bytes>,
    /// The stack may use all the memory, as at most judges.
    pub has_judges_stack: bool,
}

impl Limits {
    /// For generators, checkers and reference solutions, which are not in the race.
    pub const HELPER: Self = Self {
        wall: Duration::from_secs(60),
        memory: Some(Bytes::from_judge_megabytes(4096)),
        output: Some(Bytes::from_judge_megabytes(512)),
        has_judges_stack: true,
    };
    pub const COMPILER: Self =
        Self { has_judges_stack: false, wall: Duration::from_secs(180), ..Self::HELPER };

    /// Sanitizers take several times the time and memory, which is not the program's fault.
    pub fn for_sanitizers(self) -> Self {
        let memory = self.memory.map(|memory| Bytes(4 * memory.0 + (512 << 20)));
        Self { wall: 5 * self.wall, memory, ..self }
    }

    pub fn wall_only(wall: Duration) -> Self {
        Self { wall, memory: None, output: None, has_judges_stack: false }
    }
}

/// What the kernel counts for a process.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Resources {
    pub user: Duration,
    pub system: Duration,
    pub page_faults: u64,
    pub peak_bytes: u64,
}

impl Resources {
    /// Of this process so far.
    pub fn own() -> Self {
        // SAFETY: all zeros are a valid `rusage`, and the call only fills it in.
        Self::from(unsafe {
            let mut usage = std::mem::zeroed();
            libc::getrusage(libc::RUSAGE_SELF, &mut usage);
            usage
        })
    }
}

impl From<libc::rusage> for Resources {
    fn from(usage: libc::rusage) -> Self {
        let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        Self {
            user: duration(usage.ru_utime),
            system: duration(usage.ru_stime),
            page_faults: (usage.ru_minflt + usage.ru_majflt) as u64,
            peak_bytes: usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 },
        }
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
    pub resources: Resources,
    wait_status: i32,
    stopped_for: Option<Stop>,
}

/// A run that is about to start.
pub struct Launch<'a> {
    pub words: Vec<OsString>,
    pub limits: Limits,
    /// None takes a variable away.
    pub environment: Vec<(OsString, Option<OsString>)>,
    /// The process gets a copy, so that it cannot spoil the input for anyone else.
    pub input: Option<&'a Path>,
    /// It runs in a private folder, where its input is also NAME.in, and its output may be NAME.out.
    /// `INPUT,OUTPUT` names both files in full.
    pub file_io: Option<&'a str>,
}

pub fn own_executable() -> Result<OsString> {
    Ok(std::env::current_exe().context("cannot find this program's own file")?.into())
}

impl<'a> Launch<'a> {
    pub fn new(words: impl IntoIterator<Item = impl Into<OsString>>, limits: Limits) -> Self {
        let words = words.into_iter().map(Into::into).collect();
        Self { words, limits, environment: Vec::new(), input: None, file_io: None }
    }

    pub fn reading(self, input: &'a Path) -> Self {
        Self { input: Some(input), ..self }
    }

    pub fn with_variable(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.environment.push((name.into(), Some(value.into())));
        self
    }

    /// An error is the lab's or the machine's. How the process ended is in the result.
    pub fn run(mut self) -> Result<Finished> {
        interrupt::check()?;
        let folder = scratch::folder()?;
        let mut supervisor = Command::new(own_executable()?);
        let named = self.file_io.map(|name| match name.split_once(',') {
            Some((input, output)) => [input, output].map(|name| folder.path().join(name)),
            None => ["in", "out"].map(|extension| folder.path().join(format!("{name}.{extension}"))),
        });
        let (copy, named_output) =
            named.map_or((folder.path().join("stdin"), None), |[input, output]| (input, Some(output)));
        if let Some(input) = self.input {
            std::fs::copy(input, &copy).with_context(scratch::cannot_write)?;
        }
        if self.file_io.is_some() {
            supervisor.current_dir(folder.path());
            for path in self.words.iter_mut().filter(|word| Path::new(word).exists()) {
                *path = std::path::absolute(&*path)?.into();
            }
        }
        for (name, value) in &self.environment {
            match value {
                Some(value) => supervisor.env(name, value),
                None => supervisor.env_remove(name),
            };
        }
        let input = self.input.map(|_| copy.clone());
        let order = supervisor::Order {
            limits: self.limits,
            input,
            folder: folder.path().to_owned(),
            cores: cores::Cores::given_up(),
        };
        let output = supervisor
            .arg(supervisor::FLAG)
            .arg(serde_json::to_string(&order)?)
            .args(&self.words)
            .stdin(interrupt::catch_signals()?.try_clone()?)
            // Ctrl-C must not kill it before it has cleaned up.
            .process_group(0)
            .output()
            .context("cannot start a supervisor")?;
        interrupt::check()?;
        scratch::ensure_room(folder.path())?;
        let _ = std::fs::remove_file(copy);
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "a supervisor failed ({}): {said}", output.status);
        let usage: Result<Usage, String> = serde_json::from_slice(&output.stdout)?;
        let output =
            named_output.filter(|path| path.is_file()).unwrap_or(folder.path().join(supervisor::OUTPUT));
        let usage = usage.map_err(|message| anyhow!(message))?;
        Ok(Finished { usage, limits: self.limits, output, folder: Arc::new(folder) })
    }
}
