//! What a finder is timed on: the calls of the real solver, and calls made to hurt each structure.

use super::{BoundaryTags, Calendar, Finder, LengthBuckets, Runs, Sweep};
use constlab_measure::record::Rng;
use constlab_variants::common::solver::Solver;
use std::cell::RefCell;
use std::ops::Range;

/// Calls to one finder.
#[derive(Debug, Default)]
pub struct FinderCalls {
    strongest: usize,
    freed: Vec<u32>,
    /// How many strengths are freed before each cut, and what it keeps.
    cuts: Vec<(u32, u32)>,
}

thread_local!(static RECORDED: RefCell<FinderCalls> = RefCell::default());

struct Recording {
    freed_since_cut: u32,
    inner: Runs<BoundaryTags, LengthBuckets>,
}

impl Finder for Recording {
    fn new(strongest: usize) -> Self {
        RECORDED.set(FinderCalls { strongest, ..FinderCalls::default() });
        Self { freed_since_cut: 0, inner: Runs::new(strongest) }
    }

    fn free(&mut self, strength: usize) {
        RECORDED.with_borrow_mut(|calls| calls.freed.push(strength as u32));
        self.freed_since_cut += 1;
        self.inner.free(strength);
    }

    fn cut(&mut self, keep: usize, lose: impl FnMut(Range<usize>)) {
        let freed = std::mem::take(&mut self.freed_since_cut);
        RECORDED.with_borrow_mut(|calls| calls.cuts.push((freed, keep as u32)));
        self.inner.cut(keep, lose);
    }
}

impl FinderCalls {
    pub(super) fn of_solving(raises: &[u32]) -> Self {
        Sweep::<Recording, Calendar>::solve(raises);
        RECORDED.take()
    }

    /// Before each of `n` cuts, a few blocked strengths are freed, from anywhere.
    fn made(rng: &mut Rng, n: usize, keep: impl Fn(&mut Rng) -> usize) -> Self {
        let (mut finder, mut blocked) = (Recording::new(n), Vec::from_iter(1..=n));
        for _ in 0..n {
            for _ in 0..rng.below(9).min(blocked.len()) {
                finder.free(blocked.swap_remove(rng.below(blocked.len())));
            }
            let lost_from = blocked.len();
            finder.cut(keep(rng), |losing| blocked.extend(losing));
            // So that the input does not depend on the order in which this finder cuts.
            blocked[lost_from..].sort_unstable();
        }
        RECORDED.take()
    }

    pub(super) fn scattered(rng: &mut Rng, n: usize) -> Self {
        Self::made(rng, n, |_| 3)
    }

    pub(super) fn long_runs(rng: &mut Rng, n: usize) -> Self {
        Self::made(rng, n, |rng| n / 8 + rng.below(4))
    }

    pub(super) fn count(&self) -> usize {
        self.freed.len() + self.cuts.len()
    }

    /// A sum over the strengths that lose at each cut, however they are put into ranges.
    pub(super) fn replay<F: Finder>(&self) -> u64 {
        let (mut finder, mut freed) = (F::new(self.strongest), self.freed.iter());
        let (mut lost, mut sum) = (0u64, 0u64);
        for &(count, keep) in &self.cuts {
            freed.by_ref().take(count as usize).for_each(|&strength| finder.free(strength as usize));
            finder.cut(keep as usize, |losing| {
                lost = lost.wrapping_add((losing.end as u64).pow(2) - (losing.start as u64).pow(2));
            });
            sum = sum.wrapping_add(lost);
        }
        sum
    }
}
