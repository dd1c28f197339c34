//! Ranks halve the deques, at the price of a sort. A signed score leaves 15 bits for the rank.

use super::parts::fill_without_tables;
use super::parts::outcome::Outcome;
use super::parts::ranks::Ranks;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

pub struct NarrowRanks;

impl Solver for NarrowRanks {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "narrow-ranks",
        "Deque entries of four bytes: a compressed 16-bit value and a 16-bit place",
        Complexity::QUADRATIC,
    )
    .max_n(i16::MAX as usize)
    .parent("no-tables", "values compressed to 16 bits");

    fn solve(values: &[u32]) -> Outcome {
        let ranks = Ranks::new(values);
        ranks.restore(fill_without_tables::solve::<i32>(values, &ranks.of_position))
    }
}
