//! The sweep from the last cell to the first, over any segment finder and any wake-up list.
//!
//! Strength k is *free* when it has no losing state within k cells ahead. On a cell whose raise
//! is a, all but the top a strengths of each maximal run of free ones lose. A strength that loses
//! on cell i is blocked until it wakes on cell i - k - 1, so O(n log n) states lose in all.

use super::winner::Winner;
use crate::variants::common::calendar::Calendar;
use std::ops::Range;

/// The free strengths, as maximal runs.
pub trait Finder {
    /// Strengths `0..=strongest + 1`, all blocked. The two outermost are never freed.
    fn new(strongest: usize) -> Self;

    fn free(&mut self, strength: usize);

    /// Blocks all but the top `keep` strengths of every run, and hands those ranges to `lose`.
    fn cut(&mut self, keep: usize, lose: impl FnMut(Range<usize>));
}

/// The strengths that wake on each cell.
pub trait WakeUps {
    fn new(cells: usize, strongest: usize) -> Self;
    fn add(&mut self, cell: usize, strength: usize);
    fn drain(&mut self, cell: usize, wake: impl FnMut(usize));
}

pub struct VectorPerCell(Vec<Vec<u32>>);

impl WakeUps for VectorPerCell {
    fn new(cells: usize, _strongest: usize) -> Self {
        Self(vec![Vec::new(); cells + 1])
    }

    #[inline]
    fn add(&mut self, cell: usize, strength: usize) {
        self.0[cell].push(strength as u32);
    }

    #[inline]
    fn drain(&mut self, cell: usize, mut wake: impl FnMut(usize)) {
        for strength in std::mem::take(&mut self.0[cell]) {
            wake(strength as usize);
        }
    }
}

impl WakeUps for Calendar {
    fn new(cells: usize, strongest: usize) -> Self {
        Calendar::new(cells + 1, strongest + 1)
    }

    #[inline]
    fn add(&mut self, cell: usize, strength: usize) {
        self.book(cell, strength);
    }

    #[inline]
    fn drain(&mut self, cell: usize, wake: impl FnMut(usize)) {
        self.for_each(cell, wake);
    }
}

/// Follows every strength on every cell.
pub fn solve<F: Finder, W: WakeUps>(raises: &[u32]) -> Winner {
    solve_within::<F, W>(raises, raises.len(), std::iter::repeat(usize::MAX))
}

/// `limits` gives, from the last cell to the first, the greatest strength that matters there.
#[inline]
pub fn solve_within<F: Finder, W: WakeUps>(
    raises: &[u32],
    strongest: usize,
    limits: impl Iterator<Item = usize>,
) -> Winner {
    let n = raises.len();
    let mut finder = F::new(strongest);
    let mut wake_ups = W::new(n, strongest);
    let mut start_loses = false;
    for (cell, limit) in (1..n + 1).rev().zip(limits) {
        let mut wake = |strength| {
            if strength <= limit {
                finder.free(strength);
            }
        };
        wake_ups.drain(cell, &mut wake);
        // The goal loses at every strength, and has just gone out of this one's range.
        if cell < n {
            wake(n - cell);
        }
        finder.cut(raises[cell - 1] as usize, |losing| {
            start_loses |= cell == 1 && losing.start == 1;
            for strength in losing.start..losing.end.min(cell - 1) {
                wake_ups.add(cell - strength - 1, strength);
            }
        });
    }
    Winner::when_start_loses(start_loses)
}
