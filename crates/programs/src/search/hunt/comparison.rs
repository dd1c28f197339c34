//! Compares the noisy costs of a few inputs, in the engine's paired rounds.

use super::search::Cost;
use anyhow::Result;
use constlab_measure::engine::input_source::Draft;
use constlab_measure::engine::timing::{self, Job, Run, WallClock};
use constlab_measure::engine::{Goal, Placement, Plan, Precision};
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

    /// Sets the first draft against each other one, until the precision is reached, or the runs or the time are used up.
    pub fn run(
        &mut self,
        cost: &mut impl Cost,
        precision: Precision,
        most_runs: usize,
        deadline: Instant,
        seed: u64,
    ) -> Result<Fit<'_>> {
        let budget = deadline.saturating_duration_since(Instant::now());
        let plan = Plan { precision, most_rounds: most_runs, ..Plan::silent(budget, seed) };
        let drafts = self.drafts;
        let runner = Box::new(|cells: &[&Cell], placement: Placement| {
            let mut run = |cell: &&Cell| {
                let cost = cost
                    .measure(&drafts[cell.input.parse::<usize>()?], Placement { layout: 0, ..placement })?;
                Ok(Some(Run { sample: sample(cost), layout: 0 }))
            };
            cells.iter().map(&mut run).collect()
        });
        let goal = Goal::first_cell_against(drafts.len() - 1);
        timing::time(vec![Job { board: &mut self.board, goal: &goal, runner }], &plan, &WallClock)?;
        Ok(Fit::of(&self.board))
    }
}
