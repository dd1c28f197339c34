//! A supervisor's child on Unix, and all that it starts.

use crate::os::process::{Exit, Limits, Look, Order, Resources};
use crate::os::system::this::{Descendants, RESIDENT_UNIT_BYTES, keeper_to};
use crate::record::units::Bytes;
use rustix::process::{self as os, Pid, Resource, Rlimit, Signal, WaitOptions};
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

const USUAL_STACK_BYTES: u64 = 8 << 20;

/// A process may have only one.
pub struct Family {
    limits: Limits,
    /// It leads a process group.
    child: OnceLock<Pid>,
}

impl Family {
    pub fn prepare(command: &mut Command, order: &Order) -> io::Result<Self> {
        Descendants::adopt_orphans()?;
        // The child inherits the limits. Whatever code it ran before `exec` would count towards its peak memory.
        set_limits(order.limits)?;
        let take_cores = keeper_to(&order.cores);
        let prepare = move || {
            take_cores();
            Ok(())
        };
        // SAFETY: the closure makes only a system call, which neither allocates nor locks. Having one
        // also makes `spawn` fork rather than vfork, so the child's peak does not start at ours.
        unsafe { command.process_group(0).pre_exec(prepare) };
        Ok(Self { limits: order.limits, child: OnceLock::new() })
    }

    /// With the time at which it started.
    pub fn start(&self, command: &mut Command) -> io::Result<(Child, Instant)> {
        let (start, child) = (Instant::now(), command.spawn()?);
        self.child.get_or_init(|| Pid::from_child(&child));
        Ok((child, start))
    }

    /// The kernel itself ends a program whose file grows too long.
    pub fn look(&self) -> Look {
        let all = Descendants::find(*self.child.wait());
        Look {
            cpu: self.limits.cpu.map(|_| all.cpu_time()),
            is_runnable: self.limits.cpu.is_some() && all.is_runnable(),
            is_over_memory: self.limits.resident_bytes().is_some_and(|limit| all.holds_more_than(limit)),
            is_over_file_size: false,
        }
    }

    /// Makes the child end.
    pub fn stop(&self) {
        let child = *self.child.wait();
        // Once it has ended, its children may no longer be found.
        Descendants::find(child).0.into_iter().for_each(|pid| _ = os::kill_process(pid, Signal::KILL));
    }

    /// Kills all that the child has left, and says what they used together.
    pub fn end(&self, child: &Child) -> Resources {
        let group = Pid::from_child(child);
        let _ = os::kill_process_group(group, Signal::KILL);
        // This fails once there is no child left, living or dead.
        while let Ok(reaped) = os::wait(WaitOptions::NOHANG) {
            let left = Descendants::find(group).0;
            let killed = left.into_iter().filter(|&pid| os::kill_process(pid, Signal::KILL).is_ok()).count();
            if killed == 0 && reaped.is_none() {
                break;
            }
        }
        resources(libc::RUSAGE_CHILDREN)
    }
}

fn set_limits(limits: Limits) -> io::Result<()> {
    // macOS has its stack set by the linker.
    let stack = (limits.has_judges_stack && cfg!(target_os = "linux")).then(|| stack_bytes(limits));
    // One byte more tells an output that is too long from one that just fits.
    let file = limits.file_size().map(|bytes| bytes.0 + 1);
    for (resource, bytes) in [(Resource::Core, Some(0)), (Resource::Stack, stack), (Resource::Fsize, file)] {
        if let Some(bytes) = bytes {
            let maximum = os::getrlimit(resource).maximum;
            let current = Some(bytes.min(maximum.unwrap_or(u64::MAX)));
            os::setrlimit(resource, Rlimit { current, maximum })?;
        }
    }
    Ok(())
}

/// glibc gives each new thread a stack as large as this limit, but only 2 MiB if there is none. Linux
/// refuses to reserve a stack that the machine could not hold.
fn stack_bytes(limits: Limits) -> u64 {
    // SAFETY: `sysconf` only reads a setting.
    let [pages, page_bytes] =
        [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
    let half_the_machine = (pages as u64).saturating_mul(page_bytes as u64) / 2;
    limits.resident_bytes().unwrap_or(u64::MAX).max(USUAL_STACK_BYTES).min(half_the_machine)
}

pub fn exit_of(status: ExitStatus) -> Exit {
    match status.code() {
        Some(code) => Exit::Status(code),
        None if status.signal() == Some(Signal::XFSZ.as_raw()) => Exit::FileTooLong,
        None => Exit::Crash(status.to_string()),
    }
}

/// Of this process so far.
pub fn own_resources() -> Resources {
    resources(libc::RUSAGE_SELF)
}

fn resources(whom: libc::c_int) -> Resources {
    // SAFETY: all zeros are a valid `rusage`, and the call only fills it in.
    let usage: libc::rusage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(whom, &mut usage);
        usage
    };
    let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Resources {
        cpu: Some(duration(usage.ru_utime) + duration(usage.ru_stime)),
        system: Some(duration(usage.ru_stime)),
        page_faults: Some((usage.ru_minflt + usage.ru_majflt) as u64),
        waits: Some(usage.ru_nvcsw as u64),
        peak: Some(Bytes(usage.ru_maxrss as u64 * RESIDENT_UNIT_BYTES)),
    }
}
