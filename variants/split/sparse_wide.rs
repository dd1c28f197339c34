//! A tree with a register of children to a node is a quarter as deep, and no dearer a level.

use super::about::{About, Complexity};
use super::buckets::BucketSearch;
use super::cpu::{self, Kernel};
use super::heads::Singles;
use super::lanes::{Lanes, ShortLanes};
use super::losing::Wide;
use super::outcome::Outcome;
use super::solver::Solver;
use super::sparse;
use super::tree::Tree;

pub struct SparseWide;

impl Solver for SparseWide {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "sparse-wide",
        "Trees whose nodes are vectors, with the bucket table",
        Complexity::new("O(n log S log n)", 1.0),
    )
    .parent("sparse-buckets", "wide trees for the row sweep");

    fn solve(values: &[u32]) -> Outcome {
        cpu::dispatch(WideTree(values))
    }
}

struct WideTree<'a>(&'a [u32]);

impl Kernel for WideTree<'_> {
    type Output = Outcome;

    #[inline(always)]
    fn run<V16: ShortLanes, V32: Lanes<Element = u32>>(self) -> Outcome {
        sparse::solve::<BucketSearch, Wide, 3, u32, Tree<V32>>(self.0, &Singles(self.0))
    }
}
