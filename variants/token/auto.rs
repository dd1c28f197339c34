//! The fastest `token` solver for the size.

use super::about::{About, Complexity};
use super::solver::Solver;
use super::table::Table;
use super::weak_word::WeakWord;
use super::winner::Winner;

/// Up to here the table has so few states that it beats the word. `constlab scale` checks this.
const TABLE_UP_TO: usize = 12;

pub struct Auto;

impl Solver for Auto {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About =
        About::new("auto", "The table for tiny cases, and weak-word for the rest", Complexity::N_LOG_N)
            .parent("weak-word", "choose the form by size");

    fn solve(raises: &[u32]) -> Winner {
        if raises.len() <= TABLE_UP_TO { Table::solve(raises) } else { WeakWord::solve(raises) }
    }
}
