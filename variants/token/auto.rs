//! The fastest `token` solver for the size.

use super::parts::reach::Reach;
use super::parts::weak_strengths::WeakStrengths;
use super::parts::winner::Winner;
use super::weak_word::WeakWord;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

/// Fewer bits make a shorter chain of steps a cell, so they win wherever they are enough.
type Tiny = WeakStrengths<4>;

pub struct Auto;

impl Solver for Auto {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About = About::new(
        "auto",
        "A word of 16 strengths for tiny cases, and weak-word for the rest",
        Complexity::N_LOG_N,
    )
    .parent("weak-word", "choose the form by size");

    fn solve(raises: &[u32]) -> Winner {
        if raises.len() < Tiny::LIMIT {
            Tiny::solve_alone(&Reach::new(raises))
        } else {
            WeakWord::solve(raises)
        }
    }
}
