//! The sparse algorithm in tree form, which leaves no quadratic term.

use super::about::{About, Complexity};
use super::heads::Singles;
use super::lanes::Portable;
use super::losing::Wide;
use super::outcome::Outcome;
use super::search::BinarySearch;
use super::solver::Solver;
use super::sparse;
use super::tree::Tree;

pub struct SparseTree;

impl Solver for SparseTree {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "sparse-tree",
        "Visits only losing states, with binary trees over the columns",
        Complexity::new("O(n log S log n)", 1.0),
    )
    .parent("sparse-scalar", "binary trees for the row sweep");

    fn solve(values: &[u32]) -> Outcome {
        sparse::solve::<BinarySearch, Wide, 3, u32, Tree<Portable<u32, 2>>>(values, &Singles(values))
    }
}
