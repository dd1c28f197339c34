//! A losing state looks up its windows' covers, so no row is swept.

use super::parts::band_heads::Singles;
use super::parts::dense_band::{self, Band};
use super::parts::outcome::Outcome;
use super::parts::ranks::Ranks;
use super::parts::window_scan;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::cpu::{self, Kernel};
use crate::variants::common::lanes::{Lanes, ShortLanes};
use crate::variants::common::solver::Solver;

pub struct SparseScan;

impl Solver for SparseScan {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "sparse-scan",
        "One pass, in which each losing state scans the near ends of its windows",
        Complexity::QUADRATIC,
    )
    .max_n(dense_band::MAX_N)
    .parent("sparse-band", "scan the windows' ends, not whole rows");

    fn solve(values: &[u32]) -> Outcome {
        cpu::dispatch(Scan(values))
    }
}

struct Scan<'a>(&'a [u32]);

impl Kernel for Scan<'_> {
    type Output = Outcome;

    #[inline(always)]
    fn run<V16: ShortLanes, V32: Lanes<Element = u32>>(self) -> Outcome {
        let ranks = Ranks::new(self.0);
        ranks.restore(if self.0.len() <= dense_band::WIDTH {
            window_scan::solve::<V16>(self.0, &Singles(&ranks.of_position))
        } else {
            window_scan::solve::<V16>(self.0, &Band::new::<V16>(self.0, &ranks.of_position))
        })
    }
}
