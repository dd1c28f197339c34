//! The sparse algorithm in vector form: AVX-512, AVX2 or portable, chosen at run time.

use super::about::{About, Complexity};
use super::columns;
use super::outcome::Outcome;
use super::search::BinarySearch;
use super::solver::Solver;

pub struct SparseVector;

impl Solver for SparseVector {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About =
        About::new("sparse-vector", "Sweeps the rows as vectors of 16-bit ranks", Complexity::QUADRATIC)
            .max_n(200_000)
            .parent("sparse-scalar", "sweep in vector lanes");

    fn solve(values: &[u32]) -> Outcome {
        columns::solve::<BinarySearch>(values)
    }
}
