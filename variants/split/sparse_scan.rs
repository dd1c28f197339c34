//! A losing state looks up its windows' covers, so no row is swept.

use super::parts::band_heads::Singles;
use super::parts::dense_band::{self, Band};
use super::parts::outcome::Outcome;
use super::parts::ranks::Ranks;
use super::parts::window_scan::{self, Work};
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
        scan_unless(values, |_| false).expect("nothing makes it give up")
    }
}

/// `None` if it `gives_up` after some row.
pub fn scan_unless(values: &[u32], gives_up: impl Fn(&Work) -> bool) -> Option<Outcome> {
    cpu::dispatch(Scan { values, gives_up })
}

struct Scan<'a, F> {
    values: &'a [u32],
    gives_up: F,
}

impl<F: Fn(&Work) -> bool> Kernel for Scan<'_, F> {
    type Output = Option<Outcome>;

    #[inline(always)]
    fn run<V16: ShortLanes, V32: Lanes<Element = u32>>(self) -> Option<Outcome> {
        let Self { values, gives_up } = self;
        let ranks = Ranks::new(values);
        let outcome = if values.len() <= dense_band::WIDTH {
            window_scan::solve::<V16>(values, &Singles(&ranks.of_position), gives_up)
        } else {
            window_scan::solve::<V16>(values, &Band::new::<V16>(values, &ranks.of_position), gives_up)
        };
        Some(ranks.restore(outcome?))
    }
}
