//! The plain DP over (cell, strength), at O(1) a state.

use super::parts::winner::Winner;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

pub struct Table;

impl Solver for Table {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About =
        About::new("table", "Decides every state, cell by cell", Complexity::QUADRATIC).max_n(100_000);

    fn solve(raises: &[u32]) -> Winner {
        let n = raises.len();
        // Of each strength's row of the table, only its nearest losing cell is ever read.
        let mut nearest_loss = vec![n as u32 + 1; n + 1];
        for cell in (1..=n).rev() {
            let raise = raises[cell - 1];
            // Strengths from this one up that have no move to a losing state.
            let mut without_win = 0;
            for strength in (1..=n - cell).rev() {
                let nearest = &mut nearest_loss[strength];
                without_win = if *nearest as usize > cell + strength { without_win + 1 } else { 0 };
                if without_win > raise {
                    *nearest = cell as u32;
                }
            }
        }
        Winner::when_start_loses(nearest_loss[1] == 1)
    }
}
