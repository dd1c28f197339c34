//! A scripted contender on a scripted machine, so that tests need no real clock.

use super::timing::Clock;
use super::{
    Attempt, Contender, Engine, Experiment, Goal, Judge, Outcome, Placement, Plan, Tally, Test, TimedTest,
    borrowed,
};
use crate::os::callgrind::Events;
use crate::os::console::Progress;
use crate::os::scratch::Stored;
use crate::record::units::Nanos;
use crate::record::{ContenderInfo, Counts, Failure, ProblemRun, Rng, Sample, Verdict};
use anyhow::Result;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

pub const TIME_LIMIT: Duration = Duration::from_secs(5);

pub struct FakeMachine {
    /// The time so far, and the source of its noise.
    state: Mutex<(Duration, Rng)>,
    /// The deviation of a run's time, as a share.
    noise: f64,
    /// How many times slower it is, by the seconds so far.
    slowness: fn(f64) -> f64,
    /// One run in twenty then takes twice as long, as on the wall clock of a busy machine.
    pub is_interrupted: bool,
}

/// The slowness of a machine that keeps its speed.
pub fn steady(_: f64) -> f64 {
    1.0
}

impl FakeMachine {
    pub fn new(seed: u64, noise: f64, slowness: fn(f64) -> f64) -> Self {
        Self { state: Mutex::new((Duration::ZERO, Rng::new(seed))), noise, slowness, is_interrupted: false }
    }

    pub fn elapsed(&self) -> Duration {
        self.state.lock().unwrap().0
    }

    fn run(&self, millis: f64) -> Duration {
        let (now, rng) = &mut *self.state.lock().unwrap();
        let jitter = (0..12).map(|_| f64::from(rng.range(0..=1000)) / 1000.0).sum::<f64>() - 6.0;

        let interruption = if self.is_interrupted && rng.one_in(20) { 2.0 } else { 1.0 };
        let millis = millis * interruption * (self.noise * jitter).exp() * (self.slowness)(now.as_secs_f64());
        let time = Duration::from_secs_f64(millis / 1e3).min(TIME_LIMIT);
        *now += time + Duration::from_millis(2);
        time
    }
}

/// What a script knows of a run.
pub struct Cue<'a> {
    pub input: &'a str,
    pub layout: usize,
    /// Of this contender, from 0.
    pub run: usize,
}

type Script<'a, T> = Box<dyn Fn(&Cue<'_>) -> T + Sync + 'a>;

pub struct Fake<'a> {
    pub info: ContenderInfo,
    machine: &'a FakeMachine,
    millis: Script<'a, f64>,
    /// With none, it prints only when it is asked to answer, as a variant does.
    output: Option<Script<'a, &'static str>>,
    runs: AtomicUsize,
}

impl<'a> Fake<'a> {
    pub fn new(machine: &'a FakeMachine, name: &str, millis: impl Fn(&Cue<'_>) -> f64 + Sync + 'a) -> Self {
        let info = ContenderInfo { name: name.to_owned(), layouts: 4, ..ContenderInfo::default() };
        Self { info, machine, millis: Box::new(millis), output: None, runs: AtomicUsize::new(0) }
    }

    pub fn printing(self, output: impl Fn(&Cue<'_>) -> &'static str + Sync + 'a) -> Self {
        Self { output: Some(Box::new(output)), ..self }
    }

    pub fn runs(&self) -> usize {
        self.runs.load(Ordering::Relaxed)
    }

    fn run(&self, test: &Test, placement: Placement, usual_output: Option<&str>) -> Result<Attempt> {
        let run = self.runs.fetch_add(1, Ordering::Relaxed);
        let cue = Cue { input: &test.about.name, layout: placement.layout, run };
        let time = self.machine.run((self.millis)(&cue));
        if time >= TIME_LIMIT {
            return Ok(Outcome::Failed(Failure::new(Verdict::TimeLimit, "it hung")).into());
        }
        let output =
            self.output.as_ref().map(|output| output(&cue)).or(usual_output).map(Stored::of).transpose()?;
        Ok(Attempt {
            output,
            ..Outcome::Done(Sample { time: Nanos::from(time), ..Sample::default() }).into()
        })
    }
}

impl Contender for Fake<'_> {
    fn info(&self) -> &ContenderInfo {
        &self.info
    }

    fn answer(&self, test: &Test, placement: Placement) -> Result<Attempt> {
        self.run(test, placement, Some("right"))
    }

    fn time(&self, test: &Test, placement: Placement) -> Result<Attempt> {
        self.run(test, placement, None)
    }

    /// A million instructions for each millisecond of its script.
    fn count(&self, tests: &[TimedTest<'_>], _events: Events) -> Result<Vec<Counts>> {
        let counts = |(test, _): &TimedTest<'_>| Counts {
            instructions: (1e6 * (self.millis)(&Cue { input: &test.about.name, layout: 0, run: 0 })) as u64,
            first_level_misses: Some(1000),
            last_level_misses: Some(0),
            branch_misses: Some(10),
            ..Counts::default()
        };
        Ok(tests.iter().map(counts).collect())
    }
}

impl Clock for FakeMachine {
    fn now(&self) -> Duration {
        self.elapsed()
    }
}

/// Checks, times and counts them on inputs that are named 0, 1 and so on.
pub fn race(machine: &FakeMachine, fakes: &[Fake<'_>], inputs: usize, seconds: u64) -> ProblemRun {
    race_before(Judge::new(&crate::engine::Cases), machine, fakes, inputs, seconds)
}

pub(super) fn race_before<'a>(
    judge: Judge<'a>,
    machine: &'a FakeMachine,
    fakes: &'a [Fake<'_>],
    inputs: usize,
    seconds: u64,
) -> ProblemRun {
    let (mut engine, mut experiment) = (Engine::new(borrowed(fakes), judge), Experiment::default());
    engine.clock = machine;
    engine.announce = |_| {};
    let tests = (0..inputs).map(|index| Test::new(index.to_string(), "", Stored::of("").unwrap()).unwrap());
    engine.check(&mut experiment, tests.collect(), &engine.sound(), &Progress::hidden()).unwrap();
    let plan = Plan::silent(Duration::from_secs(seconds), machine.elapsed().as_nanos() as u64);
    let goal = Goal::of_counterparts(&experiment.board, &engine.infos()).unwrap_or_default();
    engine.time(&mut experiment, &goal, &plan).unwrap();
    let tallies = Tally::of_everything(&experiment);
    engine.count(std::slice::from_mut(&mut experiment), &tallies, &Progress::hidden()).unwrap();
    ProblemRun {
        name: "fake".to_owned(),
        contenders: engine.infos(),
        boards: vec![experiment.board],
        ..ProblemRun::default()
    }
}
