//! Finds the right answer to an input, and holds outputs against it.

use super::{Attempt, Checker, Contender, Outcome, Placement, Ruling, Test};
use crate::os::files::{self, is_blank};
use crate::os::scratch::Stored;
use crate::record::text::listed_briefly;
use crate::record::{Failure, Verdict, fingerprint};
use anyhow::Result;
use std::cell::{Cell, RefCell};
use std::collections::HashSet;

pub const NOT_EVERY_TIME: &str = "it does not fail every time: another run passed";
/// It takes this many answers to tell who is wrong.
const FEWEST_VOTERS: usize = 3;
const RETRIES: usize = 2;

/// No reference gave an answer, and this one should have.
#[derive(Debug)]
pub struct ReferenceFailed {
    pub name: String,
    pub place: String,
    pub failure: Failure,
}

impl std::fmt::Display for ReferenceFailed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} itself failed with {}: {}", self.name, self.place, self.failure)
    }
}

impl std::error::Error for ReferenceFailed {}

pub struct Judge<'a> {
    checker: &'a dyn Checker,
    /// The first of these that takes an input is right.
    pub references: Vec<Box<dyn Contender + 'a>>,
    /// Failing that, contenders vote, and these are asked in turn while the vote is unclear.
    pub witnesses: Vec<Box<dyn Contender + 'a>>,
    /// If it stays unclear, the first of these names is trusted. With none, everyone is in doubt.
    pub most_trusted: Vec<String>,
    /// The digests of inputs and outputs that a checker program has passed.
    passed: HashSet<(String, String)>,
    /// False if every output and answer so far was blank, so that agreement proves nothing.
    pub has_seen_output: bool,
    /// A reference that has failed on one test with an answer is spared the others.
    is_second_opinion_off: Cell<bool>,
    /// Each test on which a reference disagrees with the given answer, and a sentence that says so.
    overruled: RefCell<Vec<(String, String)>>,
}

/// How the right answer to an input was found.
pub enum Basis {
    Known,
    /// Only one program, in however many forms, gave an output.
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
    /// Each has one vote, however many of its forms agree.
    sources: HashSet<String>,
    /// The checker refused it as an answer, or found an output that beats it.
    is_discredited: bool,
}

impl<'a> Judge<'a> {
    pub fn new(checker: &'a dyn Checker) -> Self {
        let (references, witnesses, most_trusted, is_second_opinion_off, overruled) = Default::default();
        Self {
            checker,
            references,
            witnesses,
            most_trusted,
            passed: HashSet::new(),
            has_seen_output: false,
            is_second_opinion_off,
            overruled,
        }
    }

    /// Whether the references and all of these are forms of one program, so that agreement proves nothing.
    pub fn is_one_program_with(&self, contenders: &[&dyn Contender]) -> bool {
        let Some(source) = self.references.first().and_then(|first| first.info().source.as_ref()) else {
            return false;
        };
        contenders.iter().all(|contender| contender.info().source.as_ref() == Some(source))
    }

    /// Gives the test its answer, if it has none and a reference takes it.
    pub fn ask_references(&self, test: &mut Test) -> Result<()> {
        if let Some(file) = test.answer_from.take().filter(|_| !self.is_second_opinion_off.get()) {
            self.hold_references_against(test, &file)?;
        }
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

    /// An answer that came with the test is believed, but not in silence.
    fn hold_references_against(&self, test: &Test, file: &str) -> Result<()> {
        let Some(answer) = &test.answer else { return Ok(()) };
        for reference in &self.references {
            let attempt = reference.answer(test, Placement::default())?;
            let difference = match (attempt.outcome, attempt.output) {
                (Outcome::Skipped(_), _) => continue,
                (Outcome::Done(_), Some(output)) => {
                    match self.checker_of(test).check(test.input.path(), output.path(), answer.path())? {
                        Ruling::Wrong(difference) | Ruling::AnswerAtFault(difference) => difference,
                        _ => break,
                    }
                }
                _ => {
                    self.is_second_opinion_off.set(true);
                    break;
                }
            };
            let (name, input) = (reference.name(), &test.about.name);
            let said =
                format!("{file} is believed, though {name} disagrees with it on {input} ({difference})");
            self.overruled.borrow_mut().push((input.clone(), said));
            break;
        }
        Ok(())
    }

    /// Says which was believed, where sources of answers disagreed.
    pub fn disagreements(&self) -> Option<String> {
        let overruled = self.overruled.borrow();
        let ((_, first), rest) = overruled.split_first()?;
        let others: Vec<_> = rest.iter().map(|(input, _)| input.clone()).collect();
        let more =
            if rest.is_empty() { String::new() } else { format!(" So too on {}.", listed_briefly(&others)) };
        Some(format!("Answers differ: {first}.{more}"))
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
        let (verdict, detail) = match self.rule(test, output, answer)? {
            Ruling::Right => return Ok(attempt.outcome.clone()),
            Ruling::Wrong(detail) => {
                match self.overruled.borrow().iter().find(|(input, _)| *input == test.about.name) {
                    Some((_, doubt)) => (Verdict::WrongAnswer, format!("{detail}; {doubt}")),
                    None => (Verdict::WrongAnswer, detail),
                }
            }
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
        let key = match self.checker_of(test).is_program() {
            false => None,
            true => Some((test.about.digest.clone(), files::digest(files::open(output.path())?)?)),
        };
        if key.as_ref().is_some_and(|key| self.passed.contains(key)) {
            return Ok(Ruling::Right);
        }
        let ruling = self.checker_of(test).check(test.input.path(), output.path(), answer.path())?;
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
            if let Outcome::Done(_) = self.assess(test, &contender.answer(test, placement)?)? {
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
            self.join(&mut camps, test, *contender, output)?;
        }
        let mut next = 0;
        while next < self.witnesses.len() && (votes(&camps) < FEWEST_VOTERS || leaders(&camps).len() > 1) {
            let witness = &self.witnesses[next];
            match witness.answer(test, Placement::default())? {
                Attempt { outcome: Outcome::Done(_), output: Some(output), .. } => {
                    self.join(&mut camps, test, &**witness, &output)?;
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
        let is_alone = camps.len() == 1 && chosen.sources.len() == 1;
        Ok(match leaders.len() {
            _ if is_alone && self.passes_alone(test, &chosen.answer)? => Basis::Known,
            _ if is_alone => Basis::Unchecked,
            2.. if trusted.is_none() => {
                Basis::Disputed(leaders.iter().flat_map(|camp| camp.voters.clone()).collect())
            }
            _ => Basis::Vote {
                by: chosen.voters[0].clone(),
                is_majority: 2 * chosen.sources.len() > votes(&camps),
            },
        })
    }

    /// An output is held against one of each camp, so agreeing programs cost one check each.
    fn join(&self, camps: &mut Vec<Camp>, test: &Test, voter: &dyn Contender, output: &Stored) -> Result<()> {
        let name = voter.name().to_owned();
        let source = voter.info().source.clone().unwrap_or(name.clone());
        let check = |output: &Stored, answer: &Stored| {
            self.checker_of(test).check_against_peer(test.input.path(), output.path(), answer.path())
        };
        let mut is_discredited = false;
        for camp in camps.iter_mut().filter(|camp| !camp.is_discredited) {
            match check(output, &camp.answer)? {
                Ruling::Right => {
                    camp.voters.push(name);
                    camp.sources.insert(source);
                    return Ok(());
                }
                Ruling::AnswerAtFault(_) => camp.is_discredited = true,
                _ => is_discredited |= matches!(check(&camp.answer, output)?, Ruling::AnswerAtFault(_)),
            }
        }
        is_discredited |= check(output, output)? != Ruling::Right;
        camps.push(Camp {
            answer: output.clone(),
            voters: vec![name],
            sources: [source].into(),
            is_discredited,
        });
        Ok(())
    }
}

fn votes(camps: &[Camp]) -> usize {
    camps.iter().map(|camp| camp.sources.len()).sum()
}

/// The largest of the camps that may be right.
fn leaders(camps: &[Camp]) -> Vec<&Camp> {
    let credible = || camps.iter().filter(|camp| !camp.is_discredited);
    let most = credible().map(|camp| camp.sources.len()).max();
    credible().filter(|camp| Some(camp.sources.len()) == most).collect()
}
