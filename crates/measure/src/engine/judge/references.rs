//! Answers from references, and what becomes of those that came with a test.

use super::Judge;
use crate::engine::{Contender, Outcome, Placement, Ruling, Test};
use crate::os::scratch::Stored;
use crate::record::text::listed_briefly;
use crate::record::{CollectVec, Failure};
use anyhow::Result;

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

/// A reference that the user wrote, and that may itself be wrong.
pub trait TypedReference {
    /// As it was typed.
    fn name(&self) -> &str;

    /// Overflow or other undefined behaviour that it has on this test, if any can be found.
    fn undefined_behaviour(&self, test: &Test) -> Option<String>;
}

/// What happens if a reference disagrees with the answer that came with a test. The user is told either way.
#[derive(Clone, Copy, PartialEq)]
pub enum Review {
    /// For a file that was only found, or an answer whose author the reference replaces.
    ReferenceWins,
    /// For a package's answer file, which is what its judge goes by.
    AnswerStands,
}

/// What came of holding the references against answers that came with their tests.
#[derive(Default)]
pub(super) struct Reviews {
    disagreements: Vec<Disagreement>,
    /// The reference's failure on the smallest such test. A slow reference is spared the larger ones.
    smallest_failed: Option<Unanswered>,
}

struct Disagreement {
    test: String,
    /// Where the answer that is used is from.
    winner: String,
    loser: String,
    difference: String,
}

struct Unanswered {
    input_bytes: u64,
    failed: ReferenceFailed,
}

impl Judge<'_> {
    /// Whether the references and all of these are forms of one program, so that agreement proves nothing.
    pub fn is_one_program_with(&self, contenders: &[&dyn Contender]) -> bool {
        let Some(source) = self.references.first().and_then(|first| first.info().source.as_ref()) else {
            return false;
        };
        contenders.iter().all(|contender| contender.info().source.as_ref() == Some(source))
    }

    /// Gives the test the answer of the first reference that takes it, unless it has a final one.
    pub fn ask_references(&self, test: &mut Test) -> Result<()> {
        let review = test.review.take();
        if test.answer.is_some() && (review.is_none() || self.is_too_large_to_review(test)) {
            return Ok(());
        }
        let mut first_failed = None;
        for reference in &self.references {
            let attempt = reference.answer(test, Placement::default())?;
            match (attempt.outcome, attempt.output) {
                (Outcome::Done(_), Some(output)) => {
                    return self.adopt(test, output, self.title_of(&**reference), review);
                }
                (Outcome::Failed(failure), _) if first_failed.is_none() => {
                    let name = reference.name().to_owned();
                    first_failed = Some(ReferenceFailed { name, place: test.about.name.clone(), failure });
                }
                _ => {}
            }
        }
        let Some(failed) = first_failed else { return Ok(()) };
        if test.answer.is_none() {
            return Err(failed.into());
        }
        self.reviews.borrow_mut().smallest_failed =
            Some(Unanswered { input_bytes: test.input.bytes(), failed });
        Ok(())
    }

    fn is_too_large_to_review(&self, test: &Test) -> bool {
        let reviews = self.reviews.borrow();
        reviews.smallest_failed.as_ref().is_some_and(|failed| test.input.bytes() >= failed.input_bytes)
    }

    /// Makes the output of the reference `title` the answer, unless the test has one that agrees or stands.
    fn adopt(&self, test: &mut Test, output: Stored, title: String, review: Option<Review>) -> Result<()> {
        let Some(answer) = &test.answer else {
            test.set_answer(output, title);
            return Ok(());
        };
        let difference = match self.checker_of(test).check(test.input.path(), output.path(), answer.path())? {
            Ruling::Wrong(difference) | Ruling::AnswerAtFault(difference) => difference,
            Ruling::Right | Ruling::CheckerAtFault(_) => return Ok(()),
        };
        let given = test.answer_from.clone().unwrap_or_default();
        let (winner, loser) = if review == Some(Review::AnswerStands) {
            (given, title)
        } else {
            test.set_answer(output, &title);
            (title, given)
        };
        let disagreement = Disagreement { test: test.about.name.clone(), winner, loser, difference };
        self.reviews.borrow_mut().disagreements.push(disagreement);
        Ok(())
    }

    fn title_of(&self, reference: &dyn Contender) -> String {
        match &self.typed_reference {
            Some(typed) => format!("{} {}", reference.name(), typed.name()),
            None => reference.name().to_owned(),
        }
    }

    /// Why the test's answer cannot be trusted, if it is the user's reference's and there is a reason.
    pub(super) fn fault_of_reference(&self, test: &Test) -> Option<String> {
        let title = self.title_of(&**self.references.first()?);
        let typed = self.typed_reference.as_ref().filter(|_| test.answer_from.as_ref() == Some(&title))?;
        let fault = typed.undefined_behaviour(test)?;
        Some(format!("{title} is itself at fault on this input, so its answer proves nothing: {fault}"))
    }

    /// A remark for a wrong answer, if another source has another answer to this test.
    pub(super) fn disagreement_on(&self, test: &Test) -> Option<String> {
        let reviews = self.reviews.borrow();
        let found = reviews.disagreements.iter().find(|one| one.test == test.about.name)?;
        Some(format!("that overrules {}", found.loser))
    }

    /// Says which answers were used, where a reference did not confirm those that came with the tests.
    pub fn disagreements(&self) -> Option<String> {
        let reviews = self.reviews.borrow();
        let mut sentences = Vec::new();
        if let [Disagreement { test, winner, loser, difference }, rest @ ..] = &reviews.disagreements[..] {
            sentences.push(format!(
                "Answers differ: {winner} is believed, though {loser} disagrees with it on {test} (in the reference's \
                 output, {difference})."
            ));
            if !rest.is_empty() {
                let others = rest.iter().map(|one| &one.test).collect_vec();
                sentences.push(format!("So too on {}.", listed_briefly(&others)));
            }
        }
        if let Some(Unanswered { failed, .. }) = &reviews.smallest_failed {
            let ReferenceFailed { name, place, failure } = failed;
            sentences.push(format!(
                "The answers that came with {place}, and with later inputs as large, are used: {name} failed on it \
                 ({}).",
                failure.verdict
            ));
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}
