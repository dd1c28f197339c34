//! News of a strong state travels down slowly, and seldom gets to the start in time.

use super::parts::front::{Collapse, FrontSweep};
use super::parts::front_plan::plan;
use super::parts::fused_sweep;
use super::parts::reach::Reach;
use super::parts::weak_strengths::Word;
use super::parts::winner::Winner;
use super::weak_word::WeakWord;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

/// Watching the front pays only if the strengths in reach are this many times as many.
const LEAST_GAIN: usize = 6;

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
        if reach.strongest() < Word::LIMIT {
            return Word::solve_alone(&reach);
        }
        Self::solve_as_planned(&reach, &plan(&reach))
    }
}

impl FallingFront {
    pub fn solve_as_planned(reach: &Reach, fronts: &[usize]) -> Winner {
        if fronts[0] * LEAST_GAIN > reach.strongest() {
            return WeakWord::solve_within(reach);
        }
        Self::sweep(reach, fronts).map_or_else(|_| WeakWord::solve_within(reach), |weak| weak.winner())
    }
}

impl FrontSweep for FallingFront {
    fn sweep(reach: &Reach, fronts: &[usize]) -> Result<Word, Collapse> {
        // A higher front costs only its logarithm, so this sweep can afford a margin.
        let front = reach.strongest().min(fronts[0] + fronts[0] / 2);
        let mut weak = Word::new();
        let visit = |raise, free_above| weak.step(raise, free_above);
        fused_sweep::sweep_below_front::<{ Word::LIMIT }>(reach, front, visit)?;
        Ok(weak)
    }
}
