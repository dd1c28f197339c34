//! The band spares the trees their shortest states, and its 16-bit ranks double a node's children.

use super::parts::bucket_search::BucketSearch;
use super::parts::dense_band::{self, Band};
use super::parts::losing_elements;
use super::parts::losing_states::Narrow;
use super::parts::outcome::Outcome;
use super::parts::tree_columns::Tree;
use super::sparse_wide::SparseWide;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::cpu::{self, Kernel};
use crate::variants::common::lanes::{Lanes, ShortLanes};
use crate::variants::common::solver::Solver;

pub struct WideBand;

impl Solver for WideBand {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "wide-band",
        "Short states by the recurrence in vector lanes, and wide trees of compressed values for the rest",
        Complexity::new("O(n log S log n)", 1.0),
    )
    .max_n(dense_band::MAX_N)
    .parent("sparse-wide", "start from the dense band, in its 16-bit values");

    fn solve(values: &[u32]) -> Outcome {
        if values.len() <= dense_band::WIDTH {
            SparseWide::solve(values)
        } else {
            dense_band::solve_beyond(values, |band| cpu::dispatch(Trees(values, band)))
        }
    }
}

struct Trees<'a>(&'a [u32], &'a Band);

impl Kernel for Trees<'_> {
    type Output = Outcome;

    #[inline(always)]
    fn run<V16: ShortLanes, V32: Lanes<Element = u32>>(self) -> Outcome {
        losing_elements::solve::<BucketSearch, Narrow, 2, u16, Tree<V16>>(self.0, self.1)
    }
}
