//! A strength waits for one wake-up at a time, so the lists need no allocation.

use super::parts::plain_sweep;
use super::parts::run_finder::{PlaceSet, Runs};
use super::parts::runs_by_length::LengthSet;
use super::parts::winner::Winner;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::calendar::Calendar;
use crate::variants::common::solver::Solver;

pub struct BtreeLinked;

impl Solver for BtreeLinked {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About =
        About::new("btree-linked", "Two BTreeSets of runs, and linked wake-ups", Complexity::N_LOG_SQUARED_N)
            .parent("published", "one linked array for a vector a cell");

    fn solve(raises: &[u32]) -> Winner {
        plain_sweep::solve::<Runs<PlaceSet, LengthSet>, Calendar>(raises)
    }
}
