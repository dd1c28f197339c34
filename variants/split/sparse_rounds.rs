//! One row waits for each cache miss in turn. Many rows need not.

use super::parts::band_heads::Singles;
use super::parts::outcome::Outcome;
use super::parts::tree_columns::Tree;
use super::parts::{losing_elements, octave_rounds};
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::cpu::{self, Kernel};
use crate::variants::common::lanes::{Lanes, ShortLanes};
use crate::variants::common::solver::Solver;

pub struct SparseRounds;

impl Solver for SparseRounds {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "sparse-rounds",
        "Wide trees, after a pass 1 that takes many rows at once",
        Complexity::new("O(n log S log n)", 1.0),
    )
    .parent("sparse-wide", "pass 1 for 64 rows at once");

    fn solve(values: &[u32]) -> Outcome {
        cpu::dispatch(Rounds(values))
    }
}

struct Rounds<'a>(&'a [u32]);

impl Kernel for Rounds<'_> {
    type Output = Outcome;

    #[inline(always)]
    fn run<V16: ShortLanes, V32: Lanes<Element = u32>>(self) -> Outcome {
        let states = octave_rounds::find::<V32>(self.0);
        losing_elements::from_states::<_, _, Tree<V32>>(self.0.len(), &states, &Singles(self.0), true)
    }
}
