//! The sparse algorithm in vector form: AVX-512, AVX2 or portable, chosen at run time.

use super::parts::outcome::Outcome;
use super::parts::prefix_sums::BinarySearch;
use super::parts::vector_columns;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

pub struct SparseVector;

impl Solver for SparseVector {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "sparse-vector",
        "Sweeps the rows as vectors of compressed 16-bit values",
        Complexity::QUADRATIC,
    )
    .max_n(200_000)
    .parent("sparse-scalar", "three changes: vector lanes, 16-bit values, 8-byte states");

    fn solve(values: &[u32]) -> Outcome {
        vector_columns::solve::<BinarySearch>(values)
    }
}
