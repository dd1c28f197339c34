//! The design of the published solution: ordered sets of runs, by place and by length.

use super::parts::plain_sweep::{self, VectorPerCell};
use super::parts::run_finder::{PlaceSet, Runs};
use super::parts::runs_by_length::LengthSet;
use super::parts::winner::Winner;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

pub struct Published;

impl Solver for Published {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About = About::new(
        "published",
        "Two BTreeSets of runs, and a vector of wake-ups a cell",
        Complexity::N_LOG_SQUARED_N,
    )
    .parent("table", "visit only the losing states");

    fn solve(raises: &[u32]) -> Winner {
        plain_sweep::solve::<Runs<PlaceSet, LengthSet>, VectorPerCell>(raises)
    }
}
