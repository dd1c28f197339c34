//! The design of the published solution. Split points move one way, so both windows slide.

use super::about::{About, Complexity};
use super::by_length;
use super::deques::FourDeques;
use super::outcome::Outcome;
use super::solver::Solver;
use super::tables::{ArrayOfStructs, MAX_N};

pub struct Published;

impl Solver for Published {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "published",
        "Array-of-structs table, split-point table and four deques, filled by length",
        Complexity::QUADRATIC,
    )
    .max_n(MAX_N)
    .parent("cubic", "monotonic deques slide the windows");

    fn solve(values: &[u32]) -> Outcome {
        by_length::solve::<ArrayOfStructs, FourDeques>(values)
    }
}
