//! Takes the stacks of a running program, with no privileges and no change to the program.
//!
//! The supervisor starts a tracer, a fresh copy of this executable, which starts the program. Some
//! thousands of times a second it stops the program through `ptrace`, as a debugger would, and logs
//! the return addresses. Only afterwards are they turned into functions and lines.

mod callgrind;
mod instructions;
mod names;
mod symbols;

pub(crate) use callgrind::{CALL_GRAPH_OPTIONS, call_graph};

use super::trace::{Kernel, Sample, Step, Trace};
use crate::samples::{Entry, LoggedStep, State, TraceFn};
use anyhow::{Context, Result, bail};
use constlab_measure::os::process::{self, Finished, Launch, Limits};
use constlab_measure::os::scratch;
use constlab_measure::record::units::{Bytes, Nanos};
use constlab_measure::record::{Failure, Verdict};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::Duration;
use symbols::{Addresses, Role};

pub const FLAG: &str = "--constlab-sampler";
/// The tracer's memory counts against the program's limit.
const TRACER_MEMORY: Bytes = Bytes(16 << 20);

#[derive(Serialize, Deserialize)]
struct Order {
    log: PathBuf,
    /// On the program's own clock, which stands still while a stack is taken.
    time_limit: Duration,
}

/// The samples of any number of runs of one program.
#[derive(Default)]
pub struct Recording {
    addresses: Addresses,
    pub samples: Vec<Sample>,
    runs: usize,
}

impl Recording {
    /// The inner error is the program's fault. However it ends, its samples are kept.
    pub fn run(&mut self, mut launch: Launch<'_>) -> Result<Result<Finished, Failure>> {
        tracer()?;
        let (folder, limits) = (scratch::folder()?, launch.limits);
        let order =
            Order { log: std::path::absolute(folder.path().join("samples"))?, time_limit: limits.time() };
        File::create(&order.log).with_context(scratch::cannot_write)?;
        launch
            .words
            .splice(..0, [process::own_executable()?, FLAG.into(), serde_json::to_string(&order)?.into()]);
        // The tracer keeps the time limit itself. This one only ends a tracer that hangs.
        launch.limits = Limits {
            cpu: None,
            wall: 4 * limits.wall + Duration::from_secs(5),
            memory: limits.memory.map(|memory| Bytes(memory.0 + TRACER_MEMORY.0)),
            ..limits
        };
        let finished = launch.run()?;
        let ran_out_of_time = self.read_log(&order.log)?;
        let late = || {
            Failure::new(Verdict::TimeLimit, format!("it ran for more than {}", Nanos::from(limits.time())))
        };
        Ok(ran_out_of_time.then(late).or_else(|| finished.failure()).map_or(Ok(finished), Err))
    }

    /// The program's files must still be there.
    pub fn into_trace(mut self) -> Trace {
        let mut heat = std::collections::HashMap::<_, f64>::new();
        for &site in self.samples.iter().filter_map(|sample| sample.stack.first()) {
            *heat.entry(site).or_default() += 1.0 / self.samples.len() as f64;
        }
        let (resolved, listings) =
            self.addresses.resolve(|site| heat.get(&site).copied().unwrap_or_default());
        for sample in &mut self.samples {
            let culprit = sample.stack.first().map(|&site| resolved[site].1).unwrap_or_default();
            (sample.at, sample.is_dividing) = (culprit.at, culprit.is_division);
        }
        Trace { sites: resolved.into_iter().map(|(site, _)| site).collect(), samples: self.samples, listings }
    }

    /// True if the program ran out of time.
    fn read_log(&mut self, log: &Path) -> Result<bool> {
        let mut modules = Vec::new();
        self.runs += 1;
        let entries = serde_json::Deserializer::from_reader(BufReader::new(File::open(log)?)).into_iter();
        // A tracer that was killed leaves half an entry.
        for entry in entries.map_while(Result::ok) {
            match entry {
                Entry::Module(path) => modules.push(self.addresses.module(&path)),
                Entry::OutOfTime => return Ok(true),
                Entry::Refused(reason) => bail!("cannot take samples: {reason}"),
                Entry::Steps(steps) => {
                    let step = |((module, address), accessed, is_taken): LoggedStep| {
                        let site = self.addresses.site(modules[module], address, Role::Exact);
                        Step { at: (modules[module], address), site, accessed, is_taken }
                    };
                    if let Some(sample) = self.samples.last_mut() {
                        sample.steps = steps.into_iter().map(step).collect();
                    }
                }
                Entry::Sample { stack, nanos, state } => {
                    let (innermost, kernel) = match state {
                        State::Running => (Role::Next, None),
                        State::PageFault => (Role::Exact, Some(Kernel::PageFault)),
                        State::Call(name) => (Role::Return, Some(Kernel::Call(name))),
                        State::Transfer(name) => (Role::Return, Some(Kernel::Transfer(name))),
                        State::Wait(name) => (Role::Return, Some(Kernel::Wait(name))),
                        State::Exit => (Role::Exact, Some(Kernel::Exit)),
                    };
                    let roles = std::iter::once(innermost).chain(std::iter::repeat(Role::Return));
                    let stack = std::iter::zip(stack, roles)
                        .map(|((module, address), role)| self.addresses.site(modules[module], address, role))
                        .collect();
                    self.samples.push(Sample {
                        stack,
                        time: Nanos(nanos as f64),
                        kernel,
                        run: self.runs,
                        ..Sample::default()
                    });
                }
            }
        }
        Ok(false)
    }
}

/// An error on a machine that has none.
pub(crate) fn tracer() -> Result<TraceFn> {
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    return Ok(crate::tracer::trace);
    #[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
    bail!("profiles need Linux on x86-64")
}

/// The tracer. `arguments` are an `Order` in JSON and a command. It ends as the command ends.
pub fn main(arguments: &[OsString]) -> Result<()> {
    let [order, program, arguments @ ..] = arguments else { bail!("{FLAG} is for the lab's own use") };
    let order: Order = serde_json::from_slice(order.as_encoded_bytes())?;
    let log = File::create(&order.log)?;
    let Err(error) = tracer()?(std::process::Command::new(program).args(arguments), order.time_limit, &log);
    Ok(serde_json::to_writer(&log, &Entry::Refused(format!("{error:#}")))?)
}
