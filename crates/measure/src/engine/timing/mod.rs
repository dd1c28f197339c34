//! The one timing loop: a pilot, a plan, and then paired rounds of fresh processes.
//!
//! Contenders that are compared form a heat, and run together in each of its rounds. The pilot shows which
//! inputs may be the worst, and how noisy each comparison is. That gives each heat its number of rounds.
//! The heats then alternate, so that all of them sample the whole length of the run.

mod goal;
mod plan;
mod schedule;
mod shares;
#[cfg(test)]
mod tests;

pub use goal::{Goal, Precision};
pub use schedule::time;

use super::Placement;
use crate::os::console::{Progress, stage};
use crate::record::{Board, Cell, Sample};
use anyhow::Result;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

const MOST_ROUNDS: usize = 1000;

pub trait Clock {
    /// Since any fixed moment.
    fn now(&self) -> Duration;
}

pub struct WallClock;

impl Clock for WallClock {
    fn now(&self) -> Duration {
        static FIRST_LOOK: LazyLock<Instant> = LazyLock::new(Instant::now);
        FIRST_LOOK.elapsed()
    }
}

pub struct Plan {
    /// No round starts that is expected to end later than this.
    pub budget: Duration,
    /// But the rounds that a heat requires, such as those for an answer's width, may take this much longer.
    pub overtime: Duration,
    /// Of the order and the placements.
    pub seed: u64,
    pub precision: Precision,
    /// Of one heat.
    pub most_rounds: usize,
    pub bar: Progress,
}

impl Plan {
    pub fn silent(budget: Duration, seed: u64) -> Self {
        Self {
            budget,
            overtime: Duration::ZERO,
            seed,
            precision: Precision::default(),
            most_rounds: MOST_ROUNDS,
            bar: Progress::hidden(),
        }
    }

    /// Announces the stage, and shows how much of the budget is spent.
    pub fn shown(title: &str, budget: Duration, seed: u64) -> Self {
        let title = format!("{title}, for at most {} s", budget.as_secs_f64().ceil());
        Self { bar: stage(title, budget.as_millis() as usize), ..Self::silent(budget, seed) }
    }

    /// Makes the last part of the budget its overtime.
    pub fn with_overtime_of(self, overtime: Duration) -> Self {
        Self { budget: self.budget.saturating_sub(overtime), overtime, ..self }
    }
}

/// Runs each of these cells once, as close in time as it can. None is for a contender that has failed. The
/// placement's layout counts the rounds, and so goes past a contender's number of layouts.
pub type Runner<'a> = Box<dyn FnMut(&[&Cell], Placement) -> Result<Vec<Option<Run>>> + 'a>;

pub struct Run {
    pub sample: Sample,
    pub layout: usize,
}

/// A board whose cells each have a run already, and how to add more.
pub struct Job<'a> {
    pub board: &'a mut Board,
    pub goal: &'a Goal,
    pub runner: Runner<'a>,
}
