//! The sweep from the last cell to the first, over any segment finder and any wake-up list.
//!
//! Strength k is *free* when it has no losing state within k cells ahead. On a cell whose raise
//! is a, all but the top a strengths of each maximal run of free ones lose. A strength that loses
//! on cell i is blocked until it wakes on cell i - k - 1, so O(n log n) states lose in all.

use super::winner::Winner;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::calendar::Calendar;
use crate::variants::common::solver::Solver;
use std::marker::PhantomData;
use std::ops::Range;

/// The free strengths, as maximal runs.
pub trait Finder {
    /// Strengths `0..=strongest + 1`, all blocked. The two outermost are never freed.
    fn new(strongest: usize) -> Self;

    /// Frees a strength that is blocked. Between two cuts, they come in any order.
    fn free(&mut self, strength: usize);

    /// Blocks all but the top `keep` strengths of every run, and hands each of those to `lose` once, in
    /// ranges of any length and order. `keep` may be 0, or more than there are strengths.
    fn cut(&mut self, keep: usize, lose: impl FnMut(Range<usize>));
}

/// The strengths that wake on each cell.
pub trait WakeUps {
    /// Empty lists for cells `1..=cells`, and strengths `1..=strongest`.
    fn new(cells: usize, strongest: usize) -> Self;
    /// Books a strength that is in no list, for a cell that has not been drained.
    fn add(&mut self, cell: usize, strength: usize);
    /// Hands out a cell's strengths, in any order. Each cell is drained once, from the last to the first.
    fn drain(&mut self, cell: usize, wake: impl FnMut(usize));
}

/// A `Vec` of strengths for each cell.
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

/// The solver of `token` that follows every strength on every cell, with finder `F` and wake-up queue `W`.
pub struct Sweep<F, W>(PhantomData<(F, W)>);

impl<F: Finder, W: WakeUps> Solver for Sweep<F, W> {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About =
        About::new("sweep", "Visits only the losing states", Complexity::new("O(n log n) finder calls", 1.0));

    fn solve(raises: &[u32]) -> Winner {
        solve_within::<F, W>(raises, raises.len(), std::iter::repeat(usize::MAX))
    }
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
