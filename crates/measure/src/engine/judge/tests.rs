//! Whose answer counts, and who is blamed for a difference.

use super::{Judge, Review, TypedReference};
use crate::engine::{Attempt, Cases, Contender, Outcome, Placement, Test, TimedTest};
use crate::os::scratch::Stored;
use crate::record::{ContenderInfo, Counts, Failure, Sample, Verdict};
use anyhow::Result;

/// It prints its input. It is too slow for "slow", and overflows on "huge".
struct Echo(ContenderInfo);

impl Contender for Echo {
    fn info(&self) -> &ContenderInfo {
        &self.0
    }

    fn answer(&self, test: &Test, _: Placement) -> Result<Attempt> {
        Ok(match &*test.about.name {
            "slow" => Outcome::Failed(Failure::new(Verdict::TimeLimit, "")).into(),
            input => printing(input),
        })
    }

    fn count(&self, _: &[TimedTest<'_>], _: crate::os::callgrind::Events) -> Result<Vec<Counts>> {
        unreachable!("a judge counts nothing")
    }
}

impl TypedReference for Echo {
    fn name(&self) -> &str {
        "echo.c"
    }

    fn undefined_behaviour(&self, test: &Test) -> Option<String> {
        (test.about.name == "huge").then(|| "overflow".to_owned())
    }
}

fn echo() -> Echo {
    Echo(ContenderInfo { name: "the reference".to_owned(), ..ContenderInfo::default() })
}

fn printing(output: &str) -> Attempt {
    Attempt { output: Some(Stored::of(output).unwrap()), ..Outcome::Done(Sample::default()).into() }
}

/// The failure of a program that prints "stale" on this input, as its answer file does. None if it passes.
fn failure_of_stale(judge: &mut Judge<'_>, input: &str) -> Option<Failure> {
    let mut test = Test::new(input, "", Stored::of(input).unwrap()).unwrap();
    test.set_answer(Stored::of("stale").unwrap(), "1.out");
    test.review = Some(Review::ReferenceWins);
    judge.ask_references(&mut test).unwrap();
    match judge.assess(&test, &printing("stale")).unwrap() {
        Outcome::Failed(failure) => Some(failure),
        _ => None,
    }
}

#[test]
fn a_reference_overrules_a_file_wherever_it_can_answer() {
    let mut judge = Judge::new(&Cases);
    judge.references.push(Box::new(echo()));
    judge.typed_reference = Some(Box::new(echo()));

    assert!(failure_of_stale(&mut judge, "stale").is_none() && judge.disagreements().is_none());
    let failure = failure_of_stale(&mut judge, "fresh").unwrap();
    assert_eq!(failure.verdict, Verdict::WrongAnswer);
    assert!(failure.detail.ends_with("held against the reference echo.c; that overrules 1.out"), "{failure}");

    let failure = failure_of_stale(&mut judge, "huge").unwrap();
    assert_eq!(failure.verdict, Verdict::CheckerFailed);
    assert!(failure.detail.starts_with("the reference echo.c is itself at fault"), "{failure}");

    let passes = ["slow", "longer", "few"].map(|input| failure_of_stale(&mut judge, input).is_none());
    assert_eq!(passes, [true, true, false]);
    let note = judge.disagreements().unwrap();
    assert!(note.contains("echo.c is believed, though 1.out") && note.contains("came with slow"), "{note}");
}
