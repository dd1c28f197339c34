//! The process between the lab and a child: it times the child, stops it, and reaps what it left.

use super::family::Family;
use super::{Limits, Resources, Stop, Usage, cores};
use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{self as os, Pid, Resource, Rlimit, Signal, WaitOptions};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// The first argument that makes the lab's executable a supervisor.
pub const FLAG: &str = "--constlab-supervisor";
/// The file for the child's standard output.
pub(super) const OUTPUT: &str = "stdout";
/// The file for its standard error.
pub(super) const MESSAGES: &str = "stderr";
const WATCH_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 25_000_000 };

/// How to run the child.
#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub limits: Limits,
    pub input: Option<PathBuf>,
    pub folder: PathBuf,
    /// Those that the child takes back, if the lab has ever kept to one.
    pub cores: Vec<usize>,
}

static CHILD: OnceLock<(Pid, Instant)> = OnceLock::new();
static STOPPED_FOR: OnceLock<Stop> = OnceLock::new();

/// `arguments` are an `Order` in JSON and a command. Prints a `Result<Usage, String>` in JSON.
pub fn main(arguments: &[OsString]) -> Result<()> {
    let [order, program, arguments @ ..] = arguments else {
        anyhow::bail!("{FLAG} is for the lab's own use")
    };
    let order = serde_json::from_slice(order.as_encoded_bytes())?;
    let usage = supervise(&order, Command::new(program).args(arguments));
    let usage = usage.map_err(|error| format!("cannot run {}: {error:#}", program.display()));
    Ok(std::io::stdout().write_all(&serde_json::to_vec(&usage)?)?)
}

fn supervise(order: &Order, command: &mut Command) -> Result<Usage> {
    // Orphans then become our children, even those that leave the process group.
    #[cfg(target_os = "linux")]
    os::set_child_subreaper(Some(os::getpid()))?;
    // The child inherits the limits. Whatever code it ran before `exec` would count towards its peak memory.
    let (limits, take_cores) = (order.limits, cores::keeper_to(&order.cores));
    set_limits(limits)?;
    let prepare = move || {
        take_cores();
        Ok(())
    };
    command
        .stdin(order.input.as_ref().map(File::open).transpose()?.map_or(Stdio::null(), Stdio::from))
        .stdout(File::create(order.folder.join(OUTPUT))?)
        .stderr(File::create(order.folder.join(MESSAGES))?)
        .process_group(0);
    // SAFETY: the closure makes only a system call, which neither allocates nor locks. Having one
    // also makes `spawn` fork rather than vfork, so the child's peak does not start at ours.
    unsafe { command.pre_exec(prepare) };

    std::thread::spawn(move || watch(limits));
    let start = Instant::now();
    let mut child = match command.spawn() {
        Ok(child) => child,
        Err(error) => {
            // As a shell would have it: the program's failure, with status 127.
            fs::write(order.folder.join(MESSAGES), format!("it could not be started: {error}"))?;
            let (wall, resources) = (start.elapsed().into(), Resources::default());
            return Ok(Usage { wall, resources, wait_status: 127 << 8, stopped_for: None });
        }
    };
    let (pid, _) = *CHILD.get_or_init(|| (Pid::from_child(&child), start));
    let ended = child.wait();
    let wall = start.elapsed().into();
    kill_everything(pid);
    let wait_status = ended.context("cannot wait for it")?.into_raw();
    // By now that includes the children that it never waited for.
    let resources = Resources::of(libc::RUSAGE_CHILDREN);
    Ok(Usage { wall, resources, wait_status, stopped_for: STOPPED_FOR.get().copied() })
}

fn set_limits(limits: Limits) -> std::io::Result<()> {
    // glibc makes a finite stack limit the size of every new thread's stack too. So there is none,
    // and endless recursion ends at the memory limit.
    let stack = limits.has_judges_stack.then_some(u64::MAX);
    // One byte more tells an output that is too long from one that just fits.
    let file = limits.file_size().map(|bytes| bytes.0 + 1);
    for (resource, bytes) in [(Resource::Core, Some(0)), (Resource::Stack, stack), (Resource::Fsize, file)] {
        if let Some(bytes) = bytes {
            let maximum = os::getrlimit(resource).maximum;
            let current = Some(bytes.min(maximum.unwrap_or(u64::MAX))).filter(|&bytes| bytes != u64::MAX);
            os::setrlimit(resource, Rlimit { current, maximum })?;
        }
    }
    Ok(())
}

fn watch(limits: Limits) {
    let stop_pipe = std::io::stdin();
    let (mut last_look, mut waited) = (Duration::ZERO, Duration::ZERO);
    let (pid, reason) = loop {
        let told_to_stop =
            poll(&mut [PollFd::new(&stop_pipe, PollFlags::IN)], Some(&WATCH_INTERVAL)) == Ok(1);
        let &(pid, start) = CHILD.wait();
        let (family, now) = (Family::below(os::getpid()), start.elapsed());
        if limits.cpu.is_none() || !family.is_runnable() {
            waited += now - last_look;
        }
        last_look = now;
        if told_to_stop {
            break (pid, Stop::Interrupt);
        } else if limits.cpu.is_some_and(|limit| family.cpu_time() > limit) {
            break (pid, Stop::Cpu);
        } else if waited > limits.wall {
            break (pid, Stop::Wall);
        } else if limits.resident_bytes().is_some_and(|limit| family.holds_more_than(limit)) {
            break (pid, Stop::Memory);
        }
    };
    STOPPED_FOR.get_or_init(|| reason);
    let _ = os::kill_process(pid, Signal::KILL);
}

fn kill_everything(group: Pid) {
    let _ = os::kill_process_group(group, Signal::KILL);
    // This fails once there is no child left, living or dead.
    while let Ok(reaped) = os::wait(WaitOptions::NOHANG) {
        let left = Family::below(os::getpid()).0;
        let killed = left.into_iter().filter(|&pid| os::kill_process(pid, Signal::KILL).is_ok()).count();
        if killed == 0 && reaped.is_none() {
            break;
        }
    }
}
