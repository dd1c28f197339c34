//! The fastest `token` solver for the size.

use super::eager_cut::EagerCut;
use super::look_ahead::LookAhead;
use super::solver::{About, Complexity, Solver};
use super::table::Table;
use super::winner::Winner;

/// Up to here the table's single allocation beats any sweep. `constlab scale` checks both points.
const TABLE_UP_TO: usize = 64;
/// Up to here few runs are filed, and looking ahead costs more than it saves.
const EAGER_CUT_UP_TO: usize = 1500;

pub struct Auto;

impl Solver for Auto {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About =
        About::new("auto", "The table for tiny cases, then eager-cut, then look-ahead", Complexity::N_LOG_N)
            .parent("look-ahead", "choose the form by size");

    fn solve(raises: &[u32]) -> Winner {
        if raises.len() <= TABLE_UP_TO {
            Table::solve(raises)
        } else if raises.len() <= EAGER_CUT_UP_TO {
            EagerCut::solve(raises)
        } else {
            LookAhead::solve(raises)
        }
    }
}
