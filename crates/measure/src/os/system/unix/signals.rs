//! Ctrl-C and its like on Unix.

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::io::{self, PipeWriter};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// From now on, a signal sets the flag and writes to the pipe.
pub fn catch_signals(flag: &Arc<AtomicBool>, pipe: PipeWriter) -> io::Result<()> {
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
        // `nohup` asks for that, and its wish stands.
        if signal == SIGHUP && is_ignored(signal) {
            continue;
        }
        signal_hook::flag::register(signal, Arc::clone(flag))?;
        signal_hook::low_level::pipe::register(signal, pipe.try_clone()?)?;
    }
    Ok(())
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Keeps the terminal's Ctrl-C from that process.
pub fn shield(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

/// Waits up to so long for standard input to be written to, or closed. It reads nothing.
pub fn is_told_to_stop(wait: Duration) -> bool {
    let (pipe, wait) = (io::stdin(), Timespec::try_from(wait).ok());
    poll(&mut [PollFd::new(&pipe, PollFlags::IN)], wait.as_ref()) == Ok(1)
}

/// With status 0, and without any clean-up.
pub fn exit_at_once() -> ! {
    signal_hook::low_level::exit(0)
}
