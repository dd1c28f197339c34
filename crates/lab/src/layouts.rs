//! The executables in which the running build's variants are timed.

use crate::contender::WorkerConfig;
use crate::rank::{CALL_LIMIT, Settings};
use anyhow::Result;
use constlab_measure::engine::Recorder;
use constlab_measure::os::console::tell;
use constlab_measure::os::machine::checkout_commit;
use constlab_measure::os::process::interrupt;
use constlab_revisions::ONE_LAYOUT;

/// Links the running bench in each layout, and tells the record how it was built.
pub fn own_workers(settings: &Settings, recorder: &mut Recorder) -> Result<WorkerConfig> {
    let mut workers = WorkerConfig::plain(CALL_LIMIT)?;
    if cfg!(debug_assertions) {
        recorder
            .notes
            .push("This is a debug build, so its times say nothing about optimised code.".to_owned());
    }
    let Some(cargo) = &settings.bench else { return Ok(workers) };
    recorder.machine.commit = checkout_commit();
    if !settings.sides.has_one_layout {
        tell("linking the bench in each code layout");
    }
    match cargo.built(settings.sides.layouts()) {
        Ok(built) => {
            if built.layouts.len() == 1 && !settings.sides.has_one_layout {
                recorder.notes.push(ONE_LAYOUT.to_owned());
            }
            recorder.machine.bench_options = built.options;
            workers.layouts = built.layouts;
        }
        Err(error) => recorder
            .notes
            .push(format!("The executable that Cargo started is timed in its one layout: {error:#}")),
    }
    Ok(interrupt::check().map(|()| workers)?)
}
