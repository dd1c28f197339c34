//! Five bytes a state instead of eight, but two cache lines to a look-up instead of one.

use super::about::{About, Complexity};
use super::by_length;
use super::deques::FourDeques;
use super::outcome::Outcome;
use super::solver::Solver;
use super::tables::{MAX_N, StructOfArrays};

pub struct SoaFour;

impl Solver for SoaFour {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "soa-four",
        "Struct-of-arrays table and four deques, filled by length",
        Complexity::QUADRATIC,
    )
    .max_n(MAX_N)
    .parent("published", "struct of arrays for array of structs");

    fn solve(values: &[u32]) -> Outcome {
        by_length::solve::<StructOfArrays, FourDeques>(values)
    }
}
