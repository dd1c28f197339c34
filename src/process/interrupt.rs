//! Ctrl-C, for commands that start processes.
//!
//! Every supervisor watches one pipe. A signal writes to it, and the lab's death closes it; either
//! way the supervisors kill their children. The lab then unwinds, removing its temporary files.

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};
use std::io::{self, PipeReader};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static STOP_PIPE: Mutex<Option<PipeReader>> = Mutex::new(None);

pub fn check() -> Result<(), Interrupted> {
    if INTERRUPTED.load(Ordering::SeqCst) { Err(Interrupted) } else { Ok(()) }
}

/// The end of the pipe to hand to a supervisor. The first call installs the signal handlers.
pub(super) fn stop_pipe() -> io::Result<PipeReader> {
    let mut pipe = STOP_PIPE.lock().expect("nothing panics while holding this lock");
    if let Some(reader) = &*pipe {
        return reader.try_clone();
    }
    let (reader, writer) = io::pipe()?;
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED))?;
        signal_hook::low_level::pipe::register(signal, writer.try_clone()?)?;
    }
    pipe.insert(reader).try_clone()
}
