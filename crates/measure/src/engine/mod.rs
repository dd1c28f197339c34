//! Checks, times and counts any contenders on any inputs, and writes the record.

mod check;
mod checker;
mod confirm;
mod contender;
mod count;
#[cfg(any(test, feature = "fake"))]
pub mod fake;
pub mod input_source;
pub mod judge;
mod recorder;
pub mod rounds;
mod stopping;
mod strides;
mod test;
#[cfg(test)]
mod tests;

pub use checker::{Cases, Checker, Ruling};
pub use contender::{Attempt, Contender, Outcome, Placement, borrowed};
pub use count::CountPlan;
pub use judge::Judge;
pub use recorder::{Measured, Recorder, was_interrupted};
pub use stopping::StoppingRule;
pub use test::{Recipe, Test};

use crate::os::console::tell;
use crate::record::{Board, Cell, ContenderInfo, Failure, TestRun};
use anyhow::Result;
use rounds::{Clock, Plan, WallClock};

type SaveFailure<'a> = &'a dyn Fn(&Test) -> Result<String>;

/// One set of contenders under one judge. A contender that fails once is out for good.
pub struct Engine<'a> {
    contenders: Vec<&'a dyn Contender>,
    pub judge: Judge<'a>,
    failures: Vec<Option<Failure>>,
    pub notes: Vec<String>,
    pub clock: &'a dyn Clock,
    /// Saves the input of a failure, and says where.
    pub save_failure: Option<SaveFailure<'a>>,
    /// If this is set, the checking pass goes on with those who fail, and keeps each one's runs here.
    pub every_run: Option<Vec<Vec<TestRun>>>,
}

/// A board in the making, with the test behind each of its inputs. It is whole at every moment, so
/// what an interrupt leaves can be reported.
#[derive(Default)]
pub struct Experiment {
    pub board: Board,
    pub tests: Vec<Test>,
}

impl Experiment {
    pub fn at(n: Option<usize>) -> Self {
        Self { board: Board { n, ..Board::default() }, tests: Vec::new() }
    }

    pub fn test(&self, input: &str) -> &Test {
        self.tests
            .iter()
            .find(|test| test.about.name == input)
            .expect("a cell is of one of its board's inputs")
    }
}

impl<'a> Engine<'a> {
    /// The contenders' names differ.
    pub fn new(contenders: Vec<&'a dyn Contender>, judge: Judge<'a>) -> Self {
        let failures = contenders.iter().map(|contender| contender.info().failure.clone()).collect();
        Self {
            contenders,
            judge,
            failures,
            notes: Vec::new(),
            clock: &WallClock,
            save_failure: None,
            every_run: None,
        }
    }

    pub fn infos(&self) -> Vec<ContenderInfo> {
        let infos = self.contenders.iter().zip(&self.failures);
        infos
            .map(|(contender, failure)| ContenderInfo {
                failure: failure.clone(),
                ..contender.info().clone()
            })
            .collect()
    }

    /// Those that have not failed.
    pub fn sound(&self) -> Vec<&'a dyn Contender> {
        let all = self.contenders.iter().zip(&self.failures);
        all.filter(|(_, failure)| failure.is_none()).map(|(&contender, _)| contender).collect()
    }

    fn index(&self, name: &str) -> usize {
        self.contenders
            .iter()
            .position(|contender| contender.name() == name)
            .expect("names come from the contenders")
    }

    fn is_sound(&self, name: &str) -> bool {
        self.failures[self.index(name)].is_none()
    }

    /// Keeps a contender's first failure.
    pub fn fail(&mut self, name: &str, failure: Failure) {
        let index = self.index(name);
        if self.failures[index].is_none() {
            tell(format_args!("  {name} failed: {failure}"));
            self.failures[index] = Some(failure);
        }
    }

    /// Takes over the failures that another engine found in contenders of the same names.
    pub fn adopt_failures(&mut self, other: &Engine<'_>) {
        for info in other.infos() {
            let index = self.index(&info.name);
            self.failures[index] = self.failures[index].take().or(info.failure);
        }
    }

    fn fail_on(&mut self, name: &str, failure: Failure, test: &Test, board: &Board) {
        let mut place = test.about.name.clone();
        place.extend(board.n.map(|_| format!(" {}", board.place())));
        // The race is worth more than the copy.
        let saved =
            self.save_failure.map(|save| save(test).unwrap_or_else(|error| format!("not saved: {error:#}")));
        place.extend(saved.map(|saved| format!(" ({saved})")));
        self.fail(name, failure.on(place));
    }

    /// Takes failed and skipped contenders' figures off a board.
    pub fn tidy(&self, board: &mut Board) {
        board.skips.retain(|skip| self.is_sound(&skip.contender));
        let is_skipped = |name: &str| board.skips.iter().any(|skip| skip.contender == name);
        board.cells.retain(|cell| self.is_sound(&cell.contender) && !is_skipped(&cell.contender));
    }

    /// Times a checked experiment in shuffled rounds, until the stopping rule is met or the budget is spent.
    pub fn time(&mut self, experiment: &mut Experiment, rule: &StoppingRule, plan: &Plan) -> Result<()> {
        self.tidy(&mut experiment.board);
        let tests: std::collections::HashMap<_, _> =
            experiment.tests.iter().map(|test| (&test.about.name, test)).collect();
        let (clock, place) = (self.clock, Experiment::at(experiment.board.n).board);
        let contenders = self.contenders.clone();
        let layouts =
            |name: &str| contenders.iter().find(|one| one.name() == name).map_or(1, |one| one.info().layouts);
        let mut together = |cells: &[&Cell], placement| {
            let first =
                contenders.iter().find(|one| one.name() == cells[0].contender).expect("it has a cell");
            let others = Vec::from_iter(cells[1..].iter().map(|cell| &*cell.contender));
            first.time_with(&others, tests[&cells[0].input], placement)
        };
        rounds::run(&mut experiment.board, (rule, plan, clock), layouts, &mut together, |cell, placement| {
            let (contender, test) = (self.contenders[self.index(&cell.contender)], tests[&cell.input]);
            match self.judge.assess(test, &contender.time(test, placement)?)? {
                Outcome::Done(sample) => return Ok(Some(sample)),
                Outcome::Skipped(reason) => unreachable!("{reason}, yet it has answered this input"),
                Outcome::Failed(failure) => {
                    self.fail_on(&cell.contender, failure.and(judge::NOT_EVERY_TIME), test, &place)
                }
            }
            Ok(None)
        })
    }
}
