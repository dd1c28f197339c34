//! A tree with a register of children to a node is a quarter as deep, and no dearer a level.

use super::parts::band_heads::Singles;
use super::parts::bucket_search::BucketSearch;
use super::parts::losing_elements;
use super::parts::losing_states::Wide;
use super::parts::outcome::Outcome;
use super::parts::tree_columns::Tree;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::cpu::{self, Kernel};
use crate::variants::common::lanes::{Lanes, ShortLanes};
use crate::variants::common::solver::Solver;

pub struct SparseWide;

impl Solver for SparseWide {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "sparse-wide",
        "Trees whose nodes are vectors, with the bucket table",
        Complexity::new("O(n log S log n)", 1.0),
    )
    .parent("sparse-tree", "two changes: vector nodes, the bucket table");

    fn solve(values: &[u32]) -> Outcome {
        cpu::dispatch(WideTree(values))
    }
}

struct WideTree<'a>(&'a [u32]);

impl Kernel for WideTree<'_> {
    type Output = Outcome;

    #[inline(always)]
    fn run<V16: ShortLanes, V32: Lanes<Element = u32>>(self) -> Outcome {
        losing_elements::solve::<BucketSearch, Wide, 3, u32, Tree<V32>>(self.0, &Singles(self.0))
    }
}
