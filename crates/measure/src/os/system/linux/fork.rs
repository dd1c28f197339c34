//! Work in a copy of this process, which starts from its state and leaves that as it is.

use super::exit_at_once;
use rustix::process::{Pid, WaitOptions, waitpid};
use std::os::unix::fs::MetadataExt;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Waits for the work to end. It is left undone where there are other threads, which a copy would lack.
pub fn in_a_fork(work: impl FnOnce()) {
    // A folder has two links of its own, and this one has another for each thread.
    if !std::fs::metadata("/proc/self/task").is_ok_and(|threads| threads.nlink() == 3) {
        return;
    }
    // SAFETY: with one thread, no lock is held by a thread that the child lacks.
    match unsafe { libc::fork() } {
        ..0 => {}
        0 => {
            // What a panic would drop on its way up, such as a temporary file, is still the parent's.
            _ = catch_unwind(AssertUnwindSafe(work));
            exit_at_once();
        }
        child => _ = waitpid(Pid::from_raw(child), WaitOptions::empty()),
    }
}
