//! Bit operations where losing states are dense, for weak strengths, and the sweep beyond.

use super::about::{About, Complexity};
use super::fused;
use super::reach::Reach;
use super::solver::Solver;
use super::weak::{LIMIT, WeakStrengths};
use super::winner::Winner;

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
        let mut weak = WeakStrengths::new();
        let reach = Reach::new(raises);
        if reach.strongest() < LIMIT {
            reach.raises.iter().rev().for_each(|&raise| weak.step(raise, 0));
        } else {
            fused::sweep::<true, LIMIT>(&reach, |raise, free_above| weak.step(raise, free_above));
        }
        Winner::when_start_loses(weak.weakest_lost())
    }
}
