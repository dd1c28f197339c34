//! The fastest `split` solver for the size and the CPU.

use super::cubic::Cubic;
use super::parts::outcome::Outcome;
use super::sparse_band::SparseBand;
use super::sparse_wide::SparseWide;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::cpu::VectorPath;
use crate::variants::common::solver::Solver;

/// Up to here the recurrence's two allocations beat the sparse algorithm's dozen.
/// `constlab scale` checks this switch point and the next.
const CUBIC_UP_TO: usize = 14;

/// The wider the lanes, the longer the quadratic sweep stays ahead of the trees.
fn sweep_up_to(path: VectorPath) -> usize {
    match path {
        VectorPath::Portable => 5_500,
        VectorPath::Avx2 => 15_000,
        VectorPath::Avx512 => 28_000,
    }
}

pub struct Auto;

impl Solver for Auto {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "auto",
        "The recurrence for tiny cases, then the banded sweep, then wide trees",
        Complexity::new("O(n log S log n)", 1.0),
    )
    .parent("sparse-band", "choose the form by size and CPU");

    fn solve(values: &[u32]) -> Outcome {
        if values.len() <= CUBIC_UP_TO {
            Cubic::solve(values)
        } else if values.len() <= sweep_up_to(VectorPath::current()) {
            SparseBand::solve(values)
        } else {
            SparseWide::solve(values)
        }
    }
}
