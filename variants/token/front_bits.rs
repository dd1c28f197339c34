//! Below a front there are so few strengths that a few vectors hold a bit for each.

use super::falling_front::FallingFront;
use super::parts::bit_sweep::BitSweep;
use super::parts::front::FrontSweep;
use super::parts::front_plan::plan;
use super::parts::reach::Reach;
use super::parts::weak_strengths::Word;
use super::parts::winner::Winner;
use super::weak_word::WeakWord;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::cpu::VectorPath;
use crate::variants::common::solver::Solver;

pub struct FrontBits;

impl Solver for FrontBits {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About = About::new(
        "front-bits",
        "Decides all the strengths below a low front together, in vectors of bits",
        Complexity::N_LOG_N,
    )
    .parent("falling-front", "a bit for every strength");

    fn solve(raises: &[u32]) -> Winner {
        Self::solve_within(&Reach::new(raises))
    }
}

impl FrontBits {
    pub fn solve_within(reach: &Reach) -> Winner {
        if reach.strongest() < Word::LIMIT {
            return Word::solve_alone(reach);
        }
        let fronts = plan(reach);
        if is_too_high(&fronts, reach.raises.len()) {
            return FallingFront::solve_as_planned(reach, &fronts);
        }
        BitSweep::sweep(reach, &fronts).map_or_else(|_| WeakWord::solve_within(reach), |weak| weak.winner())
    }
}

/// Bits cost the front's height on every cell, and the losing states alone cost its logarithm.
fn is_too_high(fronts: &[usize], cells: usize) -> bool {
    let in_vectors = (600 + 4 * (cells as f64).sqrt() as usize).min(3000);
    let most = if VectorPath::current() == VectorPath::Portable { in_vectors / 3 } else { in_vectors };
    // Even raises start the front at 1.5 times its mean. More tells of long runs, which are dear in bits.
    fronts.iter().sum::<usize>() / fronts.len() > most || fronts[0] > most + most / 2
}
