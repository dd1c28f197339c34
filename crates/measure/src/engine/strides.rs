//! How a stage's time is shared among the open comparisons.

use super::stopping::Open;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// Others are held against an urgent comparison as if it cost this many times less.
const URGENT_DISCOUNT: f64 = 16.0;
/// A stride is the cost to one of these powers. The first narrows the intervals most for the time.
const POWERS: [f64; 4] = [0.5, 0.75, 1.0, 1.5];
const MOST_DOUBLINGS: f64 = 4.0;

/// In every how-manyeth round each cell is to run, given what a run of each costs. An urgent comparison
/// runs in every round, and the dear ones make room until it has half of the time. Strides are powers of
/// two, so the cells of a comparison always meet in the same rounds.
pub fn strides(comparisons: &[Open], costs: &[Duration]) -> BTreeMap<usize, usize> {
    let cost = |open: &Open| open.cells.iter().map(|&cell| costs[cell].as_secs_f64()).sum::<f64>();
    let price = |open: &Open| if open.is_urgent { cost(open) / URGENT_DISCOUNT } else { cost(open) };
    let cheapest = comparisons.iter().map(price).fold(f64::INFINITY, f64::min);
    let urgent =
        BTreeSet::from_iter(comparisons.iter().filter(|open| open.is_urgent).flat_map(|open| &open.cells));
    let urgent: Duration = urgent.into_iter().map(|&cell| costs[cell]).sum();

    let mut strides = BTreeMap::new();
    for power in POWERS {
        strides.clear();
        for open in comparisons {
            let doublings = if open.is_urgent { 0.0 } else { power * (cost(open) / cheapest).log2() };
            let stride = 1 << doublings.min(MOST_DOUBLINGS) as usize;
            for &cell in &open.cells {
                strides.entry(cell).and_modify(|own| *own = stride.min(*own)).or_insert(stride);
            }
        }
        let a_round: Duration = strides.iter().map(|(&cell, &stride)| costs[cell] / stride as u32).sum();
        if urgent.is_zero() || a_round <= 2 * urgent {
            break;
        }
    }
    strides
}
