//! The largest of many noisy times is too large. So the inputs near a contender's slowest are
//! drawn towards their mean, as far as noise alone would explain their spread (DerSimonian and
//! Laird, 1986). Equal inputs end up equal, and one that truly stands out stays where it is.

use super::Estimate;
use crate::model::average::median;
use crate::model::units::Nanos;

/// An input within this many deviations of a contender's slowest may owe its place to luck.
const LUCK_DEVIATIONS: f64 = 6.0;

/// `indices` are those of one contender.
pub fn take_luck_out_of_the_worst(estimates: &mut [Estimate<'_>], indices: &[usize]) {
    let Some(&slowest) =
        indices.iter().max_by(|&&one, &&other| estimates[one].time.0.total_cmp(&estimates[other].time.0))
    else {
        return;
    };
    let (runs, log) = (
        |index: usize| estimates[index].cell.times.len() as f64,
        |index: usize| estimates[index].log_time.value,
    );
    let others = indices
        .iter()
        .filter(|&&index| index != slowest && runs(index) > 1.0 && estimates[index].stretches > 0.0);
    let variances = others.map(|&index| {
        estimates[index].log_time.variance_against(&estimates[slowest].log_time)
            / (1.0 / runs(index) + 1.0 / runs(slowest))
    });
    let Some(variance_of_a_run) = median(variances).filter(|&variance| variance > 0.0) else { return };
    let weight = |index: usize| runs(index) / variance_of_a_run;
    let is_near = |&&index: &&usize| {
        log(slowest) - log(index) <= LUCK_DEVIATIONS / weight(index).min(weight(slowest)).sqrt()
    };
    let near: Vec<_> =
        indices.iter().filter(is_near).map(|&index| (index, log(index), weight(index))).collect();
    let total =
        |term: &dyn Fn(f64, f64) -> f64| near.iter().map(|&(_, log, weight)| term(log, weight)).sum::<f64>();
    if near.len() < 2 {
        return;
    }
    let weights = total(&|_, weight| weight);
    let centre = total(&|log, weight| log * weight) / weights;
    let excess = total(&|log, weight| weight * (log - centre).powi(2)) - (near.len() - 1) as f64;
    let true_variance = (excess / (weights - total(&|_, weight| weight * weight) / weights)).max(0.0);
    for (index, log, weight) in near {
        // A little of its own figure always stays, so that the slowest can still be named.
        let kept = (true_variance / (true_variance + 1.0 / weight)).max(0.05);
        let factor = ((kept - 1.0) * (log - centre)).exp();
        let (estimate, scaled) = (&mut estimates[index], |time: Nanos| Nanos::rounded(time.0 * factor));
        estimate.time = scaled(estimate.time);
        estimate.layout_range = estimate.layout_range.map(|(least, most)| (scaled(least), scaled(most)));
    }
}
