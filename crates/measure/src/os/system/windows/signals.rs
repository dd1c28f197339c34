//! Ctrl-C and its like on Windows.

use std::io::{self, PipeWriter, Write};
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::Command;
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use windows_sys::Win32::System::Pipes::PeekNamedPipe;
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

/// From now on, Ctrl-C and Ctrl-Break set the flag and write to the pipe.
pub fn catch_signals(flag: &Arc<AtomicBool>, mut pipe: PipeWriter) -> io::Result<()> {
    let flag = Arc::clone(flag);
    let handler = move || {
        flag.store(true, Ordering::SeqCst);
        let _ = pipe.write_all(b"x");
    };
    ctrlc::set_handler(handler).map_err(io::Error::other)
}

/// Keeps the console's Ctrl-C from that process.
pub fn shield(command: &mut Command) -> &mut Command {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP)
}

/// Waits so long, and says whether standard input has been written to, or closed. It reads nothing.
pub fn is_told_to_stop(wait: Duration) -> bool {
    std::thread::sleep(wait);
    let (pipe, mut waiting) = (io::stdin().as_raw_handle(), 0);
    // SAFETY: with no buffer, the call only writes the number of bytes that wait.
    let is_open = unsafe { PeekNamedPipe(pipe, null_mut(), 0, null_mut(), &mut waiting, null_mut()) } != 0;
    !is_open || waiting > 0
}

/// With status 0, and without Rust's clean-up.
pub fn exit_at_once() -> ! {
    std::process::exit(0)
}
