//! The sparse algorithm in tree form, which leaves no quadratic term.
//!
//! One tree holds the least cover under each node, and answers row windows. The other takes a row
//! cover for a range of columns at O(log n) nodes. While a column's cover stays the same,
//! `min(max(cover, x), max(cover, y)) = max(cover, min(x, y))`, so those row covers can wait in
//! the tree until the cover changes or the window is read.

use super::parts::band_heads::Singles;
use super::parts::losing_elements;
use super::parts::losing_states::Wide;
use super::parts::outcome::Outcome;
use super::parts::prefix_sums::BinarySearch;
use super::parts::tree_columns::Tree;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::lanes::Portable;
use crate::variants::common::solver::Solver;

pub struct SparseTree;

impl Solver for SparseTree {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "sparse-tree",
        "Visits only losing states, with binary trees over the columns",
        Complexity::new("O(n log S log n)", 1.0),
    )
    .parent("sparse-scalar", "three changes: binary trees, a layered bitset, prefetching");

    fn solve(values: &[u32]) -> Outcome {
        losing_elements::solve::<BinarySearch, Wide, 3, u32, Tree<Portable<u32, 2>>>(values, &Singles(values))
    }
}
