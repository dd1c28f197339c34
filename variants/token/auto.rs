//! The fastest `token` solver for the strengths in reach.

use super::front_bits::FrontBits;
use super::parts::reach::Reach;
use super::parts::weak_strengths::WeakStrengths;
use super::parts::winner::Winner;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

/// Fewer bits make a shorter chain of steps a cell, so they win wherever they are enough.
type Tiny = WeakStrengths<2>;
type Small = WeakStrengths<4>;

pub struct Auto;

impl Solver for Auto {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About =
        About::new("auto", "A narrow word for few strengths, else front-bits", Complexity::N_LOG_N)
            .parent("front-bits", "a narrower word for few strengths")
            .picks_among_others();

    fn solve(raises: &[u32]) -> Winner {
        let reach = Reach::new(raises);
        match reach.strongest() {
            0..Tiny::LIMIT => Tiny::solve_alone(&reach),
            Tiny::LIMIT..Small::LIMIT => Small::solve_alone(&reach),
            _ => FrontBits::solve_within(&reach),
        }
    }
}
