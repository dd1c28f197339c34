//! The raises are all known, and show which runs only a zero will ever cut.

use super::parts::fused_sweep;
use super::parts::winner::Winner;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

pub struct LookAhead;

impl Solver for LookAhead {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About = About::new(
        "look-ahead",
        "Files only the segments that a cell before the next zero can cut",
        Complexity::N_LOG_N,
    )
    .parent("eager-cut", "leave short segments unfiled");

    fn solve(raises: &[u32]) -> Winner {
        fused_sweep::solve::<true>(raises)
    }
}
