//! In row order each table entry is read right after it is made, so neither table is needed.

use super::parts::fill_without_tables;
use super::parts::outcome::Outcome;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

pub struct NoTables;

impl Solver for NoTables {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "no-tables",
        "Keeps only the deques; split points come from a moving pointer",
        Complexity::QUADRATIC,
    )
    .max_n(20_000)
    .parent("row-order", "drop both tables");

    fn solve(values: &[u32]) -> Outcome {
        fill_without_tables::solve::<i64>(values, values)
    }
}
