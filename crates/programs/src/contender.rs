//! A whole program as a contender. It is limited by CPU time. It is ranked by wall time, or by CPU time where it
//! takes turns, which only one that keeps a single core busy does.

use super::toolchain::{Built, Executable};
use anyhow::{Context, Result};
use constlab_measure::engine::{Attempt, Contender, InTurns, Outcome, Placement, Test, TimedTest};
use constlab_measure::os::callgrind::{self, Events, Scope};
use constlab_measure::os::console::warn;
use constlab_measure::os::layouts::PADDING_VARIABLE;
use constlab_measure::os::process::turns::{Entrant, Start};
use constlab_measure::os::process::{Finished, Launch, Limits, own_executable};
use constlab_measure::os::system::TRAITS;
use constlab_measure::record::units::Nanos;
use constlab_measure::record::{ContenderInfo, Counts, Failure, Occupancy, Sample, SkipReason, Verdict};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A shorter run would be over in its first turn or two.
const SHORTEST_IN_TURNS: Duration = Duration::from_millis(20);

/// A built program, with the limits that it runs under.
pub struct ProgramContender {
    info: ContenderInfo,
    pub built: Built,
    pub limits: Limits,
    file_io: Option<String>,
    patience: Patience,
    /// After that its slowest run is known to be very slow, and waiting again would show nothing.
    was_cut_off: AtomicBool,
}

/// How long a program may run while its answer is checked. When it is timed, its limit holds.
#[derive(Clone, Copy)]
pub enum Patience {
    UpToTheLimit,
    /// It fails past its limit, but runs on up to this CPU time, to show how slow it is.
    Longer(Duration),
    /// Past this wall time it is skipped as hopeless, and not blamed.
    Shorter(Duration),
}

impl ProgramContender {
    /// One that did not build fails on every test.
    pub fn new(name: String, built: Built, limits: Limits, file_io: Option<String>) -> Self {
        let info = ContenderInfo {
            name,
            idea: built.as_ref().map_or(String::new(), |executable| executable.description.clone()),
            layouts: built.as_ref().map_or(1, |executable| executable.layouts.len()),
            source: built.as_ref().ok().and_then(|executable| executable.source.clone()),
            failure: built.as_ref().err().cloned(),
            ..ContenderInfo::default()
        };
        Self { info, built, limits, file_io, patience: Patience::UpToTheLimit, was_cut_off: false.into() }
    }

    /// Checks its answers under another time limit.
    pub fn with_patience(self, patience: Patience) -> Self {
        Self { patience, ..self }
    }

    /// A variant as a process that reads and prints, as a submission does.
    pub fn solving(problem: &str, variant: &str) -> Result<Executable> {
        let arguments = ["solve", problem, "--variant", variant];
        let description = format!("constlab {}", arguments.join(" "));
        Ok(Executable::ready(own_executable()?.into(), arguments.map(Into::into).to_vec(), description))
    }

    /// One run on a test, ready to start.
    pub fn launch<'a>(&'a self, executable: &Executable, test: &'a Test, placement: Placement) -> Launch<'a> {
        self.launch_under(self.limits, executable, test, placement)
    }

    /// The executable may adjust the limits, as Java's does.
    fn launch_under<'a>(
        &'a self,
        limits: Limits,
        executable: &Executable,
        test: &'a Test,
        placement: Placement,
    ) -> Launch<'a> {
        let launch = test.fed_to(executable.launch(placement.layout, limits));
        Launch { file_io: self.file_io.as_deref(), ..launch }
            .with_variable(PADDING_VARIABLE, "x".repeat(placement.padding_bytes))
    }

    fn run(&self, test: &Test, placement: Placement, limits: Limits) -> Result<Attempt> {
        let finished = match &self.built {
            Ok(executable) => self.launch_under(limits, executable, test, placement).run()?,
            Err(failure) => return Ok(Outcome::Failed(failure.clone()).into()),
        };
        Ok(attempt_of(&finished))
    }
}

/// The time in which another process had the core is left out, unless that may have been one of its own.
fn own_time(wall: Nanos, queued: Nanos, cpu: Option<Nanos>) -> (Nanos, Occupancy) {
    let unqueued = Nanos(wall.0 - queued.0);
    let occupancy = cpu.map_or(Occupancy::Waiting, |cpu| Occupancy::of(cpu, unqueued));
    (if occupancy == Occupancy::OneCore { unqueued } else { wall }, occupancy)
}

fn attempt_of(finished: &Finished) -> Attempt {
    let used = finished.usage.resources;
    let cpu = used.cpu.filter(|_| TRAITS.has_fine_cpu_clock).map(Into::into);
    let (time, occupancy) = own_time(finished.usage.wall, finished.usage.queued, cpu);
    let sample = Sample {
        time,
        cpu,
        occupancy,
        system: used.system.map(|system| Nanos(system.as_nanos() as f64)),
        page_faults: used.page_faults,
        peak: used.peak,
        ..Sample::default()
    };
    let outcome = finished.failure().map(with_hint).map_or(Outcome::Done(sample), Outcome::Failed);
    if used.cpu.is_none() && matches!(outcome, Outcome::Done(_)) {
        static SAID: std::sync::Once = std::sync::Once::new();
        SAID.call_once(|| {
            warn("this system counts no CPU time or peak memory, so time limits are on the wall time")
        });
    }
    let took = Some(finished.took());
    Attempt { outcome, output: Some(finished.output()), last_words: finished.last_words(), took }
}

impl Contender for ProgramContender {
    fn info(&self) -> &ContenderInfo {
        &self.info
    }

    fn answer(&self, test: &Test, placement: Placement) -> Result<Attempt> {
        let limits = match self.patience {
            Patience::Longer(cpu) if !self.was_cut_off.load(Ordering::Relaxed) => self.limits.with_time(cpu),
            Patience::Shorter(wall) => Limits { cpu: None, wall, ..self.limits },
            _ => self.limits,
        };
        let mut attempt = self.run(test, placement, limits)?;
        let limit = Nanos::from(self.limits.time());
        match (self.patience, &attempt.outcome, attempt.took) {
            // A judge would have stopped it before anything else could go wrong.
            (Patience::Longer(_), _, Some(took)) if took.time > limit => {
                self.was_cut_off.fetch_or(took.time >= Nanos::from(limits.time()), Ordering::Relaxed);
                let failure = Failure::new(Verdict::TimeLimit, format!("it ran for more than {limit}"));
                attempt.outcome = Outcome::Failed(failure.with_last_words(&attempt.last_words));
            }
            (Patience::Shorter(wall), Outcome::Failed(Failure { verdict: Verdict::TimeLimit, .. }), _) => {
                attempt = Outcome::Skipped(SkipReason::SlowerThan(wall.into())).into();
            }
            _ => {}
        }
        Ok(attempt)
    }

    fn time(&self, test: &Test, placement: Placement) -> Result<Attempt> {
        let mut attempt = self.run(test, placement, self.limits)?;
        if let Outcome::Done(sample) = &mut attempt.outcome {
            sample.yardstick = Some(constlab_measure::os::machine::yardstick());
        }
        Ok(attempt)
    }

    fn in_turns<'a>(
        &'a self,
        test: &'a Test,
        placement: Placement,
        time: Duration,
    ) -> Result<Option<InTurns<'a>>> {
        let Some(executable) = self.built.as_ref().ok().filter(|_| time >= SHORTEST_IN_TURNS) else {
            return Ok(None);
        };
        let entrant =
            Entrant { launch: self.launch(executable, test, placement), start: Start::AtOnce, length: time };
        let read = Box::new(|finished| {
            let mut attempt = attempt_of(&finished);
            if let Outcome::Done(sample) = &mut attempt.outcome {
                sample.time = sample.cpu.context("the system counted no CPU time")?;
                sample.yardstick = Some(constlab_measure::os::machine::yardstick());
            }
            Ok(attempt)
        });
        Ok(Some(InTurns { entrant, read }))
    }

    fn count(&self, tests: &[TimedTest<'_>], events: Events) -> Result<Vec<Counts>> {
        let executable = self.built.as_ref().map_err(Clone::clone)?;
        let count = |&(test, native): &TimedTest<'_>| {
            let launch = self.launch(executable, test, Placement::default());
            count_process(Launch { limits: callgrind::limits(native), ..launch }, events)
        };
        tests.iter().map(count).collect()
    }
}

/// Counts a whole process, and those that it starts.
fn count_process(launch: Launch<'_>, events: Events) -> Result<Counts> {
    let dumps = callgrind::run(launch, Scope::Process, events.options())?;
    let add = |total: Option<u64>, part: Option<u64>| Some(total? + part?);
    let total = callgrind::totals(&dumps).into_iter().reduce(|total, part| Counts {
        instructions: total.instructions + part.instructions,
        first_level_misses: add(total.first_level_misses, part.first_level_misses),
        last_level_misses: add(total.last_level_misses, part.last_level_misses),
        branch_misses: add(total.branch_misses, part.branch_misses),
        ..Counts::default()
    });
    total.context("Callgrind counted nothing")
}

fn with_hint(failure: Failure) -> Failure {
    if failure.detail.contains("No such file or directory") {
        return failure.and("programs run in an empty folder, and --file PATH puts a file there");
    }
    failure
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_is_charged_for_its_sleep_and_its_threads_but_not_for_its_neighbours() {
        let timed = |queued, cpu| own_time(Nanos(900.0), Nanos(queued), Some(Nanos(cpu)));
        assert_eq!(timed(600.0, 295.0), (Nanos(300.0), Occupancy::OneCore));
        assert_eq!(timed(100.0, 295.0), (Nanos(900.0), Occupancy::Waiting));
        assert_eq!(timed(450.0, 900.0), (Nanos(900.0), Occupancy::SeveralCores));
    }
}
