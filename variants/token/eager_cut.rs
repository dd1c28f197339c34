//! A strength that loses as soon as it wakes need never be part of a filed run.

use super::parts::fused_sweep;
use super::parts::winner::Winner;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

pub struct EagerCut;

impl Solver for EagerCut {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About =
        About::new("eager-cut", "Cuts what loses on waking, before it is filed", Complexity::N_LOG_N)
            .parent("tags-reach", "two changes: cut before filing, build no segment on a zero");

    fn solve(raises: &[u32]) -> Winner {
        fused_sweep::solve::<false>(raises)
    }
}
