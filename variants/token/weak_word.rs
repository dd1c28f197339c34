//! Bit operations where losing states are dense, for weak strengths, and the sweep beyond.

use super::parts::fused_sweep;
use super::parts::reach::Reach;
use super::parts::weak_strengths::Word;
use super::parts::winner::Winner;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

pub struct WeakWord;

impl Solver for WeakWord {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About = About::new(
        "weak-word",
        "Decides the strengths below 64 together, in the bits of one word",
        Complexity::N_LOG_N,
    )
    .parent("look-ahead", "a bit for each weak strength");

    fn solve(raises: &[u32]) -> Winner {
        Self::solve_within(&Reach::new(raises))
    }
}

impl WeakWord {
    pub fn solve_within(reach: &Reach) -> Winner {
        if reach.strongest() < Word::LIMIT {
            return Word::solve_alone(reach);
        }
        let mut weak = Word::new();
        fused_sweep::sweep::<true, { Word::LIMIT }>(reach, |raise, free_above| weak.step(raise, free_above));
        weak.winner()
    }
}
