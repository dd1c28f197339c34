//! One traced thread: what it was doing when it stopped, and for how much time that stands.

use super::log::Log;
use super::ptrace::{self, ThreadId};
use super::unwind::Unwinder;
use crate::samples::{Entry, LoggedStep, State};
use anyhow::Result;
use libc::user_regs_struct;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::str::FromStr;
use std::time::Duration;

/// The processor sets it when an instruction must be tried again, as after a page fault.
const RESUME_FLAG: u64 = 1 << 16;
/// What a system call holds when our signal woke it: EINTR, or one of the kernel's codes for a restart.
const WOKEN: [i64; 5] = [-4, -512, -513, -514, -516];
/// How much the latest pause counts in the mean of them.
const SMOOTHING: f64 = 1.0 / 16.0;
/// In bytes. The smallest buffer of a standard library holds this much.
const LEAST_TRANSFER: i64 = 1024;
/// As proc_pid_stat(5) numbers them.
const STATE_FIELD: usize = 3;
const MINOR_FAULTS_FIELD: usize = 10;
/// Of `schedstat`, from 0: the time on a core, and the time in the queue for one.
const RUN_FIELD: usize = 0;
const QUEUED_FIELD: usize = 1;

pub struct Thread {
    id: ThreadId,
    is_asked: bool,
    pub unwinder: Unwinder,
    scheduler_figures: Option<File>,
    figures: Option<File>,
    /// Its processor time and page faults at the last sample.
    time: Duration,
    faults: u64,
    /// How long it had waited for a core by then.
    queued: Duration,
    /// How long it has lately run in a pause.
    mean_run: Duration,
    /// The last sample's stack, if that found it at work.
    working_in: Option<Vec<(usize, u64)>>,
}

pub struct Stopped {
    pub thread: ThreadId,
    pub stack: Vec<(usize, u64)>,
    pub state: State,
    /// Since the last sample.
    pub ran: Duration,
    /// How long it waited for a core meanwhile.
    pub queued: Duration,
    pub weight: Duration,
    pub steps: Vec<LoggedStep>,
}

impl Stopped {
    pub fn is_asleep(&self) -> bool {
        matches!(self.state, State::Wait(_))
    }
}

impl Thread {
    pub fn new(id: ThreadId, mean_pause: Duration) -> Self {
        let open = |name| File::open(format!("/proc/{id}/task/{id}/{name}")).ok();
        let mut thread = Self {
            id,
            is_asked: false,
            unwinder: Unwinder::new(id),
            scheduler_figures: open("schedstat"),
            figures: open("stat"),
            time: Duration::ZERO,
            faults: 0,
            queued: Duration::ZERO,
            mean_run: mean_pause,
            working_in: None,
        };
        thread.time = thread.time().unwrap_or_default();
        thread
    }

    pub fn ask_to_stop(&mut self) {
        self.is_asked = ptrace::ask_to_stop(self.id);
    }

    /// Leaves its time since the last sample uncounted: that of stepping, or of waking it, is ours.
    pub fn pass_over(&mut self) {
        self.time = self.time().unwrap_or(self.time);
    }

    /// For a thread that has ended, or is left asleep.
    pub fn note_rest(&mut self, log: &mut Log) -> Result<()> {
        let before = self.time;
        self.pass_over();
        self.log_unsampled(self.time.saturating_sub(before), log)
    }

    /// It `ran` after its last sample and then rested. Its samples stand for an average pause of that. The rest,
    /// which on a busy core can be long, goes to where it was last seen at work, or to no line.
    fn log_unsampled(&mut self, ran: Duration, log: &mut Log) -> Result<()> {
        let stack = self.working_in.take().unwrap_or_default();
        match ran.saturating_sub(self.mean_run).as_nanos() as u64 {
            0 => Ok(()),
            nanos => log.write(&Entry::Sample { stack, nanos, state: State::Running }),
        }
    }

    pub fn is_asleep(&self) -> bool {
        self.figure(STATE_FIELD) == Some('S')
    }

    /// Its processor time at the last sample.
    pub fn last_time(&self) -> Duration {
        self.time
    }

    pub fn is_asked(&self) -> bool {
        self.is_asked
    }

    /// Its processor time. Unlike the wall clock's, this leaves out other programs' turns.
    pub fn time(&self) -> Option<Duration> {
        self.scheduler_figure(RUN_FIELD).filter(|time| !time.is_zero())
    }

    fn scheduler_figure(&self, field: usize) -> Option<Duration> {
        let figures = read(self.scheduler_figures.as_ref()?)?;
        figures.split(' ').nth(field)?.parse().ok().map(Duration::from_nanos)
    }

    /// None if it has just been killed.
    pub fn sample(&mut self, pause: Duration, log: &mut Log) -> Result<Option<Stopped>> {
        self.is_asked = false;
        let Some(registers) = ptrace::registers(self.id) else { return Ok(None) };
        let ran =
            self.time().map_or(pause, |time| time.saturating_sub(std::mem::replace(&mut self.time, time)));
        let state = self.state(&registers);
        // The kernel finishes a call or a page fault before it stops the thread. That overrun is
        // this sample's; the pause before it is not, so it counts as an average one.
        let overrun = ran.saturating_sub(pause);
        let (is_at_work, mut weight) = (!matches!(state, State::Wait(_)), self.mean_run + overrun);
        if self.working_in.is_none() {
            // It has only just begun or woken, so the average says nothing of it.
            weight = ran;
        } else if is_at_work {
            self.mean_run = self.mean_run.mul_f64(1.0 - SMOOTHING) + ran.min(pause).mul_f64(SMOOTHING);
        }
        let stack = self.unwinder.stack(&registers, log)?;
        if is_at_work {
            self.working_in = Some(stack.clone());
        } else {
            self.log_unsampled(ran, log)?;
        }
        let queued_in_all = self.scheduler_figure(QUEUED_FIELD).unwrap_or(self.queued);
        let queued = queued_in_all.saturating_sub(std::mem::replace(&mut self.queued, queued_in_all));
        Ok(Some(Stopped { thread: self.id, stack, state, ran, queued, weight, steps: Vec::new() }))
    }

    fn state(&mut self, registers: &user_regs_struct) -> State {
        let faults = self.figure(MINOR_FAULTS_FIELD).unwrap_or_default();
        let has_faulted = faults > std::mem::replace(&mut self.faults, faults);
        match registers.orig_rax as i64 {
            // A long string instruction sets the flag too, so the count of faults must agree.
            ..0 if has_faulted && registers.eflags & RESUME_FLAG != 0 => State::PageFault,
            ..0 => State::Running,
            call if WOKEN.contains(&(registers.rax as i64)) => State::Wait(call_name(call)),
            call => match call_name(call) {
                name if ["read", "write"].contains(&&*name) && registers.rax as i64 >= LEAST_TRANSFER => {
                    State::Transfer(name)
                }
                // On a busy core, the stop often comes only when such a call is over.
                name if ["sleep", "wait"].contains(&&*name) => State::Wait(name),
                name => State::Call(name),
            },
        }
    }

    fn figure<T: FromStr>(&self, field: usize) -> Option<T> {
        // The name, which comes before the state, may hold spaces.
        read(self.figures.as_ref()?)?.rsplit_once(") ")?.1.split(' ').nth(field - STATE_FIELD)?.parse().ok()
    }
}

fn read(file: &File) -> Option<String> {
    let mut bytes = [0; 256];
    let length = file.read_at(&mut bytes, 0).ok()?;
    Some(String::from_utf8_lossy(&bytes[..length]).into_owned())
}

fn call_name(number: i64) -> String {
    let name = match number {
        libc::SYS_read | libc::SYS_readv | libc::SYS_pread64 => "read",
        libc::SYS_write | libc::SYS_writev | libc::SYS_pwrite64 => "write",
        libc::SYS_open | libc::SYS_openat => "open",
        libc::SYS_close => "close",
        libc::SYS_stat | libc::SYS_fstat | libc::SYS_newfstatat | libc::SYS_statx => "stat",
        libc::SYS_lseek => "lseek",
        libc::SYS_mmap => "mmap",
        libc::SYS_munmap => "munmap",
        libc::SYS_mremap => "mremap",
        libc::SYS_mprotect => "mprotect",
        libc::SYS_madvise => "madvise",
        libc::SYS_brk => "brk",
        libc::SYS_futex => "futex",
        libc::SYS_getrandom => "getrandom",
        libc::SYS_clock_gettime => "clock_gettime",
        libc::SYS_clone | libc::SYS_clone3 | libc::SYS_fork | libc::SYS_vfork => "clone",
        libc::SYS_execve => "exec",
        libc::SYS_wait4 | libc::SYS_waitid => "wait",
        // After our first stop, a sleep goes on under the last of these numbers.
        libc::SYS_nanosleep | libc::SYS_clock_nanosleep | libc::SYS_restart_syscall => "sleep",
        _ => return format!("system call {number}"),
    };
    name.to_owned()
}
