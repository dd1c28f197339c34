//! Gives the time to the benchmarks that may have changed, in stages.
//!
//! The first stage times every benchmark. Each later one takes fewer: those that are not settled yet,
//! and are likeliest to have changed. A verdict is then taken from all of a benchmark's rounds. Each stage is
//! one more look at its interval, so the chance of a false alarm is at most the stages times the interval's.

use crate::suite::{Pair, Suite};
use anyhow::Result;
use constlab_measure::engine::timing::{self, WallClock};
use constlab_measure::engine::{Goal, Plan};
use constlab_measure::record::text::counted;
use constlab_measure::stats::compare::Thresholds;
use constlab_measure::stats::{Fit, Ratio, allowing_for_layouts, trimmed_ratio};
use std::ops::Range;
use std::time::{Duration, Instant};

/// Each stage after the first times one benchmark in so many. While the intervals are wide, the cuts are mild.
const LATER_STAGES: [usize; 4] = [2, 4, 12, 36];
/// The default budget is so much for each benchmark, so that 50 take two minutes, within two bounds.
const BUDGET_EACH: Duration = Duration::from_millis(2400);
const LEAST_BUDGET: Duration = Duration::from_secs(30);
const MOST_BUDGET: Duration = Duration::from_secs(600);
/// The first stage gives each benchmark this many rounds, within these shares of the budget.
const FIRST_ROUNDS: u32 = 12;
const FIRST_SHARE: Range<f64> = 0.3..0.7;
/// Slow benchmarks get a larger default budget, which holds this many rounds of them all.
const FEWEST_ROUNDS: u32 = 8;

pub fn time(suites: &mut [Suite<'_>], budget: Option<Duration>, thresholds: Thresholds) -> Result<()> {
    let all = Vec::from_iter(suites.iter().map(Suite::pairs));
    let count: usize = all.iter().map(Vec::len).sum();
    let round: Duration = suites.iter().zip(&all).map(|(suite, pairs)| cost(suite, pairs)).sum();
    let default = (BUDGET_EACH * count as u32).max(round * FEWEST_ROUNDS).clamp(LEAST_BUDGET, MOST_BUDGET);
    let budget = budget.unwrap_or(default);
    let deadline = Instant::now() + budget;

    for stage in 0..=LATER_STAGES.len() {
        let left = deadline.saturating_duration_since(Instant::now());
        let (chosen, allowed) = match stage {
            0 => (
                suites.iter().map(Suite::pairs).collect(),
                (round * FIRST_ROUNDS)
                    .clamp(budget.mul_f64(FIRST_SHARE.start), budget.mul_f64(FIRST_SHARE.end)),
            ),
            _ => {
                let stages_left = &LATER_STAGES[stage - 1..];
                (
                    likeliest(suites, count, count.div_ceil(stages_left[0]), thresholds),
                    left / stages_left.len() as u32,
                )
            }
        };
        let timed: usize = chosen.iter().map(Vec::len).sum();
        if timed == 0 || left.is_zero() {
            break;
        }
        let goals = Vec::from_iter(chosen.iter().map(|pairs: &Vec<Pair>| goal(pairs)));
        let title =
            format!("timing {}{}", counted(timed, "benchmark"), if stage > 0 { " further" } else { "" });
        let jobs = suites.iter_mut().zip(&goals).map(|(suite, goal)| suite.job(goal));
        timing::time(jobs.collect(), &Plan::shown(&title, allowed, stage as u64), &WallClock)?;
    }
    Ok(())
}

/// Of one round of them all.
fn cost(suite: &Suite<'_>, pairs: &[Pair]) -> Duration {
    let shared_starts = if pairs.iter().any(|pair| pair.shares_processes) { 2 } else { 0 };
    pairs.iter().map(|pair| pair.cost).sum::<Duration>() + shared_starts * suite.start_up
}

fn goal(pairs: &[Pair]) -> Goal {
    let (sharing, alone): (Vec<_>, Vec<_>) = pairs.iter().partition(|pair| pair.shares_processes);
    let mut heats = Vec::from_iter(alone.iter().map(|pair| vec![pair.cells]));
    heats.push(sharing.iter().map(|pair| pair.cells).collect());
    Goal::Heats(heats)
}

/// For each suite, its part of the `most` that are likeliest to have changed, out of `count` in all.
fn likeliest(suites: &[Suite<'_>], count: usize, most: usize, thresholds: Thresholds) -> Vec<Vec<Pair>> {
    let mut open = Vec::new();
    for (index, suite) in suites.iter().enumerate() {
        let fit = Fit::of(&suite.board);
        for pair in suite.pairs() {
            let [own, other] = pair.cells.map(|cell| &fit.all()[cell]);
            let ratio = allowing_for_layouts(trimmed_ratio(count, own, other), [own.cell, other.cell]);
            let suspicion = suspicion(ratio, thresholds.time_bound_between_sides());
            open.extend(suspicion.map(|suspicion| (suspicion, index, pair)));
        }
    }
    open.sort_by(|one, other| other.0.total_cmp(&one.0));
    let mut chosen = Vec::from_iter(suites.iter().map(|_| Vec::new()));
    open.into_iter().take(most).for_each(|(_, index, pair)| chosen[index].push(pair));
    chosen
}

/// How far past the bound a ratio reads, either way, in half-widths. None if its interval is clear of the bound.
fn suspicion(ratio: Ratio, bound: f64) -> Option<f64> {
    let is_within = ratio.is_above(1.0 / bound) && ratio.is_below(bound);
    let is_settled =
        ratio.interval.is_some() && (is_within || ratio.is_above(bound) || ratio.is_below(1.0 / bound));
    (!is_settled).then(|| (ratio.estimate.ln().abs() - bound.ln()) / ratio.half_width())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_likely_change_goes_before_noise_and_what_is_settled_gets_no_more() {
        let of = |estimate, low, high| suspicion(Ratio::within(estimate, Some((low, high))), 1.01);
        let [likely, noisy, quiet] = [of(1.03, 1.0, 1.06), of(1.03, 0.8, 1.3), of(1.0, 0.98, 1.02)];
        assert!(likely > noisy && noisy > quiet && quiet.is_some());
        assert_eq!([of(1.0, 0.995, 1.005), of(1.1, 1.05, 1.15), of(0.9, 0.85, 0.95)], [None; 3]);
    }
}
