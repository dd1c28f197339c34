//! Below a front there are so few strengths that a few vectors hold a bit for each.

use super::parts::bit_sweep::BitSweep;
use super::parts::front;
use super::parts::reach::Reach;
use super::parts::winner::Winner;
use super::weak_word::WeakWord;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

pub struct FrontBits;

impl Solver for FrontBits {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About = About::new(
        "front-bits",
        "Decides all the strengths below the front together, in vectors of bits",
        Complexity::new("O(n √n)", 1.5),
    )
    .parent("falling-front", "a bit for every strength");

    fn solve(raises: &[u32]) -> Winner {
        let reach = Reach::new(raises);
        front::solve::<BitSweep>(&reach).unwrap_or_else(|| WeakWord::solve_within(&reach))
    }
}
