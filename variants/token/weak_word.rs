//! Bit operations where losing states are dense, for weak strengths, and the sweep beyond.

use super::about::{About, Complexity};
use super::fused;
use super::reach::Reach;
use super::solver::Solver;
use super::weak::WeakStrengths;
use super::winner::Winner;

type Word = WeakStrengths<6>;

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
        let reach = Reach::new(raises);
        if reach.strongest() < Word::LIMIT {
            return Word::solve_alone(&reach);
        }
        let mut weak = Word::new();
        fused::sweep::<true, { Word::LIMIT }>(&reach, |raise, free_above| weak.step(raise, free_above));
        weak.winner()
    }
}
