//! What a ranking's time is spent on.

use super::Ranking;
use super::budget::{default_budget, overtime};
use anyhow::Result;
use constlab_measure::engine::timing::{self, WallClock};
use constlab_measure::engine::{Contender, Goal, Plan, Precision};
use constlab_measure::os::console::tell;
use constlab_measure::record::CollectVec;
use std::time::{Duration, Instant};

/// The shares of the budget that go to the growth sweeps, and to sizes at which skipped variants run.
const SWEEP_SHARE: f64 = 0.05;
const SMALLER_SHARE: f64 = 0.01;

/// The main sizes go last and together, and get all that the others leave.
pub(super) fn time(rankings: &mut [Ranking<'_>], checking: Duration) -> Result<()> {
    let Some(settings) = rankings.first().map(|ranking| ranking.settings) else { return Ok(()) };
    let default = default_budget(rankings, settings);
    let budget = settings.budget.unwrap_or(default);
    let overtime = overtime(settings, budget, checking);
    tell(format_args!("timing for at most {} s", (budget + overtime).as_secs_f64().ceil()));
    let deadline = Instant::now() + budget;
    // An interval narrows with the root of the time.
    let usual = Precision::default();
    let narrowing = default.div_duration_f64(budget).min(1.0).sqrt();
    let precision = Precision { widest: usual.widest * narrowing, finest: usual.finest * narrowing, ..usual };
    let plan = |budget: Duration| Plan { precision, ..Plan::silent(budget, settings.seed) };

    let each = budget / rankings.len() as u32;
    for ranking in rankings.iter_mut() {
        let has_sides = !settings.sides.is_empty();
        if !has_sides && (ranking.request.problem.spec.is_sweep_chosen || !ranking.is_a_glance()) {
            ranking.sweep(each.mul_f64(SWEEP_SHARE))?;
        }
        let sizes = ranking.experiments.len();
        let allowed = if has_sides { each / sizes as u32 } else { each.mul_f64(SMALLER_SHARE) };
        for size in 1..sizes {
            if has_sides || !ranking.experiments[0].board.skips.is_empty() {
                let goal = ranking.goal(size);
                ranking.engine.time(&mut ranking.experiments[size], &goal, &plan(allowed))?;
            }
        }
    }

    let goals = rankings.iter_mut().map(|ranking| ranking.goal(0)).collect_vec();
    // A sweep of sizes that a bench names can overrun, and must not leave the ranking untimed.
    let left = deadline.saturating_duration_since(Instant::now()).max(budget / 2);
    let shown = Plan::shown("timing the rankings", left + overtime, settings.seed).with_overtime_of(overtime);
    let plan = Plan { precision, ..shown };
    let jobs = rankings
        .iter_mut()
        .zip(&goals)
        .map(|(ranking, goal)| ranking.engine.job(&mut ranking.experiments[0], goal, &plan));
    timing::time(jobs.collect_vec(), &plan, &WallClock)
}

impl Ranking<'_> {
    fn goal(&mut self, size: usize) -> Goal {
        self.engine.tidy(&mut self.experiments[size].board);
        let board = &self.experiments[size].board;
        let infos = self.engine.infos();
        let crates = infos.iter().filter(|info| info.from_crate.is_some()).map(|info| info.name.clone());
        Goal::of_counterparts(board, &infos)
            .unwrap_or_else(|| Goal::Ranking { questions: self.questions(), crates: crates.collect_vec() })
    }

    /// A run of just two variants asks which of them wins.
    pub(super) fn questions(&self) -> Vec<[String; 2]> {
        if let [first, second] = self.contenders {
            return vec![[first.name().to_owned(), second.name().to_owned()]];
        }
        let contrasts = self.request.problem.spec.questions.iter().flat_map(|question| &question.contrasts);
        contrasts.map(|contrast| [contrast.first.clone(), contrast.second.clone()]).collect_vec()
    }
}
