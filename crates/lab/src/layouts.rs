//! The executables in which the running build's variants are timed.

use crate::contender::WorkerConfig;
use crate::rank::{CALL_LIMIT, Settings};
use anyhow::Result;
use constlab_measure::engine::Recorder;
use constlab_measure::os::console::tell;
use constlab_measure::os::machine::checkout_commit;
use constlab_measure::os::process::interrupt;
use std::path::PathBuf;

/// Links the running bench in each layout, and tells the record how it was built.
pub fn own_workers(settings: &Settings, recorder: &mut Recorder) -> Result<WorkerConfig> {
    let mut workers = WorkerConfig::plain(CALL_LIMIT)?;
    if cfg!(debug_assertions) {
        recorder
            .notes
            .push("This is a debug build, so its times say nothing about optimised code.".to_owned());
    }
    let Some(cargo) = &settings.bench else { return Ok(workers) };
    let options = cargo.compiler_options();
    recorder.machine.commit = checkout_commit();
    recorder.machine.bench_options = options.as_ref().ok().map(|options| options.join(" "));
    if !settings.sides.has_one_layout {
        tell("linking the bench in each code layout");
        let profile_folder = workers.layouts[0].ancestors().nth(2).unwrap_or(&cargo.target_folder).to_owned();
        let is_alike = |built: &PathBuf| {
            constlab_measure::os::files::real(built).is_ok_and(|built| built.starts_with(&profile_folder))
        };
        match options.and_then(|options| cargo.link_layouts(&options)) {
            Ok(layouts) if layouts.iter().all(is_alike) => workers.layouts = layouts,
            Ok(_) => recorder.notes.push(
                "Cargo linked the other layouts with another profile or target, so they are not used."
                    .to_owned(),
            ),
            Err(error) => {
                recorder.notes.push(format!("The bench could not be linked in other layouts: {error:#}"))
            }
        }
    }
    Ok(interrupt::check().map(|()| workers)?)
}
