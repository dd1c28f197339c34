//! Ctrl-C and its like, for commands that start processes or make temporary files.
//!
//! Every supervisor watches one pipe. A signal writes to it, and the lab's death closes it; either
//! way the supervisors kill their children. The lab then unwinds, removing its temporary files.

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::io::{self, PipeReader};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

/// The lab's after any of the signals, as a shell's after Ctrl-C.
pub const EXIT_STATUS: u8 = 130;

/// The error that unwinds a command after a signal.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Fails once a signal has come.
pub fn check() -> Result<(), Interrupted> {
    if INTERRUPTED.load(Ordering::SeqCst) { Err(Interrupted) } else { Ok(()) }
}

/// Installs the handlers, once. Returns the end of the pipe to hand to supervisors.
pub fn catch_signals() -> anyhow::Result<&'static PipeReader> {
    static STOP_PIPE: OnceLock<io::Result<PipeReader>> = OnceLock::new();
    let install = || {
        let (reader, writer) = io::pipe()?;
        for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
            // `nohup` asks for that, and its wish stands.
            if signal == SIGHUP && is_ignored(signal) {
                continue;
            }
            signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED))?;
            signal_hook::low_level::pipe::register(signal, writer.try_clone()?)?;
        }
        Ok(reader)
    };
    STOP_PIPE.get_or_init(install).as_ref().map_err(|error| anyhow::anyhow!("cannot catch signals: {error}"))
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
