//! The checking pass: every contender answers every input before anything is timed.

use super::judge::Basis;
use super::{Attempt, Contender, Engine, Experiment, Outcome, Placement, Test};
use crate::os::console::Progress;
use crate::record::text::{counted, listed};
use crate::record::{Cell, Failure, Rng, Skip, TestRun, Verdict};
use anyhow::Result;

impl<'a> Engine<'a> {
    /// Adds each timed test to the experiment, with one run of each contender that passes it.
    pub fn check(
        &mut self,
        experiment: &mut Experiment,
        tests: Vec<Test>,
        entered: &[&'a dyn Contender],
        bar: &Progress,
    ) -> Result<()> {
        let mut unchecked = 0;
        let checked = bar.over(tests.into_iter()).try_for_each(|test| {
            let is_in = |name: &str| {
                (self.is_sound(name) || self.every_run.is_some())
                    && experiment.board.skips.iter().all(|skip| skip.contender != name)
            };
            let entered: Vec<_> =
                entered.iter().copied().filter(|contender| is_in(contender.name())).collect();
            self.check_one(experiment, test, &entered).map(|is_checked| unchecked += usize::from(!is_checked))
        });
        self.tidy(&mut experiment.board);
        self.notes.extend(self.judge.disagreements().filter(|note| !self.notes.contains(note)));
        if unchecked > 0 {
            self.notes.push(format!(
                "The answers to {} were not checked: there was no expected output, and no other program to compare with.",
                counted(unchecked, "input")
            ));
        }
        checked
    }

    /// False if there was nothing to hold the answers against.
    fn check_one(
        &mut self,
        experiment: &mut Experiment,
        mut test: Test,
        entered: &[&dyn Contender],
    ) -> Result<bool> {
        let mut is_own_reference = false;
        if !entered.is_empty() {
            is_own_reference = test.answer.is_none() && self.judge.is_one_program_with(entered);
            self.judge.ask_references(&mut test)?;
        }
        // These runs are the first round, so they are shuffled and placed like any other.
        let mut rng = Rng::new(experiment.tests.len() as u64);
        let mut order: Vec<_> = entered.iter().enumerate().collect();
        rng.shuffle(&mut order);
        let mut runs = Vec::new();
        for (index, &contender) in order {
            let placement = Placement { layout: rng.below(contender.info().layouts), ..Placement::default() };
            runs.push((index, contender, placement, contender.answer(&test, placement)?));
        }
        runs.sort_by_key(|run| run.0);

        let is_done = |attempt: &Attempt| matches!(attempt.outcome, Outcome::Done(_));
        let outputs =
            runs.iter().filter(|run| is_done(&run.3)).filter_map(|run| Some((run.1, run.3.output.as_ref()?)));
        let basis = self.judge.vote(&mut test, &outputs.collect::<Vec<_>>())?;
        let mut outcomes =
            runs.iter().map(|run| self.judge.assess(&test, &run.3)).collect::<Result<Vec<_>>>()?;
        if let Basis::Disputed(authors) = &basis {
            doubt_all(&mut outcomes, authors);
        }
        let mut cells = Vec::new();
        for ((_, contender, placement, attempt), outcome) in runs.iter().zip(outcomes) {
            let name = contender.name().to_owned();
            self.keep_run(&name, attempt, &outcome);
            match outcome {
                _ if !self.is_sound(&name) => {}
                Outcome::Done(sample) => {
                    let mut cell =
                        Cell { contender: name, input: test.about.name.clone(), ..Cell::default() };
                    cell.add(0, placement.layout, sample);
                    cells.push(cell);
                }
                Outcome::Skipped(reason) => experiment.board.skips.push(Skip { contender: name, reason }),
                Outcome::Failed(failure) => {
                    let failure = match &basis {
                        Basis::Disputed(_) if is_done(attempt) => failure,
                        _ => self.judge.retry(
                            *contender,
                            &test,
                            *placement,
                            on_basis(failure, &basis, is_done(attempt)),
                        )?,
                    };
                    self.fail_on(&name, failure, &test, &experiment.board);
                }
            }
        }
        if test.is_timed {
            let answer = self.judge.fingerprint(&test)?;
            cells.iter_mut().for_each(|cell| cell.answer = cell.answer.take().or(answer.clone()));
            experiment.board.cells.extend(cells);
            experiment.board.inputs.push(test.about.clone());
            experiment.tests.push(test);
        }
        Ok(!is_own_reference && !matches!(basis, Basis::Unchecked))
    }

    fn keep_run(&mut self, name: &str, attempt: &Attempt, outcome: &Outcome) {
        let index = self.index(name);
        let verdict = if let Outcome::Failed(failure) = outcome { Some(failure.verdict) } else { None };
        if let Some(runs) = &mut self.every_run {
            runs[index].push(TestRun { verdict, took: attempt.took.unwrap_or_default() });
        }
    }
}

/// Says whom an output disagrees with, where a vote decided.
fn on_basis(failure: Failure, basis: &Basis, has_answered: bool) -> Failure {
    let Basis::Vote { by, is_majority } = basis else { return failure };
    let who = if *is_majority { format!("{by} (the majority)") } else { by.clone() };
    match failure.verdict {
        Verdict::WrongAnswer if has_answered => {
            Failure { detail: format!("it disagrees with {who}: {}", failure.detail), ..failure }
        }
        _ => failure,
    }
}

/// The answer was one output among equals, so those who gave it are no more cleared than the rest.
fn doubt_all(outcomes: &mut [Outcome], authors: &[String]) {
    let difference = outcomes.iter().find_map(|outcome| match outcome {
        Outcome::Failed(failure) if failure.verdict == Verdict::WrongAnswer => Some(failure.detail.clone()),
        _ => None,
    });
    let dispute = format!(
        "{} disagree, with no majority, so any may be right; --reference settles that",
        listed(authors)
    );
    for outcome in outcomes {
        let detail = match outcome {
            Outcome::Done(_) => {
                format!("against its output, another's differs: {}", difference.clone().unwrap_or_default())
            }
            Outcome::Failed(failure) if failure.verdict == Verdict::WrongAnswer => failure.detail.clone(),
            _ => continue,
        };
        *outcome = Outcome::Failed(Failure::new(Verdict::WrongAnswer, format!("{dispute} ({detail})")));
    }
}
