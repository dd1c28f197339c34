//! The fastest `split` solver for the size and the input.

use super::cubic::Cubic;
use super::parts::dense_band;
use super::parts::outcome::Outcome;
use super::parts::unevenness::{self, is_ruled_by_huge_values, unevenness};
use super::sparse_rounds::SparseRounds;
use super::sparse_scan::SparseScan;
use super::sparse_wide::SparseWide;
use super::wide_band::WideBand;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

/// Up to here allocations decide. `constlab scale` checks this switch point and the others.
const CUBIC_UP_TO: usize = 12;
/// While the sums stay in cache, keeping rounds costs more than it saves.
const WIDE_UP_TO: usize = 200_000;
/// The scan's long reads grow as n² times the unevenness, and the trees' work hardly faster than n.
const SCAN_UP_TO_UNEVEN_ELEMENTS: f64 = 5000.0;

fn suits_the_scan(values: &[u32]) -> bool {
    let is_within = |unevenness: f64| values.len() as f64 * unevenness <= SCAN_UP_TO_UNEVEN_ELEMENTS;
    is_within(unevenness::MOST) || is_within(unevenness(values))
}

pub struct Auto;

impl Solver for Auto {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "auto",
        "The recurrence for tiny cases, the scan while its reads stay short, then wide trees",
        Complexity::new("O(n log S log n)", 1.0),
    )
    .parent("sparse-scan", "choose the form by size and input")
    .picks_among_others();

    fn solve(values: &[u32]) -> Outcome {
        let n = values.len();
        if n <= CUBIC_UP_TO {
            Cubic::solve(values)
        } else if n <= dense_band::MAX_N {
            if suits_the_scan(values) { SparseScan::solve(values) } else { WideBand::solve(values) }
        } else if n <= WIDE_UP_TO || is_ruled_by_huge_values(values) {
            SparseWide::solve(values)
        } else {
            SparseRounds::solve(values)
        }
    }
}
