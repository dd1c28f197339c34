//! The fastest `token` solver for the size and the CPU.

use super::falling_front::FallingFront;
use super::parts::bit_sweep::BitSweep;
use super::parts::front;
use super::parts::reach::Reach;
use super::parts::weak_strengths::WeakStrengths;
use super::parts::winner::Winner;
use super::weak_word::WeakWord;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::cpu::VectorPath;
use crate::variants::common::solver::Solver;

/// Fewer bits make a shorter chain of steps a cell, so they win wherever they are enough.
type Tiny = WeakStrengths<2>;
type Small = WeakStrengths<4>;

/// A bit for every strength costs √n a cell, and the losing states alone cost log n.
const MOST_CELLS_IN_VECTORS: usize = 2_000_000;
const MOST_CELLS_IN_WORDS: usize = 20_000;

pub struct Auto;

impl Solver for Auto {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About = About::new(
        "auto",
        "A narrow word for few strengths, falling-front for the largest cases, else front-bits",
        Complexity::N_LOG_N,
    )
    .parent("front-bits", "choose the form by size and CPU");

    fn solve(raises: &[u32]) -> Winner {
        let reach = Reach::new(raises);
        match reach.strongest() {
            0..Tiny::LIMIT => Tiny::solve_alone(&reach),
            Tiny::LIMIT..Small::LIMIT => Small::solve_alone(&reach),
            _ => solve_below_front(&reach).unwrap_or_else(|| WeakWord::solve_within(&reach)),
        }
    }
}

fn solve_below_front(reach: &Reach) -> Option<Winner> {
    let cells = reach.raises.len();
    let has_vectors = || VectorPath::current() != VectorPath::Portable;
    if cells <= MOST_CELLS_IN_WORDS || (cells <= MOST_CELLS_IN_VECTORS && has_vectors()) {
        front::solve::<BitSweep>(reach)
    } else {
        front::solve::<FallingFront>(reach)
    }
}
