//! The fastest `split` solver for the size and the input.

use super::cubic::Cubic;
use super::parts::dense_band;
use super::parts::outcome::Outcome;
use super::parts::window_scan::Work;
use super::sparse_rounds::SparseRounds;
use super::sparse_scan::{SparseScan, scan_unless};
use super::sparse_wide::SparseWide;
use super::wide_band::finish_by_trees;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::cpu::VectorPath;
use crate::variants::common::solver::Solver;

/// Up to here allocations decide. `constlab scale` checks this switch point and the others.
const CUBIC_UP_TO: usize = 12;
/// While the sums stay in cache, keeping rounds costs more than it saves.
const WIDE_UP_TO: usize = 200_000;
/// A few huge values leave rows with octaves that hold no losing state, and rounds with little to do.
const MOST_OVER_MEAN_FOR_ROUNDS: u64 = 32;
/// Far vectors for each element, which cost a few hundredths of the trees' time. Fewer tell too little.
const TRIAL_VECTORS: usize = 4;

/// What the trees cost more than the scan for a losing state, in vectors that it could read instead.
fn tree_cost_vectors() -> usize {
    if VectorPath::current() == VectorPath::Portable { 140 } else { 70 }
}

/// At worst the far vectors grow as the square of the rows, and the losing states as the rows.
fn trees_would_finish_first(work: Work, n: usize) -> bool {
    let done = work.rows as f64 / n as f64;
    work.far_vectors > TRIAL_VECTORS * n
        && work.far_vectors as f64 * (1.0 / done - done) > (tree_cost_vectors() * work.losing_states) as f64
}

fn has_huge_values(values: &[u32]) -> bool {
    let mean = values.iter().map(|&value| u64::from(value)).sum::<u64>() / values.len() as u64;
    values.iter().any(|&value| u64::from(value) > MOST_OVER_MEAN_FOR_ROUNDS * (mean + 1))
}

pub struct Auto;

impl Solver for Auto {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "auto",
        "The recurrence for tiny cases, then the window scan, then wide trees",
        Complexity::new("O(n log S log n)", 1.0),
    )
    .parent("sparse-scan", "choose the form by size and input");

    fn solve(values: &[u32]) -> Outcome {
        let n = values.len();
        if n <= CUBIC_UP_TO {
            Cubic::solve(values)
        } else if n <= dense_band::WIDTH {
            SparseScan::solve(values)
        } else if n <= dense_band::MAX_N {
            dense_band::solve_beyond(values, |band| {
                scan_unless(values, band, &mut |work| trees_would_finish_first(work, n))
                    .unwrap_or_else(|| finish_by_trees(values, band))
            })
        } else if n <= WIDE_UP_TO || has_huge_values(values) {
            SparseWide::solve(values)
        } else {
            SparseRounds::solve(values)
        }
    }
}
