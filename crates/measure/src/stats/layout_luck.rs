//! What two builds of the same code may differ by.
//!
//! An edit elsewhere mostly deals a function its four places in another order, which cancels. But it can also
//! deal one side a bad place, as where two branches share a predictor's entry. That is not the code's doing.

use super::Ratio;
use super::estimate::LogRatio;
use super::trimmed::trimmed_mean;
use crate::record::average::mean;
use crate::record::{Cell, CollectVec, sort_by};

/// Widens the ratio of two builds' cells where one's layouts are shown to lie further apart than the other's.
pub fn allowing_for_layouts(ratio: Ratio, cells: [&Cell; 2]) -> Ratio {
    let layouts = cells[0].layouts.iter().max().map_or(1, |last| last + 1);
    // The range of a few draws is about two deviations, so this is two standard errors of their mean.
    let factor = (excess_range(cells).unwrap_or(0.0) / (layouts as f64).sqrt()).exp();
    Ratio::within(ratio.estimate, ratio.interval.map(|(low, high)| (low / factor, high * factor)))
}

/// In logarithms.
fn excess_range([one, other]: [&Cell; 2]) -> Option<f64> {
    let difference = LogRatio::weighted_sum(&[(range(one)?, 1.0), (range(other)?, -1.0)]);
    Some((difference.value.abs() - 2.0 * difference.standard_error()?).max(0.0))
}

/// A cell's slowest layout over its fastest. Each run is set against its neighbours, one in each layout.
fn range(cell: &Cell) -> Option<LogRatio> {
    let count = cell.layouts.iter().max()? + 1;
    let mut layouts = vec![Vec::new(); count];
    let (times, places) = (&cell.times[cell.pilot_runs..], &cell.layouts[cell.pilot_runs..]);
    for (times, places) in times.chunks_exact(count).zip(places.chunks_exact(count)) {
        let centre = mean(times.iter().map(|time| time.0.ln()))?;
        for (time, &layout) in times.iter().zip(places) {
            layouts[layout].push(time.0.ln() - centre);
        }
    }
    let mut levels = layouts.into_iter().map(trimmed_mean).collect_vec();
    sort_by(&mut levels, |level| level.value);
    let slowest = levels.pop()?;
    Some(LogRatio::weighted_sum(&[(slowest, 1.0), (levels.into_iter().next()?, -1.0)]))
}
