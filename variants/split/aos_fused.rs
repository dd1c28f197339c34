//! A signed score orders wins and losses together, which halves the deques.

use super::parts::deques::FusedDeque;
use super::parts::fill_by_length;
use super::parts::outcome::Outcome;
use super::parts::tables::{ArrayOfStructs, MAX_N};
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

pub struct AosFused;

impl Solver for AosFused {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "aos-fused",
        "Array-of-structs table and fused deques, filled by length",
        Complexity::QUADRATIC,
    )
    .max_n(MAX_N)
    .parent("published", "one fused deque a line for two");

    fn solve(values: &[u32]) -> Outcome {
        fill_by_length::solve::<ArrayOfStructs, FusedDeque>(values)
    }
}
