//! The fastest `split` solver for the size and the input.

use super::cubic::Cubic;
use super::parts::dense_band;
use super::parts::outcome::Outcome;
use super::parts::window_scan::Work;
use super::sparse_rounds::SparseRounds;
use super::sparse_scan::{SparseScan, scan_unless};
use super::sparse_wide::SparseWide;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

/// Up to here allocations decide. `constlab scale` checks this switch point and the others.
const CUBIC_UP_TO: usize = 11;
/// While the sums stay in cache, keeping rounds costs more than it saves.
const WIDE_UP_TO: usize = 100_000;
/// Up to here the trees are never enough faster to pay for a fresh start.
const SCAN_UP_TO: usize = 7000;
/// What the trees cost more than the scan for a losing state, in vectors that it could read instead.
const TREE_COST_VECTORS: usize = 96;
/// Far vectors for each element, which cost a few hundredths of the trees' time. Fewer tell too little.
const TRIAL_VECTORS: usize = 8;

/// At worst the far vectors grow as the square of the rows, and the losing states as the rows.
fn trees_would_finish_first(work: &Work, n: usize) -> bool {
    let Work { rows, losing_states, far_vectors } = *work;
    let done = rows as f64 / n as f64;
    far_vectors > TRIAL_VECTORS * n
        && far_vectors as f64 * (1.0 / done - done) > (TREE_COST_VECTORS * losing_states) as f64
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
        } else if n <= SCAN_UP_TO {
            SparseScan::solve(values)
        } else if n <= dense_band::MAX_N {
            scan_unless(values, |work| trees_would_finish_first(work, n))
                .unwrap_or_else(|| SparseWide::solve(values))
        } else if n <= WIDE_UP_TO {
            SparseWide::solve(values)
        } else {
            SparseRounds::solve(values)
        }
    }
}
