//! How the budget is shared among the search, the checks and the last measurement.

use super::Bench;
use crate::tune::knobs::Candidate;
use std::ops::Range;
use std::time::{Duration, Instant};

/// Shares of the budget: for one run on all the inputs that are timed, for the runs that screen a
/// candidate or weigh a change, for fresh inputs, and for the last measurement.
pub(super) const PASS_SHARE: f64 = 0.01;
const CANDIDATE_SHARE: f64 = 0.03;
const FRESH_SHARE: f64 = 0.08;
const LAST_SHARE: Range<f64> = 0.1..0.2;
/// What a measurement that must be made may take, even past the deadline.
pub(super) const LATE_SHARE: f64 = 0.1;
/// A run in each layout.
pub(super) const FEWEST_RUNS: u32 = 4;
/// Eight rounds, and the runs that check the two and try them in turns.
const FEWEST_LAST_RUNS: u32 = 12;
/// A candidate that takes this many times as long is given up at once. A bad layout can double a time.
const HOPELESS: u32 = 3;
const LEAST_PATIENCE: Duration = Duration::from_millis(100);

impl Bench<'_> {
    pub(super) fn left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    pub(super) fn pass(&self, candidate: &Candidate) -> Duration {
        self.times.get(candidate).into_iter().flatten().sum()
    }

    pub(super) fn slowest(&self, candidate: &Candidate) -> Duration {
        self.times.get(candidate).into_iter().flatten().copied().max().unwrap_or_default()
    }

    /// After this long on one input, a candidate is given up.
    pub(super) fn patience(&self, beside: &Candidate) -> Duration {
        self.slowest(beside) * HOPELESS + LEAST_PATIENCE
    }

    /// For one candidate's runs. A slow program gets fewer, which still show a large gain.
    pub(super) fn screening_time(&self, leader: &Candidate) -> Duration {
        let pass = self.pass(leader);
        (pass * FEWEST_RUNS).min(self.budget.mul_f64(CANDIDATE_SHARE)).max(pass)
    }

    /// For making fresh inputs and running on them.
    pub(super) fn fresh_time(&self) -> Duration {
        self.budget.mul_f64(FRESH_SHARE)
    }

    /// For measuring the winner afresh. With less, even a large gain may get no interval.
    pub(super) fn last_measuring_time(&self, winner: &Candidate) -> Duration {
        let runs = (self.pass(&self.grid.original) + self.pass(winner)) * FEWEST_LAST_RUNS;
        runs.clamp(self.budget.mul_f64(LAST_SHARE.start), self.budget.mul_f64(LAST_SHARE.end))
    }

    /// For vetting the winner and measuring it afresh.
    pub(super) fn kept_for_the_last(&self, leader: &Candidate) -> Duration {
        let pace = self.pass(leader).div_duration_f64(self.pass(&self.grid.original)).min(1.0);
        let fresh = if self.setup.source().is_ok() { self.fresh_time() } else { Duration::ZERO };
        self.spare_time.mul_f64(pace) + fresh + self.last_measuring_time(leader)
    }

    /// Time is kept only for the work that the leader so far would need. A late winner may make the command late.
    pub(super) fn left_for_searching(&self, leader: &Candidate) -> Duration {
        let weighing = self.lone_build_time + self.budget.mul_f64(CANDIDATE_SHARE);
        let kept = match self.grid.changed_knobs(leader).len() {
            0 => self.kept_for_the_last(leader).saturating_sub(self.budget.mul_f64(LATE_SHARE)),
            changes => self.kept_for_the_last(leader) + weighing * changes as u32,
        };
        self.left().saturating_sub(kept + self.kept_for_conditional_edits(leader))
    }
}
