//! The design of the published solution: ordered sets of runs, by place and by length.

use super::about::{About, Complexity};
use super::lengths::LengthSet;
use super::runs::{PlaceSet, Runs};
use super::solver::Solver;
use super::sweep::{self, VectorPerCell};
use super::winner::Winner;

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
        sweep::solve::<Runs<PlaceSet, LengthSet>, VectorPerCell>(raises)
    }
}
