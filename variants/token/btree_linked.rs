//! A strength waits for one wake-up at a time, so the lists need no allocation.

use super::about::{About, Complexity};
use super::calendar::Calendar;
use super::lengths::LengthSet;
use super::runs::{PlaceSet, Runs};
use super::solver::Solver;
use super::sweep;
use super::winner::Winner;

pub struct BtreeLinked;

impl Solver for BtreeLinked {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About =
        About::new("btree-linked", "Two BTreeSets of runs, and linked wake-ups", Complexity::N_LOG_SQUARED_N)
            .parent("published", "one linked array for a vector a cell");

    fn solve(raises: &[u32]) -> Winner {
        sweep::solve::<Runs<PlaceSet, LengthSet>, Calendar>(raises)
    }
}
