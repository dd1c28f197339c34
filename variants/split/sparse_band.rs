//! The dense recurrence where it is cheapest, for short states, and the sparse one beyond.
//!
//! A row has about as many losing states at each doubling of the length, so many of them are
//! short. The sparse passes spend hundreds of instructions on each. Reading every child of every
//! short state is cheaper, since it has no branch and fills every lane.

use super::parts::bucket_search::BucketSearch;
use super::parts::dense_band::{self, Band};
use super::parts::losing_elements;
use super::parts::losing_states::Narrow;
use super::parts::outcome::Outcome;
use super::parts::vector_columns::Blocks;
use super::sparse_buckets::SparseBuckets;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::cpu::{self, Kernel};
use crate::variants::common::lanes::{Lanes, ShortLanes};
use crate::variants::common::solver::Solver;

pub struct SparseBand;

impl Solver for SparseBand {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "sparse-band",
        "Short states by the recurrence in vector lanes, and the rest as before",
        Complexity::QUADRATIC,
    )
    .max_n(dense_band::MAX_N)
    .parent("sparse-buckets", "a dense band for the short states");

    fn solve(values: &[u32]) -> Outcome {
        // The start must lie outside the band.
        if values.len() <= dense_band::WIDTH {
            SparseBuckets::solve(values)
        } else {
            dense_band::solve_beyond(values, |band| cpu::dispatch(Sweep(values, band)))
        }
    }
}

struct Sweep<'a>(&'a [u32], &'a Band);

impl Kernel for Sweep<'_> {
    type Output = Outcome;

    #[inline(always)]
    fn run<V16: ShortLanes, V32: Lanes<Element = u32>>(self) -> Outcome {
        losing_elements::solve::<BucketSearch, Narrow, 1, u16, Blocks<V16>>(self.0, self.1)
    }
}
