//! A Rust function as a contender. Its time is that of the call alone, in a worker process.

mod counting;

use super::bench::agreement;
use super::hang::{Cliff, find_cliff};
use super::problem::suite::Passed;
use super::problem::{AnyProblem, AnyVariant};
use super::worker::{Answers, Checked, Entry, History, Inputs, Pace, RUN_TIME, Suite, Time, Worker};
use anyhow::Result;
use constlab_measure::engine::{Attempt, Contender, InTurns, Outcome, Placement, Recipe, Test, TimedTest};
use constlab_measure::os::callgrind::Events;
use constlab_measure::os::process::turns::{Entrant, Start};
use constlab_measure::os::process::{Limits, own_executable};
use constlab_measure::record::units::{Bytes, Nanos, grouped};
use constlab_measure::record::{
    CollectVec, ContenderInfo, Counterpart, Counts, Failure, Level, Parent, Sample, SkipReason, Verdict,
    Whole,
};
use constlab_revisions::Surroundings;
use constlab_variants::common::cpu::VectorPath;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// The suite takes a fraction of a second, so this is a hang.
const SUITE_LIMIT: Duration = Duration::from_secs(60);
/// A variant that has answered in time before, and now takes this many limits, has hung.
const HANG_LIMITS: u32 = 10;
/// At the size that tells a hang from slowness, a variant gets this many limits.
const PATIENT_LIMITS: u32 = 5;
/// For one that is asked about an input which nobody chose for it.
const WITNESS_MEMORY: Bytes = Bytes::from_judge_megabytes(4096);

/// Enough for several turns. Runs differ far more than the calls within one do, so a longer run buys little.
const RUN_TIME_IN_TURNS: Duration = Duration::from_millis(40);

/// What checking has shown of a problem's contenders, each by its name.
#[derive(Default)]
struct Habits {
    /// On the input of each digest.
    paces: HashMap<(String, String), Pace>,
    /// Those whose calls cost more or less by the calls before.
    with_history: HashSet<String>,
}

/// What variants are run with.
#[derive(Clone)]
pub struct WorkerConfig {
    /// This executable, in each layout.
    pub layouts: Vec<PathBuf>,
    /// Another build runs where Cargo would run it, with its own files and shared libraries.
    pub surroundings: Option<Surroundings>,
    /// A variant with a slower call is skipped on that input.
    pub call_limit: Duration,
}

impl WorkerConfig {
    pub fn plain(call_limit: Duration) -> Result<Self> {
        Ok(Self { layouts: vec![own_executable()?.into()], surroundings: None, call_limit })
    }
}

#[derive(Clone)]
pub struct VariantContender {
    pub(super) info: ContenderInfo,
    pub(super) problem: &'static str,
    /// None for the oracle.
    pub(super) variant: Option<&'static str>,
    pub(super) sizes: std::ops::RangeInclusive<usize>,
    /// False for a witness, whose slowness is not looked into.
    pub(super) may_hang: bool,
    /// Its process also sets it up, and runs the first variant to check it.
    pub(super) is_of_a_bench: bool,
    pub(super) memory: Option<Bytes>,
    pub workers: WorkerConfig,
    pub widest_path: VectorPath,
    habits: Arc<Mutex<Habits>>,
    /// Its short calls may take turns with other variants' in one process.
    shares_processes: bool,
}

impl VariantContender {
    /// The same variant kept to a narrower vector path, under a name of its own.
    pub fn on_path(&self, path: VectorPath) -> Self {
        let name = format!("{} on the {} path", self.info.name, path.name());
        Self { info: ContenderInfo { name, ..self.info.clone() }, widest_path: path, ..self.clone() }
    }

    pub fn new(problem: &AnyProblem, variant: &AnyVariant, workers: &WorkerConfig) -> Self {
        let about = variant.about;
        let complexity = Some(about.complexity).filter(|complexity| !complexity.text.is_empty());
        let info = ContenderInfo {
            name: about.name.to_owned(),
            idea: about.idea.to_owned(),
            complexity: complexity.map(|complexity| complexity.text.to_owned()),
            parent: about
                .parent
                .map(|(name, change)| Parent { name: name.to_owned(), change: change.to_owned() }),
            levels: about
                .levels
                .iter()
                .map(|&(factor, name)| Level { factor: factor.into(), name: name.into() })
                .collect_vec(),
            part_of: about
                .part_of
                .map(|(problem, variant)| Whole { problem: problem.into(), variant: variant.into() }),
            from_crate: about.from_crate.map(str::to_owned),
            counterpart: None,
            is_auto: variant.is_auto(),
            layouts: workers.layouts.len(),
            source: None,
            failure: None,
        };
        Self {
            info,
            problem: problem.spec.name,
            variant: Some(about.name),
            sizes: *problem.spec.accepted_n.start()..=about.max_n,
            may_hang: true,
            is_of_a_bench: !problem.has_text,
            memory: None,
            workers: workers.clone(),
            widest_path: VectorPath::current(),
            habits: Arc::default(),
            shares_processes: false,
        }
    }

    /// Variants of one build, whose short calls may alternate in one process.
    pub fn sharing_processes(mut contenders: Vec<Self>) -> Vec<Self> {
        let habits = Arc::<Mutex<Habits>>::default();
        for contender in &mut contenders {
            contender.habits = habits.clone();
            contender.shares_processes = true;
        }
        contenders
    }

    /// Looks for rare costs on these tests. Noise differs from process to process, so it takes two to agree.
    pub fn look_into_history(&self, tests: &[Test]) -> Result<()> {
        let job = History(tests.iter().map(Into::into).collect_vec());
        let worker = self.worker(Placement::default(), HANG_LIMITS * self.workers.call_limit);
        if matches!(worker.ask(&job)?, Ok(true)) && matches!(worker.ask(&job)?, Ok(true)) {
            self.habits().with_history.insert(self.name().to_owned());
        }
        Ok(())
    }

    pub fn has_history(&self) -> bool {
        self.habits().with_history.contains(self.name())
    }

    fn habits(&self) -> std::sync::MutexGuard<'_, Habits> {
        self.habits.lock().expect("nothing panics while holding this lock")
    }

    /// Of this contender, or of one of that name with which it shares processes.
    fn variant_of(&self, name: &str) -> String {
        self.variant.filter(|_| name == self.name()).unwrap_or(name).to_owned()
    }

    fn entry(&self, name: &str, test: &Test, placement: Placement) -> Entry {
        let habits = self.habits();
        let recipe = test.recipe.as_ref().map(|recipe| recipe.in_round(placement.round));
        Entry {
            variant: self.variant_of(name),
            inputs: recipe.map_or_else(|| test.into(), Inputs::Generated),
            pace: habits
                .paces
                .get(&(name.to_owned(), test.about.digest.clone()))
                .copied()
                .expect("it was checked"),
            has_history: habits.with_history.contains(name),
        }
    }

    fn timing_worker(&self, placement: Placement) -> Worker<'_> {
        self.worker(placement, HANG_LIMITS * self.workers.call_limit)
    }

    /// The problem's oracle, for cases up to `max_n`.
    pub fn oracle(problem: &AnyProblem, max_n: usize, workers: &WorkerConfig) -> Self {
        let info = ContenderInfo { name: "the oracle".to_owned(), layouts: 1, ..ContenderInfo::default() };
        let any = Self::new(problem, &problem.variants[0], workers).into_witness();
        Self { info, variant: None, sizes: 0..=max_n, ..any }
    }

    /// For a job that is about the problem, and no variant.
    pub fn into_oracle(self) -> Self {
        Self { variant: None, ..self }
    }

    /// The variant of this name in another build, which takes sizes up to `max_n`.
    pub fn on_side(&self, (side, is_older): (&str, bool), workers: &WorkerConfig, max_n: usize) -> Self {
        let info = ContenderInfo {
            name: format!("{}@{side}", self.info.name),
            counterpart: Some(Counterpart {
                variant: self.info.name.clone(),
                is_older,
                source_differs: false,
            }),
            parent: None,
            levels: Vec::new(),
            part_of: None,
            layouts: workers.layouts.len(),
            ..self.info.clone()
        };
        Self { info, sizes: *self.sizes.start()..=max_n, workers: workers.clone(), ..self.clone() }
    }

    /// Under a memory limit too.
    pub fn into_witness(self) -> Self {
        Self { memory: Some(WITNESS_MEMORY), may_hang: false, ..self }
    }

    pub fn run_suite(&self) -> Result<Result<Passed, Failure>> {
        Ok(self.worker(Placement::default(), SUITE_LIMIT).ask(&Suite)?.flatten())
    }

    pub fn worker(&self, placement: Placement, wall: Duration) -> Worker<'_> {
        Worker {
            executable: &self.workers.layouts[placement.layout],
            surroundings: self.workers.surroundings.as_ref(),
            problem: self.problem,
            variant: self.variant,
            widest_path: self.widest_path,
            padding_bytes: placement.padding_bytes,
            has_fresh_pages: !self.is_of_a_bench,
            limits: Limits { memory: self.memory, ..Limits::wall_only(wall) },
        }
    }

    fn answer_within(&self, test: &Test, placement: Placement, limit: Duration) -> Result<Attempt> {
        let wall = if self.is_of_a_bench { HANG_LIMITS * limit } else { limit };
        let (launch, pending) = self.worker(placement, wall).prepare(&Answers(test.into()))?;
        let finished = launch.run()?;
        let outcome = match pending.reply(&finished)? {
            Ok(Ok(checked)) if checked.sample.time > limit.into() => {
                Outcome::Skipped(SkipReason::SlowerThan(limit.into()))
            }
            Ok(Ok(Checked { sample, pace })) => {
                self.habits().paces.insert((self.name().to_owned(), test.about.digest.clone()), pace);
                Outcome::Done(sample)
            }
            Err(failure) if self.is_of_a_bench && pending.answers().path().exists() => {
                Outcome::Failed(agreement::unchecked("the first variant", &failure))
            }
            Ok(Err(failure)) | Err(failure) => Outcome::Failed(failure),
        };
        Ok(Attempt {
            outcome,
            output: Some(pending.answers()),
            last_words: finished.last_words(),
            took: None,
        })
    }

    /// A time-out is a fault only if the variant is quick on an input that is hardly smaller.
    fn slow_or_hung(&self, test: &Test) -> Result<Outcome> {
        let limit = self.workers.call_limit;
        let slow = Outcome::Skipped(SkipReason::SlowerThan(limit.into()));
        let Some(recipe) = test.recipe.as_ref().filter(|_| self.may_hang) else { return Ok(slow) };
        let mut last_call = Nanos::default();
        let run = |n: usize, allowed: Duration| {
            let inputs = Inputs::Generated(Recipe { sizes: vec![n; recipe.sizes.len()], ..recipe.clone() });
            let variant = self.variant.unwrap_or_default().to_owned();
            let once = Entry { variant, inputs, pace: Pace::cold(limit), has_history: false };
            let job = Time { entries: vec![once], run_time: Duration::ZERO, takes_turns: false };
            let start = Instant::now();
            let sample = self.worker(Placement::default(), allowed).ask(&job)?.ok();
            Ok(sample.map(|samples| last_call = samples[0].time).map(|()| start.elapsed()))
        };
        let patience = PATIENT_LIMITS * limit;
        let cliff = find_cliff((*self.sizes.start(), recipe.sizes[0]), (limit, patience), run)?;
        Ok(cliff.map_or(slow, |Cliff { answered, hung }| {
            let [answered, hung] = [answered, hung].map(|n| grouped(n as u64));
            let detail = format!(
                "it hangs: it takes {last_call} at n = {answered}, and gives no answer in {} at n = {hung}",
                Nanos::from(patience)
            );
            Outcome::Failed(Failure::new(Verdict::TimeLimit, detail))
        }))
    }
}

impl Contender for VariantContender {
    fn info(&self) -> &ContenderInfo {
        &self.info
    }

    fn answer(&self, test: &Test, placement: Placement) -> Result<Attempt> {
        if test.largest_n > Some(*self.sizes.end()) {
            return Ok(Outcome::Skipped(SkipReason::MaxN(*self.sizes.end())).into());
        }
        let mut attempt = self.answer_within(test, placement, self.workers.call_limit)?;
        if let Outcome::Done(sample) = &mut attempt.outcome
            && self.has_history()
            && let Outcome::Done(long_run) = self.time(test, placement)?.outcome
        {
            sample.time = long_run.time;
        }
        Ok(match &attempt.outcome {
            Outcome::Failed(failure) if failure.verdict == Verdict::TimeLimit => {
                self.slow_or_hung(test)?.into()
            }
            _ => attempt,
        })
    }

    fn time(&self, test: &Test, placement: Placement) -> Result<Attempt> {
        let entries = vec![self.entry(self.name(), test, placement)];
        let reply =
            self.timing_worker(placement).ask(&Time { entries, run_time: RUN_TIME, takes_turns: false })?;
        let outcome = match (reply, &test.recipe) {
            (Ok(mut samples), _) => Outcome::Done(samples.remove(0)),
            (Err(failure), None) => Outcome::Failed(failure),
            (Err(failure), Some(recipe)) => {
                let seed = recipe.in_round(placement.round).seed;
                Outcome::Failed(failure.and(format_args!("that is with --seed {seed}, or one soon after")))
            }
        };
        Ok(outcome.into())
    }

    fn time_together(&self, cells: &[(&str, &Test)], placement: Placement) -> Result<Option<Vec<Sample>>> {
        if !self.shares_processes {
            return Ok(None);
        }
        let entries = cells.iter().map(|(name, test)| self.entry(name, test, placement)).collect_vec();
        Ok(self.timing_worker(placement).ask(&Time { entries, run_time: RUN_TIME, takes_turns: false })?.ok())
    }

    fn has_a_time_limit(&self) -> bool {
        false
    }

    fn in_turns<'a>(
        &'a self,
        test: &'a Test,
        placement: Placement,
        time: Duration,
    ) -> Result<Option<InTurns<'a>>> {
        let entry = self.entry(self.name(), test, placement);
        let length = time * entry.length(RUN_TIME_IN_TURNS) as u32;
        let job = Time { entries: vec![entry], run_time: RUN_TIME_IN_TURNS, takes_turns: true };
        let (launch, pending) = self.timing_worker(placement).prepare(&job)?;
        let read = Box::new(move |finished| {
            let reply = pending.reply(&finished)?;
            Ok(reply.map_or_else(Outcome::Failed, |mut samples| Outcome::Done(samples.remove(0))).into())
        });
        Ok(Some(InTurns { entrant: Entrant { launch, start: Start::WhenReady, length }, read }))
    }

    fn count(&self, tests: &[TimedTest<'_>], events: Events) -> Result<Vec<Counts>> {
        self.count_each(&[(self.name(), tests)], events)?.remove(0)
    }

    fn count_together(&self, all: &[(&str, &[TimedTest<'_>])], events: Events) -> Vec<Option<Vec<Counts>>> {
        if !self.shares_processes {
            return Vec::new();
        }
        self.count_each(all, events).unwrap_or_default().into_iter().map(Result::ok).collect_vec()
    }

    fn is_independent(&self) -> bool {
        !self.info.is_auto && self.info.counterpart.is_none() && self.widest_path == VectorPath::current()
    }
}
