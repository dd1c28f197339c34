//! Where and how a run was made.

use crate::record::{FORMAT, Kind, Machine, ProblemRun, Record};
use crate::variants::common::cpu::VectorPath;
use std::process::Command;
use std::time::{Instant, SystemTime};

/// A record in the making.
pub struct Recorder {
    started: (SystemTime, Instant),
    pub notes: Vec<String>,
    pub counter: Option<String>,
    pub commit: Option<String>,
}

impl Recorder {
    pub fn start() -> Self {
        let commit = Some(env!("CONSTLAB_COMMIT").to_owned()).filter(|commit| !commit.is_empty());
        Self { started: (SystemTime::now(), Instant::now()), notes: Vec::new(), counter: None, commit }
    }

    pub fn finish(self, kind: Kind, quick: bool, problems: Vec<ProblemRun>) -> Record {
        let machine = Machine {
            cpu: cpu_name().unwrap_or_else(|| "unknown".to_owned()),
            cores: cores(),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            vector_path: VectorPath::current().name().to_owned(),
            compiler: env!("CONSTLAB_COMPILER").to_owned(),
            flags: env!("CONSTLAB_FLAGS").to_owned(),
            lab_version: env!("CARGO_PKG_VERSION").to_owned(),
            commit: self.commit,
            counter: self.counter,
        };
        let started_unix_seconds =
            self.started.0.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_secs());
        Record {
            format: FORMAT,
            kind,
            quick,
            started_unix_seconds,
            took: self.started.1.elapsed().into(),
            machine,
            notes: self.notes,
            problems,
        }
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Of the checkout that the working folder is in.
pub fn checkout_commit() -> Option<String> {
    first_line("git", &["describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"])
}

/// None if the program is missing or fails.
pub fn first_line(program: &str, arguments: &[&str]) -> Option<String> {
    let output =
        Command::new(program).args(arguments).output().ok().filter(|output| output.status.success())?;
    String::from_utf8_lossy(&output.stdout).lines().next().map(str::to_owned)
}

/// Virtual machines give many CPUs one name, so the family and model go with it.
fn cpu_name() -> Option<String> {
    let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let field = |name| {
        info.lines()
            .filter_map(|line| line.split_once(':'))
            .find(|(key, _)| key.trim() == name)
            .map(|(_, value)| value.trim())
    };
    Some(format!("{} (family {}, model {})", field("model name")?, field("cpu family")?, field("model")?))
}
