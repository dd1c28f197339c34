//! Ctrl-C and its like, for commands that start processes or make temporary files.
//!
//! Every supervisor watches one pipe. A signal writes to it, and the lab's death closes it; either
//! way the supervisors kill their children. The lab then unwinds, removing its temporary files.

use crate::os::system;
use std::io::{self, PipeReader};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

/// The lab's after any of the signals, as a shell's after Ctrl-C.
pub const EXIT_STATUS: u8 = 130;

/// The error that unwinds a command after a signal.
#[derive(Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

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
        system::catch_signals(&INTERRUPTED, writer).map(|()| reader)
    };
    STOP_PIPE.get_or_init(install).as_ref().map_err(|error| anyhow::anyhow!("cannot catch signals: {error}"))
}
