//! A segment finder made of two indexes of the runs: one by place, and one by length.

use super::plain_sweep::Finder;
use super::runs_by_length::Lengths;
use std::collections::BTreeSet;
use std::ops::Range;

/// Finds the ends of the runs beside a strength.
pub trait Places {
    /// Strengths `0..=strongest + 1`, all blocked.
    fn new(strongest: usize) -> Self;

    /// Frees `strength`, and returns the whole run that it is now part of.
    fn free(&mut self, strength: usize) -> Range<usize>;

    /// Blocks the strengths of `run` that are below `kept`. `run` is a whole run, and loses at least one.
    fn block(&mut self, run: Range<usize>, kept: usize);
}

/// The finder made of an index `P` of the runs by place, and an index `L` of them by length.
pub struct Runs<P, L> {
    places: P,
    lengths: L,
}

impl<P: Places, L: Lengths> Finder for Runs<P, L> {
    fn new(strongest: usize) -> Self {
        Self { places: P::new(strongest), lengths: L::new(strongest) }
    }

    #[inline]
    fn free(&mut self, strength: usize) {
        let run = self.places.free(strength);
        for joined in [run.start..strength, strength + 1..run.end] {
            if !joined.is_empty() {
                self.lengths.remove(joined);
            }
        }
        self.lengths.insert(run);
    }

    #[inline]
    fn cut(&mut self, keep: usize, mut lose: impl FnMut(Range<usize>)) {
        while let Some(run) = self.lengths.pop_longer_than(keep) {
            let kept = run.end - keep;
            if keep > 0 {
                self.lengths.insert(kept..run.end);
            }
            lose(run.start..kept);
            self.places.block(run, kept);
        }
    }
}

/// A `BTreeSet` of runs, as `(start, end)`.
pub struct PlaceSet(BTreeSet<(u32, u32)>);

impl Places for PlaceSet {
    fn new(_strongest: usize) -> Self {
        Self(BTreeSet::new())
    }

    #[inline]
    fn free(&mut self, strength: usize) -> Range<usize> {
        let (mut start, mut end) = (strength as u32, strength as u32 + 1);
        // One descent finds both neighbours.
        let mut nearby = self.0.range(..=(end, u32::MAX)).rev().copied().peekable();
        let above = nearby.next_if(|run| run.0 == end);
        let below = nearby.next_if(|run| run.1 == start);
        for run in above.into_iter().chain(below) {
            self.0.remove(&run);
            (start, end) = (start.min(run.0), end.max(run.1));
        }
        self.0.insert((start, end));
        start as usize..end as usize
    }

    #[inline]
    fn block(&mut self, run: Range<usize>, kept: usize) {
        self.0.remove(&(run.start as u32, run.end as u32));
        if kept < run.end {
            self.0.insert((kept as u32, run.end as u32));
        }
    }
}
