//! The ratio of two cells whose runs followed each other, and so did not always meet the same machine.
//!
//! A change of the machine's speed between the two runs of a pair puts that pair far out, on either side.
//! A trimmed mean of the pairs needs a fraction of the rounds that their mean does (Tukey and McLaughlin, 1963).

use super::estimate::LogRatio;
use super::{Estimate, Ratio};
use crate::record::average::mean;
use crate::record::{Cell, CollectVec, sort_by};

/// One pair in this many is left out at each end: the usual 20% (Wilcox, 2012).
const TRIMMED: usize = 5;

/// Its interval holds together with those of so many `ratios` in all. Each layout counts the same.
pub fn trimmed_ratio(ratios: usize, over: &Estimate<'_>, under: &Estimate<'_>) -> Ratio {
    let layouts = pairs_by_layout(over.cell, under.cell);
    let weight = 1.0 / layouts.len() as f64;
    let terms = layouts.into_iter().map(|logs| (trimmed_mean(logs), weight)).collect_vec();
    let mut ratio = LogRatio::weighted_sum(&terms);
    // Some layout has too few pairs to show its own spread.
    if ratio.standard_error().is_none() {
        ratio = LogRatio::between(over, under);
    }
    Ratio::measured(ratio.value.exp(), ratio.half_width(ratios))
}

/// The log ratios of the rounds that both have run in.
fn pairs_by_layout(over: &Cell, under: &Cell) -> Vec<Vec<f64>> {
    let mut layouts = Vec::<Vec<f64>>::new();
    for run in over.pilot_runs..over.times.len() {
        let Ok(partner) = under.rounds.binary_search(&over.rounds[run]) else { continue };
        let layout = over.layouts[run].max(under.layouts[partner]);
        layouts.resize(layouts.len().max(layout + 1), Vec::new());
        layouts[layout].push((over.times[run].0 / under.times[partner].0).ln());
    }
    layouts
}

/// Its error comes from the sample in which each end is moved in to the last value that is kept.
pub(super) fn trimmed_mean(mut logs: Vec<f64>) -> LogRatio {
    sort_by(&mut logs, |&log| log);
    let cut = logs.len() / TRIMMED;
    let kept = &logs[cut..logs.len() - cut];
    let (Some(&least), Some(&most)) = (kept.first(), kept.last()) else { return LogRatio::of_sample(&[]) };
    let winsorized = logs.iter().map(|log| log.clamp(least, most)).collect_vec();
    let centre = mean(winsorized.iter().copied()).unwrap_or(0.0);
    let squares = winsorized.iter().map(|log| (log - centre).powi(2)).sum();
    LogRatio::of_mean(mean(kept.iter().copied()).unwrap_or(0.0), squares, kept.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::units::Nanos;
    use crate::record::{Board, Rng, Sample};
    use crate::stats::Fit;
    use crate::stats::layout_luck::allowing_for_layouts;

    /// The trimmed ratio and the plain one, of a side that is 3% slower. Each has a slow layout of its own.
    fn ratios(seed: u64, rounds: u32) -> [Ratio; 2] {
        ratios_of([(1.03, Some(0)), (1.0, Some(2))], seed, rounds)
    }

    /// Each side has a time, and perhaps a slow layout. One run in eight takes half as long again.
    fn ratios_of(sides: [(f64, Option<usize>); 2], seed: u64, rounds: u32) -> [Ratio; 2] {
        let mut rng = Rng::new(seed);
        let cells = sides.map(|(time, slow_layout)| {
            let mut cell = Cell::default();
            for round in 1..=rounds {
                let layout = round as usize % 4;
                let jitter = 1.0 + (0..4).map(|_| rng.below(300) as f64).sum::<f64>() / 10_000.0;
                let slowness =
                    [Some(layout) == slow_layout, rng.one_in(8)].map(|is| if is { 1.5 } else { 1.0 });
                let time = Nanos(1e6 * time * jitter * slowness[0] * slowness[1]);
                cell.add(round, layout, Sample { time, ..Sample::default() });
            }
            cell
        });
        let board = Board { cells: cells.into(), ..Board::default() };
        let fit = Fit::of(&board);
        let [over, under] = fit.all() else { unreachable!() };
        [allowing_for_layouts(trimmed_ratio(1, over, under), [over.cell, under.cell]), fit.ratio(over, under)]
    }

    #[test]
    fn it_holds_the_truth_with_few_rounds_or_many() {
        for rounds in [6, 13, 24, 100] {
            let is_a_miss = |&seed: &u64| {
                let [trimmed, _] = ratios(seed, rounds);
                trimmed.is_above(1.03) || trimmed.is_below(1.03)
            };
            let misses = (0..200).filter(is_a_miss).count();
            assert!(misses <= 4, "{misses} misses in 200, with {rounds} rounds");
        }
    }

    #[test]
    fn one_unlucky_layout_is_no_slowdown() {
        for seed in 0..20 {
            let [unlucky, plain] = ratios_of([(1.0, Some(0)), (1.0, None)], seed, 200);
            let [slower, _] = ratios_of([(1.3, Some(0)), (1.0, None)], seed, 200);
            assert!(
                !unlucky.is_above(1.01) && plain.is_above(1.01) && slower.is_above(1.1),
                "{unlucky}, {slower}"
            );
        }
    }

    #[test]
    fn it_shows_what_the_mean_cannot() {
        let [trimmed, plain] = ratios(1, 200);
        assert!(
            trimmed.is_above(1.01) && plain.half_width() > 2.0 * trimmed.half_width(),
            "{trimmed}, {plain}"
        );
    }
}
