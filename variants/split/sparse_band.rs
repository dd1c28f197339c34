//! The dense recurrence where it is cheapest, for short states, and the sparse one beyond.

use super::about::{About, Complexity};
use super::band::{self, Band};
use super::buckets::BucketSearch;
use super::columns::Blocks;
use super::cpu::{self, Kernel};
use super::lanes::{Lanes, ShortLanes};
use super::losing::Narrow;
use super::outcome::Outcome;
use super::ranks::Ranks;
use super::solver::Solver;
use super::sparse;
use super::sparse_buckets::SparseBuckets;

pub struct SparseBand;

impl Solver for SparseBand {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "sparse-band",
        "Short states by the recurrence in vector lanes, and the rest as before",
        Complexity::QUADRATIC,
    )
    .max_n(band::MAX_N)
    .parent("sparse-buckets", "a dense band for the short states");

    fn solve(values: &[u32]) -> Outcome {
        // The start must lie outside the band.
        if values.len() <= band::WIDTH { SparseBuckets::solve(values) } else { cpu::dispatch(Banded(values)) }
    }
}

struct Banded<'a>(&'a [u32]);

impl Kernel for Banded<'_> {
    type Output = Outcome;

    #[inline(always)]
    fn run<V16: ShortLanes, V32: Lanes<Element = u32>>(self) -> Outcome {
        let ranks = Ranks::new(self.0);
        let band = Band::new::<V16>(self.0, &ranks.of_position);
        ranks.restore(sparse::solve::<BucketSearch, Narrow, 1, u16, Blocks<V16>>(self.0, &band))
    }
}
