//! News of a strong state travels down slowly, and seldom gets to the start in time.

use super::parts::front::{self, Collapse, FrontSweep};
use super::parts::fused_sweep;
use super::parts::reach::Reach;
use super::parts::weak_strengths::Word;
use super::parts::winner::Winner;
use super::weak_word::WeakWord;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

pub struct FallingFront;

impl Solver for FallingFront {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About = About::new(
        "falling-front",
        "Follows a few times √n strengths, and proves that the rest do not matter",
        Complexity::N_LOG_N,
    )
    .parent("weak-word", "leave out the strengths above a front");

    fn solve(raises: &[u32]) -> Winner {
        let reach = Reach::new(raises);
        front::solve::<Self>(&reach).unwrap_or_else(|| WeakWord::solve_within(&reach))
    }
}

impl FrontSweep for FallingFront {
    fn sweep(reach: &Reach, front: usize) -> Result<Word, Collapse> {
        let mut weak = Word::new();
        let visit = |raise, free_above| weak.step(raise, free_above);
        if front < reach.strongest() {
            fused_sweep::sweep_below_front::<{ Word::LIMIT }>(reach.raises, front, visit)?;
        } else {
            fused_sweep::sweep::<true, { Word::LIMIT }>(reach, visit);
        }
        Ok(weak)
    }
}
