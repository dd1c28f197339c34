//! A process that runs only when the lab lets it, through `SIGSTOP` and `SIGCONT`.

use super::descendants;
use crate::os::process::Remains;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fd::OwnedFd;
use rustix::process::{self as os, Pid, PidfdFlags, Signal};
use std::time::{Duration, Instant};

/// It leads a process group, all of which is held with it.
pub struct Held {
    pid: Pid,
    /// It becomes readable when the process ends.
    end: OwnedFd,
}

impl Held {
    /// It takes Linux 5.3.
    pub fn is_supported() -> bool {
        os::pidfd_open(os::getpid(), PidfdFlags::empty()).is_ok()
    }

    pub fn hold_self() {
        let _ = os::kill_process(os::getpid(), Signal::STOP);
    }

    pub fn hold_child(child: &std::process::Child) {
        let _ = os::kill_process_group(Pid::from_child(child), Signal::STOP);
    }

    /// Waits for a child to end, and leaves it to be reaped.
    pub fn remains(child: &std::process::Child) -> Option<Remains> {
        let pid = Pid::from_child(child);
        os::waitid(os::WaitId::Pid(pid), os::WaitIdOptions::EXITED | os::WaitIdOptions::NOWAIT).ok()?;
        Some(Remains {
            ended: Instant::now(),
            queued: descendants::time_queued(pid),
            had_one_thread: descendants::main_thread_did_it_all(pid),
        })
    }

    /// None if it has ended.
    pub fn find(pid: u32) -> Option<Self> {
        let pid = Pid::from_raw(pid as i32)?;
        Some(Self { pid, end: os::pidfd_open(pid, PidfdFlags::empty()).ok()? })
    }

    pub fn is_held(&self) -> bool {
        descendants::state(self.pid).as_deref() == Some("T")
    }

    pub fn keep_to(&self, cores: &[usize]) {
        super::cores::Cores::of(cores).keep(self.pid.as_raw_pid());
    }

    /// False if it has ended.
    pub fn run_for(&self, turn: Duration) -> bool {
        // Once it has ended, its number may be another's.
        self.outlasts(Duration::ZERO)
            && os::kill_process_group(self.pid, Signal::CONT).is_ok()
            && self.outlasts(turn)
            && os::kill_process_group(self.pid, Signal::STOP).is_ok()
    }

    fn outlasts(&self, wait: Duration) -> bool {
        poll(&mut [PollFd::new(&self.end, PollFlags::IN)], Timespec::try_from(wait).ok().as_ref()) != Ok(1)
    }
}

/// A process that is left held would never end.
impl Drop for Held {
    fn drop(&mut self) {
        if self.outlasts(Duration::ZERO) {
            let _ = os::kill_process_group(self.pid, Signal::CONT);
        }
    }
}
