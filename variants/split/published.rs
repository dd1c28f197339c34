//! The design of the published solution. Split points move one way, so both windows slide.

use super::parts::deques::FourDeques;
use super::parts::fill_by_length;
use super::parts::outcome::Outcome;
use super::parts::tables::{ArrayOfStructs, MAX_N};
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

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
        fill_by_length::solve::<ArrayOfStructs, FourDeques>(values)
    }
}
