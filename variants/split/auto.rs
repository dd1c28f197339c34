//! The fastest `split` solver for the size and the CPU.

use super::cubic::Cubic;
use super::parts::outcome::Outcome;
use super::sparse_rounds::SparseRounds;
use super::sparse_scan::SparseScan;
use super::sparse_wide::SparseWide;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::cpu::VectorPath;
use crate::variants::common::solver::Solver;

/// Up to here allocations decide. `constlab scale` checks this switch point and the others.
const CUBIC_UP_TO: usize = 11;
/// While the sums stay in cache, keeping rounds costs more than it saves.
const WIDE_UP_TO: usize = 100_000;

fn scan_up_to(path: VectorPath) -> usize {
    match path {
        VectorPath::Portable => 11_000,
        VectorPath::Avx2 => 22_000,
        VectorPath::Avx512 => 28_000,
    }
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
    .parent("sparse-scan", "choose the form by size and CPU");

    fn solve(values: &[u32]) -> Outcome {
        if values.len() <= CUBIC_UP_TO {
            Cubic::solve(values)
        } else if values.len() <= scan_up_to(VectorPath::current()) {
            SparseScan::solve(values)
        } else if values.len() <= WIDE_UP_TO {
            SparseWide::solve(values)
        } else {
            SparseRounds::solve(values)
        }
    }
}
