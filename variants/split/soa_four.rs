//! Five bytes a state instead of eight, but two cache lines to a look-up instead of one.

use super::parts::deques::FourDeques;
use super::parts::fill_by_length;
use super::parts::outcome::Outcome;
use super::parts::tables::{MAX_N, StructOfArrays};
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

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
        fill_by_length::solve::<StructOfArrays, FourDeques>(values)
    }
}
