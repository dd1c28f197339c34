//! Finds the input that costs a variant or a program most.

mod comparison;
mod ladder;
pub mod search;

pub use search::{Found, Gain, Plan};

use super::outputs::Outputs;
use super::{NOTHING_PRINTED, Subject};
use crate::search::out_file::OutFile;
use anyhow::{Context, Result, bail, ensure};
use constlab_measure::engine::input_source::Draft;
use constlab_measure::engine::{Contender, Outcome, Placement, Test};
use constlab_measure::os::callgrind::{self, HOW_TO_INSTALL};
use constlab_measure::os::console::{tell, warn};
use constlab_measure::os::files::have_same_content;
use constlab_measure::record::units::{Bytes, Nanos, events, times};
use constlab_measure::record::{Failure, Verdict};
use search::{Cost, NO_COST};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);
/// The same few inputs are measured again and again, and need their files and answers only once.
const INPUTS_KEPT: usize = 16;
/// A program that prints nothing on this many different inputs is not hunted further.
const MOST_SILENT_INPUTS: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Objective {
    Time,
    Instructions,
    Memory,
}

impl Objective {
    pub fn show(self, cost: f64) -> String {
        match self {
            Self::Time => Nanos(cost).to_string(),
            Self::Instructions => format!("{} instructions", events(cost as u64)),
            Self::Memory => Bytes(cost as u64).to_string(),
        }
    }
}

pub struct Request {
    pub objective: Objective,
    pub plan: Plan,
    /// Always holds the best input so far.
    pub out: PathBuf,
}

/// What the command line adds to a `Subject`.
pub struct Options {
    /// With this, an input's cost is the subject's divided by this one's.
    pub spared: Option<Box<dyn Contender>>,
    /// Where to start, if not from every generator.
    pub chosen: Option<Vec<Test>>,
    /// A variant's memory is its heap, which is exact.
    pub is_variant: bool,
}

pub enum Hunted {
    /// `recipe` makes the input again.
    Found {
        found: Found,
        input: PathBuf,
        recipe: Option<String>,
    },
    DidNotCompile(Failure),
    /// The failing input is in `input`, and the costliest before it, if any, in `best`.
    Failed {
        failure: Failure,
        input: PathBuf,
        recipe: Option<String>,
        best: Option<PathBuf>,
    },
}

pub fn hunt(subject: Subject<'_>, mut options: Options, request: &Request) -> Result<Hunted> {
    let can_count = || callgrind::version().is_some();
    ensure!(
        request.objective != Objective::Instructions || can_count(),
        "counting instructions needs Valgrind; {HOW_TO_INSTALL}"
    );
    let mut contenders = std::iter::once(&subject.contender).chain(&options.spared);
    if let Some(failure) = contenders.find_map(|contender| contender.info().failure.clone()) {
        return Ok(Hunted::DidNotCompile(failure));
    }
    let (source, out, plan) = (subject.source, OutFile::new(&request.out, subject.given)?, &request.plan);
    if subject.judge.references.is_empty() && options.spared.is_none() {
        warn("with no --reference, answers are not checked");
    }
    tell(format_args!("hunting; the best input so far is always in {}", request.out.display()));
    let is_steered = options.chosen.is_some();
    let starts = match options.chosen.take() {
        Some(tests) => {
            tests.into_iter().filter(|test| test.is_timed).map(|test| source.draft_of(test)).collect()
        }
        None => source.starts(plan.n, plan.seed),
    }?;
    let (started, recent) = (Instant::now(), Vec::new());
    let mut runner = Runner {
        subject,
        options,
        request,
        out,
        recent,
        best: None,
        outputs: Outputs::default(),
        runs: 0,
        gain: 1.0,
        started,
        last_told: started,
    };
    match search::search(source, starts, is_steered, &mut runner, plan)
        .map_err(|error| error.downcast::<Failure>())
    {
        Ok(found) => {
            let Some(best) = &runner.best else { return runner.subject.nothing_ran() };
            runner.outputs.check(&runner.subject.judge)?;
            let recipe = runner.recipe(&found.origin);
            Ok(Hunted::Found { found, input: runner.out.confirm(&best.input)?, recipe })
        }
        Err(Ok(failure)) => runner.save_failure(failure),
        Err(Err(error)) => Err(error),
    }
}

/// Measures the contender through the engine's judge, so that every run is checked.
struct Runner<'a> {
    subject: Subject<'a>,
    options: Options,
    request: &'a Request,
    out: OutFile,
    /// The latest first.
    recent: Vec<(Draft, Test)>,
    best: Option<Test>,
    outputs: Outputs,
    runs: usize,
    gain: f64,
    started: Instant,
    last_told: Instant,
}

impl Runner<'_> {
    /// None if a validator refuses it.
    fn test(&mut self, draft: &Draft) -> Result<Option<Test>> {
        let test = match self.recent.iter().position(|(known, _)| known.is(draft)) {
            Some(index) => Some(self.recent.remove(index).1),
            None => self.subject.test_of(draft)?,
        };
        let Some(mut test) = test else { return Ok(None) };
        self.subject.judge.ask_references(&mut test)?;
        self.recent.insert(0, (draft.clone(), test.clone()));
        self.recent.truncate(INPUTS_KEPT);
        Ok(Some(test))
    }

    fn recipe(&self, origin: &str) -> Option<String> {
        self.subject.source.recipes().filter(|recipes| recipes.is_recipe(origin)).map(|_| origin.to_owned())
    }

    /// The failing input, which is the latest, takes the place of the best one.
    fn save_failure(mut self, failure: Failure) -> Result<Hunted> {
        let (draft, failing) = self.recent.swap_remove(0);
        let (failure, recipe) = (failure.on(&draft.origin), self.recipe(&draft.origin));
        let failure = self
            .subject
            .judge
            .retry(&*self.subject.contender, &failing, Placement::default(), failure.clone())
            .unwrap_or(failure);
        let mut aside = None;
        if let Some(best) = self.best.filter(|_| self.out.path().is_file())
            && !have_same_content(best.input.path(), failing.input.path())?
        {
            let path = aside.insert(self.out.path().with_added_extension("best"));
            OutFile::new(path, self.subject.given)?.save(&best.input)?;
        }
        self.out.save(&failing.input).with_context(|| failure.to_string())?;
        Ok(Hunted::Failed { failure, input: self.out.path().to_owned(), recipe, best: aside })
    }
}

impl Cost for Runner<'_> {
    /// A process's resident size varies a little from run to run; a variant's heap does not.
    fn is_exact(&self) -> bool {
        self.request.objective == Objective::Instructions
            || self.request.objective == Objective::Memory && self.options.is_variant
    }

    fn measure(&mut self, draft: &Draft, placement: Placement) -> Result<f64> {
        let Some(mut test) = self.test(draft)? else { return Ok(NO_COST) };
        self.runs += 1;
        if self.last_told.elapsed() > PROGRESS_INTERVAL {
            self.last_told = Instant::now();
            let (seconds, gain) = (self.started.elapsed().as_secs(), times(self.gain));
            tell(format_args!(
                "{seconds:4} s: {} runs; the best so far seems {gain} the best start",
                self.runs
            ));
        }
        let mut cost_of = |contender: &dyn Contender, test: &mut Test| {
            let attempt = contender.answer(test, placement)?;
            let sample = match self.subject.judge.assess(test, &attempt)? {
                Outcome::Done(sample) => sample,
                Outcome::Skipped(reason) => bail!(Failure::new(Verdict::TimeLimit, reason.to_string())),
                Outcome::Failed(failure) => bail!(failure),
            };
            self.outputs.note(test, &attempt)?;
            let may_yet_print = self.outputs.different_inputs() < MOST_SILENT_INPUTS;
            ensure!(self.subject.judge.has_seen_output || may_yet_print, NOTHING_PRINTED);
            // With no reference, the two must still agree.
            if let (None, Some(output)) = (&test.answer, attempt.output) {
                test.set_answer(output, contender.name());
            }
            Ok(match self.request.objective {
                // Unlike the wall time, CPU time leaves out the turns of other work.
                Objective::Time => sample.cpu.unwrap_or(sample.time).0.max(1.0),
                Objective::Memory => sample.peak.map_or(1, |peak| peak.0.max(1)) as f64,
                Objective::Instructions => {
                    contender.count(&[(&*test, sample.time.duration())], callgrind::Events::Instructions)?[0]
                        .instructions as f64
                }
            })
        };
        let Some(spared) = &self.options.spared else { return cost_of(&*self.subject.contender, &mut test) };
        match cost_of(&**spared, &mut test).map_err(anyhow::Error::downcast::<Failure>) {
            Ok(divisor) => {
                self.recent[0].1 = test.clone();
                Ok(cost_of(&*self.subject.contender, &mut test)? / divisor)
            }
            // An input that both are too slow for tells them apart no better than one that both pass.
            Err(Ok(failure)) if matches!(failure.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) => {
                Ok(NO_COST)
            }
            Err(Ok(failure)) => {
                let failure = failure.and(format!("this is {}, the one to be spared", spared.name()));
                self.subject.contender = self.options.spared.take().expect("it has just run");
                bail!(failure)
            }
            Err(Err(error)) => Err(error),
        }
    }

    fn keep_best(&mut self, draft: &Draft, gain: f64) -> Result<()> {
        let Some(test) = self.test(draft)? else { return Ok(()) };
        self.gain = gain;
        self.out.save(&self.best.insert(test).input)
    }
}
