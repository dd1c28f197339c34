//! A strength that loses as soon as it wakes need never be part of a filed run.

use super::about::{About, Complexity};
use super::fused;
use super::solver::Solver;
use super::winner::Winner;

pub struct EagerCut;

impl Solver for EagerCut {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About =
        About::new("eager-cut", "Cuts what loses on waking, before it is filed", Complexity::N_LOG_N)
            .parent("tags-reach", "cut before filing");

    fn solve(raises: &[u32]) -> Winner {
        fused::solve::<false>(raises)
    }
}
