//! Times variants on one kind of input at one size after another.

use super::contender::VariantContender;
use super::judges;
use super::problem::{AnyGenerator, AnyProblem};
use anyhow::Result;

use constlab_measure::engine::{Engine, Experiment, Goal, Plan, Precision, borrowed};
use constlab_measure::os::console::Progress;
use constlab_measure::record::Board;
use std::time::Duration;

/// Growth shows at a coarser grain than a ranking needs.
const PRECISION: Precision = Precision { share_of_gap: 0.5, finest: 0.02, widest: 0.1 };

pub struct Sweep<'a> {
    problem: &'a AnyProblem,
    pub engine: Engine<'a>,

    pub seed: u64,
}

impl<'a> Sweep<'a> {
    /// There is at least one contender.
    pub fn new(problem: &'a AnyProblem, contenders: &'a [VariantContender], seed: u64) -> Self {
        let mut judge = judges::of_variants(problem, &[], &contenders[0].workers);
        // They would be asked at sizes that they cannot take.
        judge.witnesses.clear();
        Self { problem, engine: Engine::new(borrowed(contenders), judge), seed }
    }

    /// Adds a board for each size, until nobody goes on. `goes_on(boards, n, name)` says who does, and
    /// `budget(checked, sizes_left)` how long a size is timed.
    pub fn run(
        &mut self,
        (generator, sizes): (&AnyGenerator, &[usize]),
        boards: &mut Vec<Board>,
        goes_on: impl Fn(&[Board], usize, &str) -> bool,
        budget: impl Fn(&Board, usize) -> Duration,
    ) -> Result<()> {
        for (index, &n) in sizes.iter().enumerate() {
            let mut entered = self.engine.sound();
            entered.retain(|one| goes_on(boards, n, one.name()));
            if entered.is_empty() {
                break;
            }
            let test =
                self.problem.generated_test(generator, generator.sizes(&self.problem.spec, n), self.seed)?;
            let mut experiment = Experiment::at(Some(n));
            self.engine.check(&mut experiment, vec![test], &entered, &Progress::hidden())?;
            let plan = Plan::silent(budget(&experiment.board, sizes.len() - index), self.seed);
            self.engine.time(&mut experiment, &Goal::default(), &Plan { precision: PRECISION, ..plan })?;
            boards.push(experiment.board);
        }
        Ok(())
    }
}

/// The time of a contender's call on a board of a sweep.
pub fn call_time(board: &Board, name: &str) -> Option<Duration> {
    Some(board.cells_of(name).next()?.rough_time().duration())
}
