//! Both changes to the published design at once, to show whether they interact.

use super::parts::deques::FusedDeque;
use super::parts::fill_by_length;
use super::parts::outcome::Outcome;
use super::parts::tables::{MAX_N, StructOfArrays};
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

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
        fill_by_length::solve::<StructOfArrays, FusedDeque>(values)
    }
}
