//! Looks for an input on which a program is wrong, small ones first.

use super::Subject;
use super::full_size::FullSize;
use super::outputs::Outputs;
use crate::search::out_file::OutFile;
use anyhow::{Result, anyhow, bail};
use constlab_measure::engine::input_source::{Draft, Draw};
use constlab_measure::engine::judge::ReferenceFailed;
use constlab_measure::engine::{Outcome, Placement, Test};
use constlab_measure::os::console::{tell, warn};
use constlab_measure::os::process::interrupt::Interrupted;
use constlab_measure::os::scratch::Stored;
use constlab_measure::record::text::counted;
use constlab_measure::record::units::{Bytes, Nanos};
use constlab_measure::record::{Failure, Verdict};
use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Making a failing input smaller may take this long, on top of the search.
const SHRINK_TIME: Duration = Duration::from_secs(6);
/// A generator that repeats itself this often in a row has run out of inputs, or ignores its seed.
const MOST_REPEATS: usize = 20;
/// Inputs stop growing once the reference takes this long on one.
const SLOW_REFERENCE: Duration = Duration::from_secs(1);
/// Before this growth inputs are tiny, and a reference that is slow on them is at fault.
const LEAST_GROWTH_TO_SPARE: usize = 16;
/// Small inputs come first for this part of the time, and again when the large ones are done.
const SMALL_SHARE: f64 = 0.1;

pub struct Request {
    pub out: PathBuf,
    pub time: Duration,
    pub seed: u64,
}

pub enum Stressed {
    Passed { inputs: usize, slowest: Option<(String, Nanos)>, is_own_reference: bool },
    DidNotCompile(Failure),
    Failed(Box<Counterexample>),
}

pub struct Counterexample {
    pub test: Test,
    pub output: Option<Stored>,
    pub failure: Failure,
    /// It needs several cases to fail, each of which passes alone.
    pub needs_several_cases: bool,
    /// Where the input is, or why it could not be saved.
    pub saved: Result<PathBuf>,
    pub is_interrupted: bool,
}

struct Search<'a> {
    subject: Subject<'a>,
    out: OutFile,
    inputs: usize,
    outputs: Outputs,
    slowest: Option<(String, Nanos)>,
    found: Option<(Draft, Counterexample)>,
}

pub fn stress(subject: Subject<'_>, request: &Request) -> Result<Stressed> {
    let out = OutFile::new(&request.out, subject.given)?;
    if let Some(failure) = &subject.contender.info().failure {
        return Ok(Stressed::DidNotCompile(failure.clone()));
    }
    let is_own_reference = subject.judge.is_one_program_with(&[&*subject.contender]);

    tell(format_args!("searching for up to {:?}, small cases first", request.time));
    let mut search =
        Search { subject, out, inputs: 0, outputs: Outputs::default(), slowest: None, found: None };
    let ended = search.search(request).and_then(|()| search.shrink()).and_then(|()| search.examine());
    let Some((_, mut found)) = search.found else {
        ended?;
        if search.inputs == 0 {
            return search.subject.nothing_ran();
        }
        search.outputs.check(&search.subject.judge)?;
        return Ok(Stressed::Passed { inputs: search.inputs, slowest: search.slowest, is_own_reference });
    };
    found.saved = found.saved.and_then(|_| search.out.confirm(&found.test.input));
    // Whatever went wrong afterwards, the finding stands.
    match ended {
        Err(error) if error.is::<Interrupted>() => found.is_interrupted = true,
        Err(error) => warn(format_args!("the search for a smaller input ended early: {error:#}")),
        Ok(()) => {}
    }
    Ok(Stressed::Failed(Box::new(found)))
}

impl Search<'_> {
    /// What is wrong on this input, if anything.
    fn attempt(&mut self, mut test: Test) -> Result<Option<Counterexample>> {
        self.subject.judge.ask_references(&mut test).map_err(|error| {
            match error.is::<ReferenceFailed>() {
                true => self.with_input_saved(error, &test),
                false => error,
            }
        })?;
        let attempt = self.subject.contender.answer(&test, Placement::default())?;
        self.inputs += 1;
        self.outputs.note(&test, &attempt)?;
        let outcome = self.subject.judge.assess(&test, &attempt)?;
        if let (Outcome::Done(_), None, Some(output)) = (&outcome, &test.answer, &attempt.output)
            && self.found.is_none()
            && !self.subject.judge.passes_alone(&test, output)?
        {
            bail!("the checker goes by the right answer, and nothing says what that is; give --reference");
        }
        match outcome {
            Outcome::Failed(failure) if failure.verdict == Verdict::CheckerFailed => {
                Err(self.with_input_saved(anyhow!("{}", failure.detail), &test))
            }
            Outcome::Failed(failure) => {
                let (output, saved) = (attempt.output, Ok(PathBuf::new()));
                Ok(Some(Counterexample {
                    test,
                    output,
                    failure,
                    needs_several_cases: false,
                    saved,
                    is_interrupted: false,
                }))
            }
            Outcome::Done(sample) if self.slowest.as_ref().is_none_or(|slowest| sample.time > slowest.1) => {
                self.slowest = Some((test.about.name, sample.time));
                Ok(None)
            }
            _ => Ok(None),
        }
    }

    /// For a fault of the reference or the checker. It never takes a finding's place.
    fn with_input_saved(&mut self, error: anyhow::Error, test: &Test) -> anyhow::Error {
        match self.found.is_none() && self.out.save(&test.input).is_ok() {
            true => anyhow!("{error:#}. The input is saved as {}.", self.out.path().display()),
            false => error,
        }
    }

    /// Gets the reference's answer, if there is one in time. Any other fault is left for `attempt`.
    fn is_slow_to_answer(&self, test: &mut Test) -> bool {
        let start = Instant::now();
        match self.subject.judge.ask_references(test) {
            Ok(()) => start.elapsed() > SLOW_REFERENCE,
            Err(error) => error.downcast_ref().is_some_and(|failed: &ReferenceFailed| {
                matches!(failed.failure.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
            }),
        }
    }

    fn keep(&mut self, draft: Draft, mut found: Counterexample) {
        found.saved = self.out.save(&found.test.input).map(|()| self.out.path().to_owned());
        self.found = Some((draft, found));
    }

    /// Where inputs cannot be shrunk, this goes on for a while after a failure, and keeps the shortest.
    fn search(&mut self, request: &Request) -> Result<()> {
        let (mut deadline, mut seen, mut repeats, mut growth) =
            (Instant::now() + request.time, HashSet::new(), 0, 0);
        let (start, mut may_grow) = (Instant::now(), true);
        let mut large = self.subject.source.recipes().map(FullSize::new);
        for step in 0.. {
            if let Some(large) = large.as_mut().filter(|_| may_grow) {
                let is_due = |large: &FullSize<'_>| {
                    let small = start.elapsed() - large.spent;
                    large.left() > 0
                        && small >= request.time.mul_f64(SMALL_SHARE)
                        && Instant::now() < deadline
                };
                while is_due(large) && self.found.is_none() {
                    self.try_large(large, request.seed)?;
                }
            }
            let is_done = self.found.is_some() && large.is_some();
            if is_done || Instant::now() > deadline || self.subject.source.is_exhausted() {
                break;
            }
            let draft = self.subject.source.draw(Draw { seed: request.seed, step, growth })?;
            growth += usize::from(self.found.is_none() && may_grow);
            let Some(mut test) = self.subject.test_of(&draft)? else { continue };
            repeats = if seen.insert(test.about.digest.clone()) { 0 } else { repeats + 1 };
            if repeats == MOST_REPEATS && seen.len() == 1 {
                warn("the generator keeps printing the same input. Does it get {seed}, and use it?");
                break;
            } else if repeats == MOST_REPEATS && self.found.is_none() {
                warn(format_args!(
                    "the generator keeps repeating itself, after {}",
                    counted(seen.len(), "different input")
                ));
            }
            if repeats > 0
                || self
                    .found
                    .as_ref()
                    .is_some_and(|(_, found)| found.test.input.bytes() <= test.input.bytes())
            {
                continue;
            }
            if large.is_some() && growth > LEAST_GROWTH_TO_SPARE && self.is_slow_to_answer(&mut test) {
                if may_grow {
                    warn(format_args!(
                        "the reference is slow on an input of {}, so later ones are smaller",
                        Bytes(test.input.bytes())
                    ));
                }
                (growth, may_grow) = (growth * 2 / 3, false);
                if test.answer.is_none() {
                    continue;
                }
            }
            if let Some(found) = self.attempt(test)? {
                let can_shrink = self.subject.source.smaller(&draft).is_some();
                self.keep(draft, found);
                if can_shrink {
                    break;
                }
                deadline = deadline.min(Instant::now() + SHRINK_TIME / 2);
            }
        }
        if let Some(left @ 1..) = large.filter(|_| may_grow && self.found.is_none()).map(|large| large.left())
        {
            warn(format_args!("there was no time for {}; give more --seconds", counted(left, "large input")));
        }
        Ok(())
    }

    fn try_large(&mut self, large: &mut FullSize<'_>, seed: u64) -> Result<()> {
        let start = Instant::now();
        if let Some(draft) = large.next(seed)
            && let Some(mut test) = self.subject.test_of(&draft)?
        {
            let is_slow = self.is_slow_to_answer(&mut test);
            if is_slow {
                warn(format_args!("the reference is slow on {}, so later inputs are smaller", draft.origin));
                large.halve();
            }
            if (!is_slow || test.answer.is_some())
                && let Some(found) = self.attempt(test)?
            {
                self.keep(draft, found);
            }
        }
        large.spent += start.elapsed();
        Ok(())
    }

    fn shrink(&mut self) -> Result<()> {
        let (source, deadline) = (self.subject.source, Instant::now() + SHRINK_TIME);
        let Some((mut current, verdict)) =
            self.found.as_ref().map(|(draft, found)| (draft.clone(), found.failure.verdict))
        else {
            return Ok(());
        };
        if source.smaller(&current).is_some() {
            let on =
                if current.origin.is_empty() { String::new() } else { format!(" on {}", current.origin) };
            tell(format_args!("found a failure ({verdict}){on}; shrinking it"));
        }
        'smaller: loop {
            let parent = current.clone();
            for candidate in source.smaller(&parent).into_iter().flatten() {
                if Instant::now() > deadline {
                    tell("out of time for shrinking; a smaller input may exist");
                    return Ok(());
                }
                let Some(test) = self.subject.test_of(&candidate)? else { continue };
                if let Some(found) = self.attempt(test)?.filter(|found| found.failure.verdict == verdict) {
                    current = candidate.clone();
                    self.keep(candidate, found);
                    continue 'smaller;
                }
            }
            return Ok(());
        }
    }

    /// Whether the failure happens every time, and whether it takes several cases.
    fn examine(&mut self) -> Result<()> {
        const MOST_CASES: usize = 20;
        let Some((draft, found)) = &mut self.found else { return Ok(()) };
        let cases = self.subject.source.cases_alone(draft);
        if !found.test.about.name.is_empty() {
            found.failure = found.failure.clone().on(&found.test.about.name);
        }
        found.failure = self.subject.judge.retry(
            &*self.subject.contender,
            &found.test,
            Placement::default(),
            found.failure.clone(),
        )?;
        let mut needs_several =
            (1..=MOST_CASES).contains(&cases.len()) && found.failure.verdict != Verdict::TimeLimit;
        for case in &cases {
            let alone = if needs_several { self.subject.test_of(case)? } else { None };
            needs_several =
                alone.map(|test| self.attempt(test)).transpose()?.is_some_and(|found| found.is_none());
        }
        self.found.iter_mut().for_each(|(_, found)| found.needs_several_cases = needs_several);
        Ok(())
    }
}
