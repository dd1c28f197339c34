//! Compares the noisy costs of a few inputs, in the engine's shuffled rounds.

use super::search::Cost;
use anyhow::Result;
use constlab_measure::engine::input_source::Draft;
use constlab_measure::engine::rounds::{self, WallClock};
use constlab_measure::engine::{Placement, StoppingRule};
use constlab_measure::record::units::Nanos;
use constlab_measure::record::{Board, Cell, Sample};
use constlab_measure::stats::Fit;
use std::time::Instant;

pub struct Comparison<'a> {
    /// The search's own, and then their rivals.
    drafts: &'a [Draft],
    /// It has a cell for each draft. Costs stand as times.
    board: Board,
}

fn sample(cost: f64) -> Sample {
    Sample { time: Nanos(cost), ..Sample::default() }
}

impl<'a> Comparison<'a> {
    /// The contender of the rivals' cells.
    pub const RIVAL: &'static str = "rival";

    /// Measures each once. The first `own` are the search's own.
    pub fn new(drafts: &'a [Draft], own: usize, cost: &mut impl Cost) -> Result<Self> {
        let mut board = Board::default();
        for (index, draft) in drafts.iter().enumerate() {
            let contender = if index < own { "own" } else { Self::RIVAL }.to_owned();
            let mut cell = Cell { contender, input: index.to_string(), ..Cell::default() };
            cell.add(0, 0, sample(cost.measure(draft, Placement::default())?));
            board.cells.push(cell);
        }
        Ok(Self { drafts, board })
    }

    pub fn first_cost(&self, draft: usize) -> f64 {
        self.board.cells[draft].times[0].0
    }

    /// Adds rounds until the rule is met, or the runs or the time are used up.
    pub fn run(
        &mut self,
        cost: &mut impl Cost,
        rule: &StoppingRule,
        most_runs: usize,
        deadline: Instant,
        seed: u64,
    ) -> Result<Fit<'_>> {
        let plan = rounds::Plan {
            most_runs,
            ..rounds::Plan::silent(deadline.saturating_duration_since(Instant::now()), seed)
        };
        let measure = |cell: &Cell, placement| {
            Ok(Some(sample(cost.measure(&self.drafts[cell.input.parse::<usize>()?], placement)?)))
        };
        rounds::run(&mut self.board, (rule, &plan, &WallClock), |_| 1, &mut |_, _| Ok(None), measure)?;
        Ok(Fit::of(&self.board))
    }
}
