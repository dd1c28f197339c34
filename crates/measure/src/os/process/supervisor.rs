//! The process between the lab and a child: it times the child, stops it, and reaps what it left.

use super::Limits;
use super::turns::Start;
use crate::os::system::{self, Family};
use crate::record::from_json;
use crate::record::units::{Bytes, Nanos};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// The first argument that makes the lab's executable a supervisor.
pub const FLAG: &str = "--constlab-supervisor";
/// The file for the child's standard output.
pub(super) const OUTPUT: &str = "stdout";
/// The file for its standard error.
pub(super) const MESSAGES: &str = "stderr";
/// The file for the number of a child that takes turns.
pub(super) const PID_FILE: &str = "pid";
const WATCH_INTERVAL: Duration = Duration::from_millis(25);

/// How to run the child.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub limits: Limits,
    pub input: Option<PathBuf>,
    pub folder: PathBuf,
    /// Those that the child takes back, if the lab has ever kept to one.
    pub cores: Vec<usize>,
    /// For a child that takes turns.
    pub start: Option<Start>,
}

/// What a supervisor reports of a run.
#[derive(Debug, Serialize, Deserialize)]
pub struct Usage {
    pub wall: Nanos,
    /// The part of that in which its main thread waited for a core, as far as the system says.
    pub queued: Nanos,
    pub resources: Resources,
    pub exit: Exit,
    /// False unless the system says so.
    pub had_one_thread: bool,
    pub(super) stopped_for: Option<Stop>,
}

/// What the system still knows of a process that has ended, until it is reaped.
pub struct Remains {
    pub ended: Instant,
    pub queued: Option<Duration>,
    /// It started no thread and no process.
    pub had_one_thread: bool,
}

/// What the system counts for a process. None is what it does not count.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Resources {
    /// In the program and in the kernel.
    pub cpu: Option<Duration>,
    /// In the kernel.
    pub system: Option<Duration>,
    pub page_faults: Option<u64>,
    /// How often it gave up its core to wait for something.
    pub waits: Option<u64>,
    pub peak: Option<Bytes>,
}

/// How a process ended.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Status(i32),
    /// By the signal or exception of this name.
    Crash(String),
    FileTooLong,
}

/// Why the supervisor ended it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Stop {
    Cpu,
    Wall,
    Memory,
    FileSize,
    Interrupt,
}

/// How a running child and its descendants stand.
pub struct Look {
    /// Where the system does not count it, the wall time stands in.
    pub cpu: Option<Duration>,
    pub is_runnable: bool,
    pub is_over_memory: bool,
    pub is_over_file_size: bool,
}

static STARTED: OnceLock<Instant> = OnceLock::new();
static STOPPED_FOR: OnceLock<Stop> = OnceLock::new();

/// `arguments` are an `Order` in JSON and a command. Prints a `Result<Usage, String>` in JSON.
pub fn main(arguments: &[OsString]) -> Result<()> {
    let [order, program, arguments @ ..] = arguments else {
        anyhow::bail!("{FLAG} is for the lab's own use")
    };
    let order: Order = from_json(order.as_encoded_bytes())?;
    let usage = supervise(&order, Command::new(program).args(arguments));
    let usage = usage.map_err(|error| format!("cannot run {}: {error:#}", program.display()));
    Ok(std::io::stdout().write_all(&serde_json::to_vec(&usage)?)?)
}

fn supervise(order: &Order, command: &mut Command) -> Result<Usage> {
    command
        .stdin(order.input.as_ref().map(File::open).transpose()?.map_or(Stdio::null(), Stdio::from))
        .stdout(File::create(order.folder.join(OUTPUT))?)
        .stderr(File::create(order.folder.join(MESSAGES))?);
    let family = Arc::new(Family::prepare(command, order)?);
    let (watched, limits) = (Arc::clone(&family), order.limits);
    std::thread::spawn(move || watch(&watched, limits));
    let (mut child, start) = match family.start(command) {
        Ok(started) => started,
        Err(error) => {
            // As a shell would have it: the program's failure, with status 127.
            fs::write(order.folder.join(MESSAGES), format!("it could not be started: {error}"))?;
            let resources = Resources::default();
            return Ok(Usage {
                wall: Nanos(0.0),
                queued: Nanos(0.0),
                resources,
                exit: Exit::Status(127),
                had_one_thread: true,
                stopped_for: None,
            });
        }
    };
    STARTED.get_or_init(|| start);
    if order.start == Some(Start::AtOnce) {
        system::Held::hold_child(&child);
    }
    // Without the file the lab could never let it go on.
    if order.start.is_some() && fs::write(order.folder.join(PID_FILE), format!("{}\n", child.id())).is_err() {
        family.stop();
    }
    let remains = system::Held::remains(&child);
    let status = child.wait();
    let Remains { ended, queued, had_one_thread } =
        remains.unwrap_or(Remains { ended: Instant::now(), queued: None, had_one_thread: false });
    let stopped_for = STOPPED_FOR.get().copied();
    let resources = family.end(&child);
    let exit = system::exit_of(status.context("cannot wait for it")?);
    let (wall, queued) = ((ended - start).into(), queued.unwrap_or_default().into());
    Ok(Usage { wall, queued, resources, exit, had_one_thread, stopped_for })
}

fn watch(family: &Family, limits: Limits) {
    let (mut last_look, mut waited) = (Duration::ZERO, Duration::ZERO);
    let reason = loop {
        let told_to_stop = system::is_told_to_stop(WATCH_INTERVAL);
        let (start, look) = (STARTED.wait(), family.look());
        let now = start.elapsed();
        if limits.cpu.is_none() || !look.is_runnable {
            waited += now - last_look;
        }
        last_look = now;
        if told_to_stop {
            break Stop::Interrupt;
        } else if limits.cpu.is_some_and(|limit| look.cpu.unwrap_or(now) > limit) {
            break Stop::Cpu;
        } else if waited > limits.wall {
            break Stop::Wall;
        } else if look.is_over_memory {
            break Stop::Memory;
        } else if look.is_over_file_size {
            break Stop::FileSize;
        }
    };
    STOPPED_FOR.get_or_init(|| reason);
    family.stop();
}
