//! Public crates as cores. None finds runs by length, so the finders share the lab's buckets for that.

use constlab_lab::cores::{Places, Window};
use hibitset::BitSetLike;
use sliding_extrema::ExtremumOrdMin;
use std::ops::Range;

/// With the place of its oldest score.
#[derive(Default)]
pub struct MovingMinMax(moving_min_max::MovingMin<i64>, usize);

impl Window for MovingMinMax {
    #[inline]
    fn push(&mut self, score: i64, _place: usize) {
        self.0.push(score);
    }

    #[inline]
    fn least_from(&mut self, first: usize) -> i64 {
        for _ in std::mem::replace(&mut self.1, first)..first {
            self.0.pop();
        }
        self.0.min().copied().unwrap_or(i64::MAX)
    }
}

/// With the place of its oldest score.
pub struct SlidingExtrema(sliding_extrema::SlidingExtrema<i64, ExtremumOrdMin<i64>>, usize);

impl Default for SlidingExtrema {
    fn default() -> Self {
        Self(sliding_extrema::sliding_min(), 0)
    }
}

impl Window for SlidingExtrema {
    #[inline]
    fn push(&mut self, score: i64, _place: usize) {
        self.0.push(score);
    }

    #[inline]
    fn least_from(&mut self, first: usize) -> i64 {
        for _ in std::mem::replace(&mut self.1, first)..first {
            self.0.pop();
        }
        self.0.get_extrema().unwrap_or(i64::MAX)
    }
}

/// The blocked strengths. The crate has no search from a place, but gives out its layers for such uses.
pub struct HiBitset(hibitset::BitSet);

impl HiBitset {
    /// The nearest member above `place` if `UP`, and else below it. There must be one.
    #[inline]
    fn beside<const UP: bool>(&self, mut place: usize) -> usize {
        let nearest = |word: usize| if UP { word.trailing_zeros() } else { word.ilog2() } as usize;
        let mut layer = 0;
        loop {
            let side = if UP { !1 << (place % 64) } else { (1 << (place % 64)) - 1 };
            let word = self.0.get_from_layer(layer, place / 64) & side;
            if word != 0 {
                let descend = |place, layer| place * 64 + nearest(self.0.get_from_layer(layer, place));
                return (0..layer).rev().fold(place / 64 * 64 + nearest(word), descend);
            }
            (place, layer) = (place / 64, layer + 1);
        }
    }
}

impl Places for HiBitset {
    fn new(strongest: usize) -> Self {
        let mut blocked = hibitset::BitSet::with_capacity(strongest as u32 + 1);
        blocked.extend(0..=strongest as u32 + 1);
        Self(blocked)
    }

    #[inline]
    fn free(&mut self, strength: usize) -> Range<usize> {
        self.0.remove(strength as u32);
        self.beside::<false>(strength) + 1..self.beside::<true>(strength)
    }

    #[inline]
    fn block(&mut self, run: Range<usize>, kept: usize) {
        self.0.extend(run.start as u32..kept as u32);
    }
}

/// The free strengths, in a set that joins touching ranges by itself.
pub struct RangeMap(rangemap::RangeSet<u32>);

impl Places for RangeMap {
    fn new(_strongest: usize) -> Self {
        Self(rangemap::RangeSet::new())
    }

    #[inline]
    fn free(&mut self, strength: usize) -> Range<usize> {
        let strength = strength as u32;
        self.0.insert(strength..strength + 1);
        let run = self.0.get(&strength).expect("it was just inserted");
        run.start as usize..run.end as usize
    }

    #[inline]
    fn block(&mut self, run: Range<usize>, kept: usize) {
        self.0.remove(run.start as u32..kept as u32);
    }
}
