//! Finds the input that costs a variant or a program most.

mod search;
#[cfg(test)]
mod tests;

pub use search::{Catch, Gain, Plan};

use super::Subject;
use crate::engine::{Draft, Outcome, Placement, Test};
use crate::os::callgrind::{self, HOW_TO_INSTALL};
use crate::os::console::{tell, warn};
use crate::os::files::have_same_content;
use crate::record::units::{Bytes, Nanos, events, times};
use crate::record::{Failure, Verdict};
use crate::search::out_file::OutFile;
use anyhow::{Context, Result, bail, ensure};
use search::Meter;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);
/// The same few inputs are measured again and again, and need their files and answers only once.
const INPUTS_KEPT: usize = 16;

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

pub enum Hunted {
    /// With where the costliest input is.
    Caught(Catch, PathBuf),
    DidNotCompile(Failure),
    /// The failing input is in `input`, and the costliest before it, if any, in `best`.
    Failed {
        failure: Failure,
        input: PathBuf,
        best: Option<PathBuf>,
    },
}

/// A variant's memory is its heap, which is exact.
pub fn hunt(subject: Subject<'_>, request: &Request, is_variant: bool) -> Result<Hunted> {
    let can_count = || callgrind::version().is_some();
    ensure!(
        request.objective != Objective::Instructions || can_count(),
        "counting instructions needs Valgrind; {HOW_TO_INSTALL}"
    );
    if let Some(failure) = &subject.contender.info().failure {
        return Ok(Hunted::DidNotCompile(failure.clone()));
    }
    let (source, out) = (subject.source, OutFile::new(&request.out, subject.given)?);
    if subject.judge.references.is_empty() {
        warn("with no --reference, answers are not checked");
    }
    tell(format_args!("hunting; the best input so far is always in {}", request.out.display()));
    let (started, recent) = (Instant::now(), Vec::new());
    let mut target = Target {
        subject,
        is_variant,
        request,
        out,
        recent,
        best: None,
        runs: 0,
        gain: 1.0,
        started,
        last_told: started,
    };
    match search::search(source, &mut target, &request.plan).map_err(|error| error.downcast::<Failure>()) {
        Ok(catch) => {
            let best = target.best.context("a hunt ends with an input")?;
            Ok(Hunted::Caught(catch, target.out.confirm(&best.input)?))
        }
        Err(Ok(failure)) => target.save_failure(failure),
        Err(Err(error)) => Err(error),
    }
}

/// Measures the contender through the engine's judge, so that every run is checked.
struct Target<'a> {
    subject: Subject<'a>,
    is_variant: bool,
    request: &'a Request,
    out: OutFile,
    /// The latest first.
    recent: Vec<(Draft, Test)>,
    best: Option<Test>,
    runs: usize,
    gain: f64,
    started: Instant,
    last_told: Instant,
}

impl Target<'_> {
    fn test(&mut self, draft: &Draft) -> Result<Test> {
        let mut test = match self.recent.iter().position(|(known, _)| known.is(draft)) {
            Some(index) => self.recent.remove(index).1,
            None => self.subject.test_of(draft)?,
        };
        self.subject.judge.ask_references(&mut test)?;
        self.recent.insert(0, (draft.clone(), test.clone()));
        self.recent.truncate(INPUTS_KEPT);
        Ok(test)
    }

    /// The failing input, which is the latest, takes the place of the best one.
    fn save_failure(mut self, failure: Failure) -> Result<Hunted> {
        let failing = self.recent.swap_remove(0).1;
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
        Ok(Hunted::Failed { failure, input: self.out.path().to_owned(), best: aside })
    }
}

impl Meter for Target<'_> {
    /// A process's resident size varies a little from run to run; a variant's heap does not.
    fn is_exact(&self) -> bool {
        self.request.objective == Objective::Instructions
            || self.request.objective == Objective::Memory && self.is_variant
    }

    fn cost(&mut self, draft: &Draft, placement: Placement) -> Result<f64> {
        let test = self.test(draft)?;
        let sample =
            match self.subject.judge.assess(&test, &self.subject.contender.answer(&test, placement)?)? {
                Outcome::Done(sample) => sample,
                Outcome::Skipped(reason) => bail!(Failure::new(Verdict::TimeLimit, reason.to_string())),
                Outcome::Failed(failure) => bail!(failure),
            };
        self.runs += 1;
        if self.last_told.elapsed() > PROGRESS_INTERVAL {
            self.last_told = Instant::now();
            let (seconds, gain) = (self.started.elapsed().as_secs(), times(self.gain));
            tell(format_args!(
                "{seconds:4} s: {} runs; the best so far seems {gain} the best generator",
                self.runs
            ));
        }
        Ok(match self.request.objective {
            Objective::Time => sample.time.0,
            Objective::Memory => sample.peak.map_or(1, |peak| peak.0.max(1)) as f64,
            Objective::Instructions => {
                self.subject.contender.count(&[&test], sample.time.duration())?[0].instructions as f64
            }
        })
    }

    fn crowned(&mut self, draft: &Draft, gain: f64) -> Result<()> {
        let test = self.test(draft)?;
        self.gain = gain;
        self.out.save(&self.best.insert(test).input)
    }
}
