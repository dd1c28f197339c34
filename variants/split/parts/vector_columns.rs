//! Pass 2 by sweeping each row a vector of columns at a time: O(n² / lanes), with a tiny constant. Plainly:
//!
//! ```text
//! for each column c of a stretch between two losing states:
//!     element = max(the row's cover if it reaches c, the cover of column c)
//!     least[c] = min(least[c], element)
//!     if c is in the next losing state's row window: its element = min(its element, element)
//! ```
//!
//! Here a lane is a column, and each condition is a mask.

use super::band_heads::Singles;
use super::losing_elements::{self, Columns, Stretch};
use super::losing_states::{Narrow, Wide};
use super::outcome::Outcome;
use super::prefix_sums::Search;
use super::ranks::Ranks;
use crate::variants::common::cpu::{self, Kernel};
use crate::variants::common::lanes::{Lanes, ShortLanes};
use std::marker::PhantomData;

/// Solves with 16-bit ranks where they fit, which doubles the lanes, and with values otherwise.
pub fn solve<S: Search>(values: &[u32]) -> Outcome {
    cpu::dispatch(Sweep::<S>(values, PhantomData))
}

struct Sweep<'a, S>(&'a [u32], PhantomData<S>);

impl<S: Search> Kernel for Sweep<'_, S> {
    type Output = Outcome;

    #[inline(always)]
    fn run<V16: ShortLanes, V32: Lanes<Element = u32>>(self) -> Outcome {
        let values = self.0;
        if values.len() > usize::from(u16::MAX) {
            return losing_elements::solve::<S, Wide, 1, u32, Blocks<V32>>(values, &Singles(values));
        }
        let ranks = Ranks::new(values);
        ranks.restore(losing_elements::solve::<S, Narrow, 1, u16, Blocks<V16>>(
            values,
            &Singles(&ranks.of_position),
        ))
    }
}

#[derive(Clone, Copy)]
struct Block<V> {
    covers: V,
    least: V,
}

pub struct Blocks<V>(Vec<Block<V>>);

impl<V: Lanes> Columns<V::Element> for Blocks<V> {
    #[inline(always)]
    fn new(n: usize) -> Self {
        Self(vec![Block { covers: V::index(0), least: V::highest() }; n / V::COUNT + 1])
    }

    #[inline(always)]
    fn cover(&self, column: usize) -> V::Element {
        self.0[column / V::COUNT].covers.lanes()[column % V::COUNT]
    }

    #[inline(always)]
    fn set_cover(&mut self, column: usize, element: V::Element) {
        self.0[column / V::COUNT].covers.lanes_mut()[column % V::COUNT] = element;
    }

    #[inline(always)]
    fn open_window(&mut self, column: usize, least: V::Element) {
        self.0[column / V::COUNT].least.lanes_mut()[column % V::COUNT] = least;
    }

    #[inline(always)]
    fn least_in_window(&mut self, column: usize) -> V::Element {
        self.0[column / V::COUNT].least.lanes()[column % V::COUNT]
    }

    /// Blocks are loaded and stored whole and aligned, with lanes outside the stretch unchanged.
    /// One loop with every mask beats a loop for each part: it mispredicts one exit, not four.
    #[inline(always)]
    fn sweep(&mut self, stretch: Stretch<V::Element>, ceiling: V::Element) -> V::Element {
        let (first, last) = (stretch.start / V::COUNT, stretch.end / V::COUNT);
        let (start, mid) = (V::index(stretch.start), V::index(stretch.mid));
        let (cover_end, end) = (V::index(stretch.cover_end), V::index(stretch.end));
        let row_cover = V::all(stretch.row_cover);
        let mut in_window = V::all(ceiling);
        let mut columns = V::counting().wrapping_add(V::index(first * V::COUNT));
        for block in &mut self.0[first..last + 1] {
            let uncovered = columns.if_below(end, block.covers, V::highest());
            let elements = columns.if_below(cover_end, block.covers.max(row_cover), uncovered);
            block.least = columns.if_below(start, block.least, block.least.min(elements));
            in_window = columns.if_below(mid, in_window, in_window.min(elements));
            columns = columns.wrapping_add(V::index(V::COUNT));
        }
        in_window.least()
    }
}
