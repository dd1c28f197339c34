//! The fastest `token` solver for the size.

use super::look_ahead::LookAhead;
use super::solver::{About, Complexity, Solver};
use super::table::Table;
use super::winner::Winner;

/// Up to here the table's single allocation beats any sweep. `constlab scale` checks this.
const TABLE_UP_TO: usize = 56;

pub struct Auto;

impl Solver for Auto {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About =
        About::new("auto", "The table for tiny cases, and look-ahead for the rest", Complexity::N_LOG_N)
            .parent("look-ahead", "choose the form by size");

    fn solve(raises: &[u32]) -> Winner {
        if raises.len() <= TABLE_UP_TO { Table::solve(raises) } else { LookAhead::solve(raises) }
    }
}
