//! A losing state looks up its windows' covers, so no row is swept.

use super::parts::band_heads::{Heads, Singles};
use super::parts::dense_band;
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
        "One pass, in which each losing state scans the nearest of its children",
        Complexity::QUADRATIC,
    )
    .max_n(dense_band::MAX_N)
    .parent("sparse-band", "scan the ends of a state's children, not whole rows");

    fn solve(values: &[u32]) -> Outcome {
        assert!((1..=dense_band::MAX_N).contains(&values.len()), "n is out of the scan's range");
        if values.len() <= dense_band::WIDTH {
            let ranks = Ranks::new(values);
            ranks.restore(cpu::dispatch(Scan(values, &Singles(&ranks.of_position))))
        } else {
            dense_band::solve_beyond(values, |band| cpu::dispatch(Scan(values, band)))
        }
    }
}

/// Only `solve` makes one, from values whose length it has checked, and their own heads.
struct Scan<'a, H>(&'a [u32], &'a H);

impl<H: Heads<u16>> Kernel for Scan<'_, H> {
    type Output = Outcome;

    #[inline(always)]
    fn run<V16: ShortLanes, V32: Lanes<Element = u32>>(self) -> Outcome {
        // SAFETY: see `Scan`, which goes only to `dispatch`.
        unsafe { window_scan::solve::<V16>(self.0, self.1) }
    }
}
