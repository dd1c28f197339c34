//! A signed score orders wins and losses together, which halves the deques.

use super::about::{About, Complexity};
use super::by_length;
use super::deques::FusedDeque;
use super::outcome::Outcome;
use super::solver::Solver;
use super::tables::{ArrayOfStructs, MAX_N};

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
        by_length::solve::<ArrayOfStructs, FusedDeque>(values)
    }
}
