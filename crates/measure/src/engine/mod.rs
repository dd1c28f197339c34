//! Checks, times and counts any contenders on any inputs, and writes the record.

mod check;
mod checker;
mod contender;
mod count;
#[cfg(any(test, feature = "fake"))]
pub mod fake;
pub mod input_source;
pub mod judge;
mod recorder;
mod round;
mod test;
#[cfg(test)]
mod tests;
pub mod timing;

pub use checker::{Cases, Checker, Ruling};
pub use contender::{Attempt, Contender, InTurns, Outcome, Placement, TimedTest, borrowed};
pub use count::{Tally, count_all};
pub use judge::Judge;
pub use recorder::{Measured, Recorder, was_interrupted};
pub use test::{Recipe, Test};
pub use timing::{Goal, Plan, Precision};

use crate::os::console::tell;
use crate::record::{Board, CollectVec, ContenderInfo, Failure, TestRun};
use anyhow::Result;
use timing::{Clock, Job, WallClock};

type SaveFailure<'a> = &'a dyn Fn(&Test) -> Result<String>;

/// One set of contenders under one judge. A contender that fails once is out for good.
pub struct Engine<'a> {
    contenders: Vec<&'a dyn Contender>,
    pub judge: Judge<'a>,
    failures: Vec<Option<Failure>>,
    pub notes: Vec<String>,
    pub clock: &'a dyn Clock,
    /// Tells of a failure as it happens.
    pub announce: fn(&str),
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
        let failures = contenders.iter().map(|contender| contender.info().failure.clone()).collect_vec();
        Self {
            contenders,
            judge,
            failures,
            notes: Vec::new(),
            clock: &WallClock,
            announce: |news| tell(news),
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
            .collect_vec()
    }

    /// Those that have not failed.
    pub fn sound(&self) -> Vec<&'a dyn Contender> {
        let all = self.contenders.iter().zip(&self.failures);
        all.filter(|(_, failure)| failure.is_none()).map(|(&contender, _)| contender).collect_vec()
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
            (self.announce)(&format!("  {name} failed: {failure}"));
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

    /// Times a checked experiment, until the goal is reached or the budget is spent.
    pub fn time(&mut self, experiment: &mut Experiment, goal: &Goal, plan: &Plan) -> Result<()> {
        let clock = self.clock;
        timing::time(vec![self.job(experiment, goal, plan)], plan, clock)
    }

    /// For [`timing::time`], which shares one budget among several experiments.
    pub fn job<'j>(&'j mut self, experiment: &'j mut Experiment, goal: &'j Goal, plan: &Plan) -> Job<'j> {
        self.tidy(&mut experiment.board);
        let mut rounds = round::Rounds::new(self, &experiment.tests, experiment.board.n, plan.budget);
        let runner = Box::new(move |cells: &[&_], placement| rounds.run(cells, placement));
        Job { board: &mut experiment.board, goal, runner }
    }
}
