//! Finds the right answer to an input, and holds outputs against it.

use crate::contender::{Attempt, Contender, Outcome, Placement};
use crate::model::{Failure, Verdict};
use crate::problem::{Checker, Ruling, Test};
use crate::sys::files::{self, is_blank};
use crate::sys::scratch::Stored;
use anyhow::Result;
use std::collections::HashSet;

pub const NOT_EVERY_TIME: &str = "it does not fail every time: on the same input, another run passed";
/// It takes this many answers to tell who is wrong.
const FEWEST_VOTERS: usize = 3;
const RETRIES: usize = 2;

/// No reference gave an answer, and this one should have.
#[derive(Debug, thiserror::Error)]
#[error("{name} itself failed with {place}: {failure}")]
pub struct ReferenceFailed {
    pub name: String,
    pub place: String,
    pub failure: Failure,
}

pub struct Jury<'a> {
    checker: &'a Checker,
    /// The first of these that takes an input is right.
    pub references: Vec<Box<dyn Contender + 'a>>,
    /// Failing that, contenders vote, and these are asked in turn while the vote is unclear.
    pub witnesses: Vec<Box<dyn Contender + 'a>>,
    /// If it stays unclear, the first of these names is trusted. With none, everyone is in doubt.
    pub most_trusted: Vec<String>,
    /// The digests of inputs and outputs that a checker program has passed.
    passed: HashSet<(String, String)>,
    has_seen_output: bool,
}

/// How the right answer to an input was found.
pub enum Basis {
    Known,
    /// Only one output was there to be had.
    Unchecked,
    /// The name of one who gave it, and whether most did.
    Vote {
        by: String,
        is_majority: bool,
    },
    /// The answer is one output among equals, and these are their authors.
    Disputed(Vec<String>),
}

/// Outputs that agree with the first of them.
struct Camp {
    answer: Stored,
    voters: Vec<String>,
    /// The checker refused it as an answer, or found an output that beats it.
    is_discredited: bool,
}

impl<'a> Jury<'a> {
    pub fn new(checker: &'a Checker) -> Self {
        let (references, witnesses, most_trusted) = Default::default();
        Self { checker, references, witnesses, most_trusted, passed: HashSet::new(), has_seen_output: false }
    }

    /// False if every output and answer so far was blank, so that agreement proves nothing.
    pub fn has_seen_output(&self) -> bool {
        self.has_seen_output
    }

    /// Gives the test its answer, if it has none and a reference takes it.
    pub fn ask_references(&self, test: &mut Test) -> Result<()> {
        let mut failed = None;
        for reference in &self.references {
            if test.answer.is_some() {
                break;
            }
            let attempt = reference.answer(test, Placement::default())?;
            match attempt.outcome {
                Outcome::Done(_) => test.answer = attempt.output,
                Outcome::Skipped(_) => {}
                Outcome::Failed(failure) => failed = failed.or(Some((reference.name().to_owned(), failure))),
            }
        }
        match failed.filter(|_| test.answer.is_none()) {
            Some((name, failure)) => {
                Err(ReferenceFailed { name, place: test.about.name.clone(), failure }.into())
            }
            None => Ok(()),
        }
    }

    /// The attempt's outcome, with any output held against the test's answer.
    pub fn judge(&mut self, test: &Test, attempt: &Attempt) -> Result<Outcome> {
        let (Outcome::Done(_), Some(output)) = (&attempt.outcome, &attempt.output) else {
            return Ok(attempt.outcome.clone());
        };
        for file in std::iter::once(output).chain(&test.answer) {
            self.has_seen_output = self.has_seen_output || !is_blank(file.path())?;
        }
        // With no answer to go by, a checker program can still refuse an output by itself.
        let answer = test.answer.as_ref().unwrap_or(output);
        let (verdict, detail) = match self.rule(test, output, answer)? {
            Ruling::Right => return Ok(attempt.outcome.clone()),
            Ruling::Wrong(detail) => (Verdict::WrongAnswer, detail),
            Ruling::AnswerAtFault(said) => (
                Verdict::CheckerFailed,
                format!("the checker itself failed, or finds fault with the expected answer: {said}"),
            ),
            Ruling::CheckerAtFault(detail) => {
                (Verdict::CheckerFailed, format!("the checker itself failed: {detail}"))
            }
        };
        Ok(Outcome::Failed(Failure::new(verdict, detail).with_last_words(&attempt.last_words)))
    }

    /// A checker program is asked once about each output, however often that is printed.
    fn rule(&mut self, test: &Test, output: &Stored, answer: &Stored) -> Result<Ruling> {
        if test.answer_passes && files::have_same_content(output.path(), answer.path())? {
            return Ok(Ruling::Right);
        }
        let key = match self.checker {
            Checker::Words(_) | Checker::Cases => None,
            _ => Some((test.about.digest.clone(), files::digest(files::open(output.path())?)?)),
        };
        if key.as_ref().is_some_and(|key| self.passed.contains(key)) {
            return Ok(Ruling::Right);
        }
        let ruling = test.checker.as_deref().unwrap_or(self.checker).check(
            test.input.path(),
            output.path(),
            answer.path(),
        )?;
        self.passed.extend(key.filter(|_| ruling == Ruling::Right));
        Ok(ruling)
    }

    /// Runs a failed test again, and adds it to the failure if it then passes.
    pub fn retry(
        &mut self,
        contender: &dyn Contender,
        test: &Test,
        placement: Placement,
        failure: Failure,
    ) -> Result<Failure> {
        // The others take long, or are not the contender's.
        let retries =
            if matches!(failure.verdict, Verdict::WrongAnswer | Verdict::RuntimeError) { RETRIES } else { 0 };
        for _ in 0..retries {
            if let Outcome::Done(_) = self.judge(test, &contender.answer(test, placement)?)? {
                return Ok(failure.and(NOT_EVERY_TIME));
            }
        }
        Ok(failure)
    }

    /// Gives a test that has no answer the one that most of these outputs agree on.
    pub(super) fn vote(&mut self, test: &mut Test, outputs: &[(&dyn Contender, &Stored)]) -> Result<Basis> {
        if test.answer.is_some() || outputs.is_empty() {
            return Ok(Basis::Known);
        }
        let mut camps = Vec::new();
        for (contender, output) in outputs.iter().filter(|(contender, _)| contender.is_independent()) {
            self.join(&mut camps, test, contender.name(), output)?;
        }
        let mut next = 0;
        while next < self.witnesses.len() && (votes(&camps) < FEWEST_VOTERS || leaders(&camps).len() > 1) {
            let witness = &self.witnesses[next];
            match witness.answer(test, Placement::default())? {
                Attempt { outcome: Outcome::Done(_), output: Some(output), .. } => {
                    self.join(&mut camps, test, witness.name(), &output)?;
                    next += 1;
                }
                // It would only waste the same time on the next input.
                _ => _ = self.witnesses.remove(next),
            }
        }
        let leaders = leaders(&camps);
        let trusted =
            self.most_trusted.iter().find_map(|name| leaders.iter().find(|camp| camp.voters.contains(name)));
        let Some(chosen) = trusted.or(leaders.first()) else {
            test.answer = camps.is_empty().then(|| outputs[0].1.clone());
            return Ok(if camps.is_empty() { Basis::Unchecked } else { Basis::Known });
        };
        test.answer = Some(chosen.answer.clone());
        Ok(match leaders.len() {
            _ if votes(&camps) == 1 && outputs.len() == 1 => Basis::Unchecked,
            2.. if trusted.is_none() => {
                Basis::Disputed(leaders.iter().flat_map(|camp| camp.voters.clone()).collect())
            }
            _ => Basis::Vote {
                by: chosen.voters[0].clone(),
                is_majority: 2 * chosen.voters.len() > votes(&camps),
            },
        })
    }

    /// An output is held against one of each camp, so agreeing programs cost one check each.
    fn join(&self, camps: &mut Vec<Camp>, test: &Test, name: &str, output: &Stored) -> Result<()> {
        let check = |output: &Stored, answer: &Stored| {
            self.checker.check(test.input.path(), output.path(), answer.path())
        };
        let mut is_discredited = false;
        for camp in camps.iter_mut().filter(|camp| !camp.is_discredited) {
            match check(output, &camp.answer)? {
                Ruling::Right => {
                    camp.voters.push(name.to_owned());
                    return Ok(());
                }
                Ruling::AnswerAtFault(_) => camp.is_discredited = true,
                _ => is_discredited |= matches!(check(&camp.answer, output)?, Ruling::AnswerAtFault(_)),
            }
        }
        is_discredited |= check(output, output)? != Ruling::Right;
        camps.push(Camp { answer: output.clone(), voters: vec![name.to_owned()], is_discredited });
        Ok(())
    }
}

fn votes(camps: &[Camp]) -> usize {
    camps.iter().map(|camp| camp.voters.len()).sum()
}

/// The largest of the camps that may be right.
fn leaders(camps: &[Camp]) -> Vec<&Camp> {
    let credible = || camps.iter().filter(|camp| !camp.is_discredited);
    let most = credible().map(|camp| camp.voters.len()).max();
    credible().filter(|camp| Some(camp.voters.len()) == most).collect()
}
