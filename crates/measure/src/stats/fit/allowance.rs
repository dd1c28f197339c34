//! What an interval allows for things that stay put within a run, and differ between runs.
//!
//! The largest is the load on a shared machine. A neighbour on the same physical core slows some code
//! by half and other code hardly at all, and may stay for minutes. So a ratio depends on the hour,
//! the more so the less alike its two sides are.

use super::Estimate;
use crate::record::Cell;
use crate::record::average::{mean, median};

/// For such things as a file's place in memory.
pub const LEAST_ALLOWANCE: f64 = 0.002;
/// Times the spread over layouts: four of them are not all that there are.
const PART_OF_THE_LAYOUT_SPREAD: f64 = 0.03;
/// Code that differs in speed differs in how it takes load, though one run may see only one load.
const PART_OF_THE_GAP: f64 = 0.05;
const MOST_FOR_THE_GAP: f64 = 0.04;
/// How far the yardstick's logarithm may lie from its long-run mean throughout a run.
const LOAD_RANGE: f64 = 0.25;
const FEWEST_RUNS: usize = 12;
/// A run that is further than this from the median, in logarithms, was interrupted.
const WIDEST_STEP: f64 = 0.6;

/// The slope of a cell's log time against the yardstick's, and its standard error.
#[derive(Clone, Copy)]
pub struct Sensitivity {
    slope: f64,
    error: f64,
}

impl Sensitivity {
    pub fn of(cell: &Cell) -> Option<Self> {
        // The checking round has no yardstick.
        let times = cell.times.iter().zip(&cell.rounds).filter(|run| *run.1 > 0).map(|run| run.0);
        let (loads, times): (Vec<_>, Vec<_>) =
            cell.yardstick.iter().zip(times).map(|(load, time)| (load.0.ln(), time.0.ln())).unzip();
        let (loads, times) = (centred(&loads)?, centred(&times)?);
        let dot =
            |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(one, other)| one * other).sum::<f64>();
        let spread =
            Some(dot(&loads, &loads)).filter(|&spread| spread > 0.0 && loads.len() >= FEWEST_RUNS)?;
        let slope = dot(&loads, &times) / spread;
        let unexplained = (dot(&times, &times) - slope * slope * spread).max(0.0);
        Some(Self { slope, error: (unexplained / (loads.len() - 2) as f64 / spread).sqrt() })
    }
}

fn centred(logs: &[f64]) -> Option<Vec<f64>> {
    let middle = median(logs.iter().copied())?;
    let clipped = || logs.iter().map(|log| (log - middle).clamp(-WIDEST_STEP, WIDEST_STEP));
    let centre = mean(clipped())?;
    Some(clipped().map(|log| log - centre).collect())
}

/// In logarithms, on either side of their ratio.
pub fn allowance(over: &Estimate<'_>, under: &Estimate<'_>) -> f64 {
    let spread = |one: &Estimate<'_>| one.layout_range.map_or(0.0, |(least, most)| (most.0 / least.0).ln());
    let for_the_gap = (PART_OF_THE_GAP * (over.time.0 / under.time.0).ln().abs()).min(MOST_FOR_THE_GAP);
    let shown_difference = over.sensitivity.zip(under.sensitivity).map_or(0.0, |(one, other)| {
        (one.slope - other.slope).abs().min(1.0) - 2.0 * one.error.hypot(other.error)
    });
    LEAST_ALLOWANCE
        + PART_OF_THE_LAYOUT_SPREAD * spread(over).max(spread(under))
        + for_the_gap.max(LOAD_RANGE * shown_difference)
}
