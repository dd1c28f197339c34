//! Both changes to the published design at once, to show whether they interact.

use super::about::{About, Complexity};
use super::by_length;
use super::deques::FusedDeque;
use super::outcome::Outcome;
use super::solver::Solver;
use super::tables::{MAX_N, StructOfArrays};

pub struct SoaFused;

impl Solver for SoaFused {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "soa-fused",
        "Struct-of-arrays table and fused deques, filled by length",
        Complexity::QUADRATIC,
    )
    .max_n(MAX_N)
    .parent("aos-fused", "struct of arrays for array of structs");

    fn solve(values: &[u32]) -> Outcome {
        by_length::solve::<StructOfArrays, FusedDeque>(values)
    }
}
