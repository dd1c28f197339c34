//! The checking pass: every contender answers every input before anything is timed.

use super::judge::Basis;
use super::{Attempt, Contender, Engine, Experiment, Outcome, Placement, Test};
use crate::os::console::Progress;
use crate::os::machine::on_cores;
use crate::os::scratch::Stored;
use crate::record::text::{counted, listed};
use crate::record::{Board, Cell, CollectVec, Failure, Occupancy, Rng, Skip, TestRun, Verdict, sort_by};
use anyhow::Result;

use std::time::Duration;

/// For the calls of all contenders on one input.
const LONG_CHECK: Duration = Duration::from_millis(100);

/// One contender's run on the test that is being checked.
struct Run<'a> {
    contender: &'a dyn Contender,
    placement: Placement,
    attempt: Attempt,
}

impl Run<'_> {
    /// None unless it ended well.
    fn output(&self) -> Option<&Stored> {
        self.attempt.output.as_ref().filter(|_| matches!(self.attempt.outcome, Outcome::Done(_)))
    }
}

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
        // What an error or an interrupt leaves is tidied and noted too.
        let checked = bar.over(tests.into_iter()).try_for_each(|test| {
            let mut entered = entered.to_vec();
            entered.retain(|contender| self.is_still_in(contender.name(), &experiment.board));
            if !self.check_one(experiment, test, &entered)? {
                unchecked += 1;
            }
            Ok(())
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

    fn is_still_in(&self, name: &str, board: &Board) -> bool {
        let is_skipped = board.skips.iter().any(|skip| skip.contender == name);
        !is_skipped && (self.is_sound(name) || self.every_run.is_some())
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
            let given_answer = test.answer.as_ref().map(|answer| answer.path().to_owned());
            self.judge.ask_references(&mut test)?;
            let is_references = test.answer.as_ref().map(Stored::path) != given_answer.as_deref();
            is_own_reference = is_references && self.judge.is_one_program_with(entered);
        }
        let runs = run_each(entered, &test, &experiment.board, Rng::new(experiment.tests.len() as u64))?;
        let outputs = runs.iter().filter_map(|run| Some((run.contender, run.output()?))).collect_vec();
        let basis = self.judge.vote(&mut test, &outputs)?;
        let mut outcomes =
            runs.iter().map(|run| self.judge.assess(&test, &run.attempt)).collect::<Result<Vec<_>>>()?;
        if let Basis::Disputed(authors) = &basis {
            doubt_all(&mut outcomes, authors);
        }
        let mut cells = Vec::new();
        for (run, outcome) in runs.iter().zip(outcomes) {
            let name = run.contender.name().to_owned();
            self.keep_run(&name, &run.attempt, &outcome);
            match outcome {
                _ if !self.is_sound(&name) => {}
                Outcome::Done(sample) => {
                    let mut cell =
                        Cell { contender: name, input: test.about.name.clone(), ..Cell::default() };
                    cell.add(0, run.placement.layout, sample);
                    cells.push(cell);
                }
                Outcome::Skipped(reason) => experiment.board.skips.push(Skip { contender: name, reason }),
                Outcome::Failed(mut failure) => {
                    let is_disputed = matches!(basis, Basis::Disputed(_)) && run.output().is_some();
                    if !is_disputed {
                        failure = self.judge.retry(run.contender, &test, run.placement, failure)?;
                    }
                    self.fail_on(&name, failure, &test, &experiment.board);
                }
            }
        }
        if test.is_timed {
            let answer = self.judge.fingerprint(&test)?;
            for cell in cells.iter_mut().filter(|cell| cell.answer.is_none()) {
                cell.answer.clone_from(&answer);
            }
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

/// These runs are the first round, so they are shuffled and placed like any other. They come back in the
/// order of the contenders.
fn run_each<'a>(
    contenders: &[&'a dyn Contender],
    test: &Test,
    board: &Board,
    mut rng: Rng,
) -> Result<Vec<Run<'a>>> {
    let placed = |(index, &contender): (usize, &&'a dyn Contender)| {
        (index, contender, Placement { layout: rng.below(contender.info().layouts), ..Placement::default() })
    };
    let mut order = contenders.iter().enumerate().map(placed).collect_vec();
    rng.shuffle(&mut order);
    let runs = on_cores(checks_at_once(contenders, board), &order, |&(index, contender, placement)| {
        Ok((index, Run { contender, placement, attempt: contender.answer(test, placement)? }))
    });
    let mut runs = runs.into_iter().collect::<Result<Vec<_>>>()?;
    sort_by(&mut runs, |&(index, _)| index as f64);
    Ok(runs.into_iter().map(|(_, run)| run).collect_vec())
}

/// A neighbour slows a run by a few percent, so checks go in pairs only where the first input's were long.
fn checks_at_once(contenders: &[&dyn Contender], board: &Board) -> usize {
    let first = board.inputs.first().map(|input| &input.name);
    let cells = || board.cells.iter().take_while(|cell| Some(&cell.input) == first);
    let is_long = cells().map(|cell| cell.rough_time().duration()).sum::<Duration>() > LONG_CHECK;
    let is_safe = contenders.iter().all(|one| !one.has_a_time_limit())
        && cells().all(|cell| cell.occupancy == Occupancy::OneCore);
    if is_long && is_safe { 2 } else { 1 }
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
