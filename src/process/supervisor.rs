//! The process between the lab and a child: it times the child, stops it, and reaps what it left.

use super::{Limits, Stop, Usage};
use crate::units::Bytes;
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
use std::time::Instant;
use wait4::Wait4;

pub const FLAG: &str = "--constlab-supervisor";
pub(super) const OUTPUT: &str = "stdout";
pub(super) const MESSAGES: &str = "stderr";
const WATCH_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 25_000_000 };

#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub limits: Limits,
    pub input: Option<PathBuf>,
    pub folder: PathBuf,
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
    let limits = order.limits;
    command
        .stdin(order.input.as_ref().map(File::open).transpose()?.map_or(Stdio::null(), Stdio::from))
        .stdout(File::create(order.folder.join(OUTPUT))?)
        .stderr(File::create(order.folder.join(MESSAGES))?)
        .process_group(0);
    // SAFETY: the closure makes only system calls, which neither allocate nor lock. Having one
    // also makes `spawn` fork rather than vfork, so the child's peak does not start at ours.
    unsafe { command.pre_exec(move || set_limits(limits)) };

    std::thread::spawn(move || watch(limits));
    let start = Instant::now();
    let mut child = match command.spawn() {
        Ok(child) => child,
        Err(error) => {
            // As a shell would have it: the program's failure, with status 127.
            fs::write(order.folder.join(MESSAGES), format!("it could not be started: {error}"))?;
            let wall = start.elapsed().into();
            return Ok(Usage { wall, cpu: wall, peak: Bytes(0), wait_status: 127 << 8, stopped_for: None });
        }
    };
    let (pid, _) = *CHILD.get_or_init(|| (Pid::from_child(&child), start));
    let ended = child.wait4();
    let wall = start.elapsed();
    kill_everything(pid);
    let ended = ended.context("cannot wait for it")?;
    Ok(Usage {
        wall: wall.into(),
        cpu: (ended.rusage.utime + ended.rusage.stime).into(),
        peak: Bytes(ended.rusage.maxrss),
        wait_status: ended.status.into_raw(),
        stopped_for: STOPPED_FOR.get().copied(),
    })
}

fn set_limits(limits: Limits) -> std::io::Result<()> {
    // The stack gets some slack, so that endless recursion shows as a memory limit.
    let stack = limits.memory.map(|memory| Bytes(memory.0 + (8 << 20)));
    for (resource, bytes) in
        [(Resource::Core, Some(Bytes(0))), (Resource::Stack, stack), (Resource::Fsize, limits.output)]
    {
        if let Some(Bytes(bytes)) = bytes {
            let maximum = os::getrlimit(resource).maximum;
            os::setrlimit(
                resource,
                Rlimit { current: Some(bytes.min(maximum.unwrap_or(u64::MAX))), maximum },
            )?;
        }
    }
    Ok(())
}

fn watch(limits: Limits) {
    let stop_pipe = std::io::stdin();
    let (pid, reason) = loop {
        let told_to_stop =
            poll(&mut [PollFd::new(&stop_pipe, PollFlags::IN)], Some(&WATCH_INTERVAL)) == Ok(1);
        let &(pid, start) = CHILD.wait();
        if told_to_stop {
            break (pid, Stop::Interrupt);
        } else if start.elapsed() > limits.wall {
            break (pid, Stop::Time);
        } else if limits.memory.is_some_and(|limit| {
            descendants(os::getpid()).into_iter().map(resident_bytes).sum::<u64>() > limit.0
        }) {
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
        let left = descendants(os::getpid());
        let killed = left.into_iter().filter(|&pid| os::kill_process(pid, Signal::KILL).is_ok()).count();
        if killed == 0 && reaped.is_none() {
            break;
        }
    }
}

/// Empty on a system without Linux's `/proc`.
fn descendants(ancestor: Pid) -> Vec<Pid> {
    let mut found = vec![ancestor];
    let mut next = 0;
    while let Some(parent) = found.get(next) {
        let threads = fs::read_dir(format!("/proc/{}/task", parent.as_raw_nonzero()));
        for thread in threads.into_iter().flatten().flatten() {
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            found.extend(children.split_whitespace().filter_map(|child| Pid::from_raw(child.parse().ok()?)));
        }
        next += 1;
    }
    found.split_off(1)
}

fn resident_bytes(pid: Pid) -> u64 {
    let sizes = fs::read_to_string(format!("/proc/{}/statm", pid.as_raw_nonzero())).unwrap_or_default();
    let pages = sizes.split_whitespace().nth(1).and_then(|pages| pages.parse().ok()).unwrap_or(0u64);
    pages * rustix::param::page_size() as u64
}
