//! The raises are all known, and show which runs only a zero will ever cut.

use super::about::{About, Complexity};
use super::fused;
use super::solver::Solver;
use super::winner::Winner;

pub struct LookAhead;

impl Solver for LookAhead {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About = About::new(
        "look-ahead",
        "Files only the runs that a cell before the next zero can cut",
        Complexity::N_LOG_N,
    )
    .parent("eager-cut", "leave short runs unfiled");

    fn solve(raises: &[u32]) -> Winner {
        fused::solve::<true>(raises)
    }
}
