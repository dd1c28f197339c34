//! Finds the right answer to an input, and holds outputs against it.

mod references;
#[cfg(test)]
mod tests;
mod vote;

pub use references::{ReferenceFailed, Review, TypedReference};
pub(super) use vote::Basis;

use super::{Attempt, Checker, Contender, Outcome, Placement, Ruling, Test};
use crate::os::files::{self, is_blank};
use crate::os::scratch::Stored;
use crate::record::{Failure, Verdict, fingerprint};
use anyhow::Result;
use references::Reviews;
use std::cell::RefCell;
use std::collections::HashSet;

pub const NOT_EVERY_TIME: &str = "it does not fail every time: another run passed";
const RETRIES: usize = 2;

pub struct Judge<'a> {
    checker: &'a dyn Checker,
    /// The first of these that takes an input is right.
    pub references: Vec<Box<dyn Contender + 'a>>,
    /// Set if the one reference is a program that the user typed.
    pub typed_reference: Option<Box<dyn TypedReference + 'a>>,
    /// With no answer and no reference, contenders vote, and these are asked in turn while the vote is unclear.
    pub witnesses: Vec<Box<dyn Contender + 'a>>,
    /// If it stays unclear, the first of these names is trusted. With none, everyone is in doubt.
    pub most_trusted: Vec<String>,
    passed: HashSet<Pass>,
    /// False if every output and answer so far was blank, so that agreement proves nothing.
    pub has_seen_output: bool,
    reviews: RefCell<Reviews>,
}

/// An output that a checker program has accepted. Two tests may judge one input in different ways.
#[derive(PartialEq, Eq, Hash)]
struct Pass {
    test: String,
    input_digest: String,
    output_digest: String,
}

impl<'a> Judge<'a> {
    pub fn new(checker: &'a dyn Checker) -> Self {
        Self {
            checker,
            references: Vec::new(),
            typed_reference: None,
            witnesses: Vec::new(),
            most_trusted: Vec::new(),
            passed: HashSet::new(),
            has_seen_output: false,
            reviews: RefCell::default(),
        }
    }

    fn checker_of<'b>(&'b self, test: &'b Test) -> &'b dyn Checker {
        test.checker.as_deref().unwrap_or(self.checker)
    }

    /// Of the test's answer. None if there is none, or if other words could be right too.
    pub(super) fn fingerprint(&self, test: &Test) -> Result<Option<String>> {
        let answer = test.answer.as_ref().filter(|_| self.checker_of(test).is_exact());
        answer.map(|answer| Ok(fingerprint::of_words(files::open(answer.path())?)?)).transpose()
    }

    /// Whether the checker vouches for an output with no answer to go by.
    pub fn passes_alone(&self, test: &Test, output: &Stored) -> Result<bool> {
        self.checker_of(test).passes_alone(test.input.path(), output.path())
    }

    /// The attempt's outcome, with any output held against the test's answer.
    pub fn assess(&mut self, test: &Test, attempt: &Attempt) -> Result<Outcome> {
        let (Outcome::Done(_), Some(output)) = (&attempt.outcome, &attempt.output) else {
            return Ok(attempt.outcome.clone());
        };
        for file in std::iter::once(output).chain(&test.answer) {
            self.has_seen_output = self.has_seen_output || !is_blank(file.path())?;
        }
        // With no answer to go by, a checker program can still refuse an output by itself.
        let answer = test.answer.as_ref().unwrap_or(output);
        let failure = match self.rule(test, output, answer)? {
            Ruling::Right => return Ok(attempt.outcome.clone()),
            Ruling::Wrong(difference) => self.blame(test, difference),
            Ruling::AnswerAtFault(said) => {
                let detail =
                    format!("the checker itself failed, or finds fault with the expected answer: {said}");
                naming_the_answer(Failure::new(Verdict::CheckerFailed, detail), test)
            }
            Ruling::CheckerAtFault(said) => {
                Failure::new(Verdict::CheckerFailed, format!("the checker itself failed: {said}"))
            }
        };
        Ok(Outcome::Failed(failure.with_last_words(&attempt.last_words)))
    }

    /// For an output that the answer refutes. It is wrong, unless the answer cannot be trusted.
    fn blame(&self, test: &Test, difference: String) -> Failure {
        if let Some(fault) = self.fault_of_reference(test) {
            return Failure::new(
                Verdict::CheckerFailed,
                format!("{fault}. The outputs differ: {difference}"),
            );
        }
        let failure = naming_the_answer(Failure::new(Verdict::WrongAnswer, difference), test);
        match self.disagreement_on(test) {
            Some(disagreement) => failure.and(disagreement),
            None => failure,
        }
    }

    /// A checker program is asked once about each output, however often that is printed.
    fn rule(&mut self, test: &Test, output: &Stored, answer: &Stored) -> Result<Ruling> {
        if test.answer_passes && files::have_same_content(output.path(), answer.path())? {
            return Ok(Ruling::Right);
        }
        let checker = self.checker_of(test);
        let check = || checker.check(test.input.path(), output.path(), answer.path());
        if !checker.is_program() {
            return check();
        }
        let pass = Pass {
            test: test.about.name.clone(),
            input_digest: test.about.digest.clone(),
            output_digest: files::digest(files::open(output.path())?)?,
        };
        if self.passed.contains(&pass) {
            return Ok(Ruling::Right);
        }
        let ruling = check()?;
        if ruling == Ruling::Right {
            self.passed.insert(pass);
        }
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
            if let Outcome::Done(_) = self.assess(test, &contender.answer(test, placement)?)? {
                return Ok(failure.and(NOT_EVERY_TIME));
            }
        }
        Ok(failure)
    }
}

fn naming_the_answer(failure: Failure, test: &Test) -> Failure {
    match &test.answer_from {
        Some(source) => failure.and(format_args!("held against {source}")),
        None => failure,
    }
}
