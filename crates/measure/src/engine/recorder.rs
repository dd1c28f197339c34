//! A record in the making.

use crate::os::callgrind::{self, HOW_TO_INSTALL};
use crate::os::machine;
use crate::os::process::interrupt::Interrupted;
use crate::os::users_files::Given;
use crate::record::{FORMAT, Kind, Machine, ProblemRun, Record};
use anyhow::Result;
use std::time::{Instant, SystemTime};

pub struct Recorder {
    started: (SystemTime, Instant),
    pub machine: Machine,
    pub command: Option<String>,
    pub notes: Vec<String>,
}

impl Recorder {
    /// `command` is the line that repeats the run.
    pub fn start(command: Option<String>) -> Self {
        Self {
            started: (SystemTime::now(), Instant::now()),
            machine: machine::describe(),
            command,
            notes: Vec::new(),
        }
    }

    /// False without Valgrind, which the record then says.
    pub fn can_count(&mut self) -> bool {
        self.machine.counter = callgrind::version();
        if self.machine.counter.is_none() {
            self.notes.push(format!(
                "Valgrind was not found, so there are no instruction counts or simulated misses, and everything rests \
                 on time. To get them, {HOW_TO_INSTALL}"
            ));
        }
        self.machine.counter.is_some()
    }

    pub fn finish(self, kind: Kind, quick: bool, problems: Vec<ProblemRun>) -> Record {
        let since_epoch = self.started.0.duration_since(SystemTime::UNIX_EPOCH);
        Record {
            format: FORMAT,
            kind,
            quick,
            started_unix_seconds: since_epoch.map_or(0, |since| since.as_secs()),
            took: self.started.1.elapsed().into(),
            machine: self.machine,
            command: self.command,
            notes: self.notes,
            problems,
        }
    }
}

/// A run that has ended, or that Ctrl-C has cut short.
pub struct Measured {
    pub record: Record,
    pub is_interrupted: bool,
    /// Writing the run must spare these.
    pub given: Given,
}

/// Turns an interrupt into `true`, so that what was measured until then can be shown.
pub fn was_interrupted(result: Result<()>) -> Result<bool> {
    match result {
        Err(error) if error.is::<Interrupted>() => Ok(true),
        result => result.map(|()| false),
    }
}
