//! How long a run is timed, unless `--seconds` says.

use super::{Ranking, Settings};
use std::time::Duration;

struct Limits {
    budget: Duration,
    /// Overtime ends soon enough for checking, timing and counting to fit in this.
    run: Duration,
}

/// With what comes before and after, a run takes five minutes at most, and a quick one a minute.
const USUAL: Limits = Limits { budget: Duration::from_secs(100), run: Duration::from_secs(290) };
const QUICK: Limits = Limits { budget: Duration::from_secs(10), run: Duration::from_secs(55) };
const LEAST: Duration = Duration::from_secs(2);
/// There is time for this many runs of every cell, if that is less.
const RUNS: u32 = 50;
/// What the run of a short call costs, its inputs and warm-up included.
const SHORT_RUN: Duration = Duration::from_millis(10);
/// With a budget below this, a bench gets no sweep, counts or search for rare costs, which would take longer.
const GLANCE: Duration = Duration::from_secs(1);

fn limits(settings: &Settings) -> Limits {
    if settings.quick { QUICK } else { USUAL }
}

pub(super) fn default_budget(rankings: &[Ranking<'_>], settings: &Settings) -> Duration {
    let boards = rankings.iter().flat_map(|ranking| &ranking.experiments).map(|experiment| &experiment.board);
    let round: Duration =
        boards.flat_map(|board| &board.cells).map(|cell| cell.rough_time().duration() + SHORT_RUN).sum();
    let has_history = rankings.iter().flat_map(|ranking| ranking.contenders).any(|one| one.has_history());
    let long_runs = if has_history { crate::worker::LONG_RUN.time * RUNS / 4 } else { Duration::ZERO };
    (round * RUNS + long_runs).clamp(LEAST, limits(settings).budget)
}

/// How much longer the rounds that heats require may take: each one's first eight, a question's first on
/// each input, and those for an answer's width. `--seconds` means what it says.
pub(super) fn overtime(settings: &Settings, budget: Duration, checking: Duration) -> Duration {
    if settings.budget.is_some() {
        return Duration::ZERO;
    }
    // Counting is still to come, and takes about as long as checking did.
    budget.min(limits(settings).run.saturating_sub(budget + 2 * checking))
}

impl Ranking<'_> {
    pub(super) fn is_a_glance(&self) -> bool {
        !self.request.problem.has_text && self.settings.budget.is_some_and(|budget| budget < GLANCE)
    }
}
