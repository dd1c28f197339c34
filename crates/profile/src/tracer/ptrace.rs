//! The system calls of a debugger. See ptrace(2).
//!
//! A traced thread can be killed at any moment, so a request to one may fail. Its death is then the
//! next event, and the failure needs no handling.

use libc::{c_int, c_ulong, user_regs_struct};
use std::io;
use std::mem::MaybeUninit;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;

pub type ThreadId = libc::pid_t;

const ANY: ThreadId = -1;
const OPTIONS: c_int = libc::PTRACE_O_TRACECLONE
    | libc::PTRACE_O_TRACEFORK
    | libc::PTRACE_O_TRACEVFORK
    | libc::PTRACE_O_TRACEEXEC
    | libc::PTRACE_O_TRACEEXIT
    | libc::PTRACE_O_EXITKILL;

/// After any event but `Ended`, the thread stands still until it is resumed.
pub enum Event {
    Stopped,
    /// A signal for the program, which must be passed on.
    Signal(c_int),
    /// It started a thread or a process.
    Started,
    /// By `exec`, which the thread `former` called.
    Replaced {
        former: ThreadId,
    },
    Exiting,
    /// `time` is the processor time of the process, and of those that it waited for.
    Ended {
        status: ExitStatus,
        time: Duration,
    },
}

/// Leaves the program stopped before its first instruction.
pub fn spawn(command: &mut Command) -> io::Result<ThreadId> {
    let trace_me = || {
        // SAFETY: this request takes no pointers.
        let failed = unsafe { libc::ptrace(libc::PTRACE_TRACEME, 0, 0usize, 0usize) } == -1;
        if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
    };
    // SAFETY: the closure makes one system call, which neither allocates nor locks.
    let program = unsafe { command.pre_exec(trace_me) }.spawn()?.id() as ThreadId;
    wait()?;
    // SAFETY: neither call takes a pointer.
    unsafe {
        libc::ptrace(libc::PTRACE_SETOPTIONS, program, 0usize, OPTIONS as usize);
        // Otherwise each of our pauses would be 50 µs too long.
        libc::prctl(libc::PR_SET_TIMERSLACK, 1 as c_ulong);
    }
    Ok(program)
}

/// False if there is no such thread.
pub fn ask_to_stop(thread: ThreadId) -> bool {
    // SAFETY: no pointers. The number of a traced thread is not reused until we have seen it end.
    unsafe { libc::syscall(libc::SYS_tkill, thread, libc::SIGSTOP) == 0 }
}

/// A `signal` of 0 is none.
pub fn resume(thread: ThreadId, signal: c_int) {
    // SAFETY: this request takes no pointers.
    unsafe { libc::ptrace(libc::PTRACE_CONT, thread, 0usize, signal as usize) };
}

/// Runs one instruction of a stopped thread. It returns an event only if something else happened.
pub fn step(thread: ThreadId) -> io::Result<Option<Event>> {
    // SAFETY: this request takes no pointers.
    unsafe { libc::ptrace(libc::PTRACE_SINGLESTEP, thread, 0usize, 0usize) };
    let event = next_event(thread, libc::__WALL)?.map(|(_, event)| event);
    Ok(event.filter(|event| !matches!(event, Event::Signal(libc::SIGTRAP))))
}

pub fn registers(thread: ThreadId) -> Option<user_regs_struct> {
    let mut registers = MaybeUninit::<user_regs_struct>::uninit();
    // SAFETY: the request fills exactly this structure, which is read only if it succeeded.
    unsafe {
        (libc::ptrace(libc::PTRACE_GETREGS, thread, 0usize, registers.as_mut_ptr()) == 0)
            .then(|| registers.assume_init())
    }
}

/// Waits for the next event of any traced thread.
pub fn wait() -> io::Result<Option<(ThreadId, Event)>> {
    next_event(ANY, libc::__WALL)
}

/// An event that has already happened, if there is one.
pub fn poll() -> io::Result<Option<(ThreadId, Event)>> {
    next_event(ANY, libc::__WALL | libc::WNOHANG)
}

fn next_event(of: ThreadId, flags: c_int) -> io::Result<Option<(ThreadId, Event)>> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, and both pointers are to live values of the right types.
    let (thread, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(of, &mut status, flags, &mut usage), usage)
    };
    if thread == -1 {
        return Err(io::Error::last_os_error());
    } else if thread == 0 {
        return Ok(None);
    } else if !libc::WIFSTOPPED(status) {
        let micros = [usage.ru_utime, usage.ru_stime].map(|time| time.tv_sec * 1_000_000 + time.tv_usec);
        let time = Duration::from_micros((micros[0] + micros[1]) as u64);
        return Ok(Some((thread, Event::Ended { status: ExitStatus::from_raw(status), time })));
    }
    let event = match (status >> 16, libc::WSTOPSIG(status)) {
        (0, libc::SIGSTOP) => Event::Stopped,
        (0, signal) => Event::Signal(signal),
        (libc::PTRACE_EVENT_EXIT, _) => Event::Exiting,
        (libc::PTRACE_EVENT_EXEC, _) => {
            let mut former: c_ulong = 0;
            // SAFETY: the request writes one `unsigned long`.
            unsafe { libc::ptrace(libc::PTRACE_GETEVENTMSG, thread, 0usize, &raw mut former) };
            Event::Replaced { former: former as ThreadId }
        }
        _ => Event::Started,
    };
    Ok(Some((thread, event)))
}

/// Ends this process with the same code or signal, so that the supervisor reports the program's.
pub fn end_as(status: ExitStatus) -> ! {
    if let Some(signal) = status.signal() {
        // SAFETY: no pointers, and the process is about to end.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
    std::process::exit(status.code().unwrap_or(1))
}
