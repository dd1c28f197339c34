//! Pass 2 on two trees over the columns, with a child for each lane.
//!
//! Plainly, it is the loop over a stretch's columns that opens `vector_columns`. That loop needs two
//! things of a range: its least column cover, which one tree gives, and that each column sees the
//! row's cover, which waits in the other tree until the column is read.

use super::losing_elements::{Columns, Stretch};
use crate::variants::common::lanes::{Element, Lanes};
use crate::variants::common::memory;

#[derive(Clone, Copy)]
struct Siblings<V> {
    least_cover: V,
    /// The least row cover that all columns under the child have yet to see.
    waiting: V,
}

pub struct Tree<V: Lanes> {
    /// Columns first. The last level has a single entry.
    levels: Vec<Vec<Siblings<V>>>,
    least: Vec<V::Element>,
}

#[inline(always)]
fn in_lanes<V: Lanes>(from: usize, to: usize, inside: V, outside: V) -> V {
    let offsets = V::counting().wrapping_add(V::index(from.wrapping_neg()));
    offsets.if_below(V::index(to - from), inside, outside)
}

impl<V: Lanes> Tree<V> {
    const BITS: usize = V::COUNT.ilog2() as usize;

    /// Calls `visit(siblings, from, to)` on ranges of children that together are `start..end`.
    #[inline(always)]
    fn visit_range(
        &mut self,
        mut start: usize,
        mut end: usize,
        mut visit: impl FnMut(&mut Siblings<V>, usize, usize),
    ) {
        for level in &mut self.levels {
            if start >= end {
                return;
            }
            let (first, last) = (start / V::COUNT, end / V::COUNT);
            if first == last {
                return visit(&mut level[first], start % V::COUNT, end % V::COUNT);
            }
            visit(&mut level[first], start % V::COUNT, V::COUNT);
            visit(&mut level[last], 0, end % V::COUNT);
            (start, end) = (first + 1, last);
        }
    }

    /// Its least lane is the least cover in `start..end`.
    #[inline(always)]
    fn covers(&mut self, start: usize, end: usize) -> V {
        let mut least = V::highest();
        self.visit_range(
            start,
            end,
            #[inline(always)]
            |siblings, from, to| {
                least = in_lanes(from, to, least.min(siblings.least_cover), least);
            },
        );
        least
    }

    #[inline(always)]
    fn add_row_cover(&mut self, start: usize, end: usize, row_cover: V) {
        self.visit_range(
            start,
            end,
            #[inline(always)]
            |siblings, from, to| {
                siblings.waiting = in_lanes(from, to, siblings.waiting.min(row_cover), siblings.waiting);
            },
        );
    }

    /// Pushes what waits above `column` down its path, and takes the column's share.
    #[inline(always)]
    fn take_waiting(&mut self, column: usize) -> V::Element {
        let mut carried = V::Element::HIGHEST;
        for (height, level) in self.levels.iter_mut().enumerate().rev() {
            let node = column >> (height * Self::BITS);
            let (waiting, child) = (&mut level[node / V::COUNT].waiting, node % V::COUNT);
            let taken = waiting.lanes()[child].min(carried);
            // A whole store can be forwarded to the next load.
            *waiting = in_lanes(child, child + 1, V::highest(), waiting.min(V::all(carried)));
            carried = taken;
        }
        carried
    }
}

impl<V: Lanes> Columns<V::Element> for Tree<V> {
    #[inline(always)]
    fn prefetch(&self, column: usize, cover_end: usize) {
        memory::prefetch(&self.least, column);
        for siblings in [column, cover_end].map(|column| &self.levels[0][column / V::COUNT]) {
            memory::prefetch(siblings.least_cover.lanes(), 0);
            memory::prefetch(siblings.waiting.lanes(), 0);
        }
    }

    #[inline(always)]
    fn new(n: usize) -> Self {
        let blank = Siblings { least_cover: V::index(0), waiting: V::highest() };
        let heights = 1..=n.ilog2() as usize / Self::BITS + 1;
        let levels = heights.map(|height| memory::filled(blank, (n >> (height * Self::BITS)) + 1)).collect();
        Self { levels, least: memory::filled(V::Element::HIGHEST, n) }
    }

    #[inline(always)]
    fn cover(&self, column: usize) -> V::Element {
        self.levels[0][column / V::COUNT].least_cover.lanes()[column % V::COUNT]
    }

    #[inline(always)]
    fn set_cover(&mut self, column: usize, element: V::Element) {
        let (mut node, mut least) = (column, element);
        for level in &mut self.levels {
            let (covers, child) = (&mut level[node / V::COUNT].least_cover, node % V::COUNT);
            if covers.lanes()[child] == least {
                break;
            }
            *covers = in_lanes(child, child + 1, V::all(least), *covers);
            least = if element == V::Element::default() { element } else { covers.least() };
            node /= V::COUNT;
        }
    }

    #[inline(always)]
    fn open_window(&mut self, column: usize, least: V::Element) {
        self.take_waiting(column);
        self.least[column] = least;
    }

    #[inline(always)]
    fn least_in_window(&mut self, column: usize) -> V::Element {
        let seen = self.take_waiting(column).max(self.cover(column));
        self.least[column] = self.least[column].min(seen);
        self.least[column]
    }

    #[inline(always)]
    fn sweep(&mut self, stretch: Stretch<V::Element>, ceiling: V::Element) -> V::Element {
        let Stretch { start, mid, cover_end, end, row_cover } = stretch;
        self.add_row_cover(start, cover_end, V::all(row_cover));
        self.add_row_cover(cover_end, end, V::index(0));
        let covered = self.covers(mid, cover_end).max(V::all(row_cover));
        covered.min(self.covers(mid.max(cover_end), end)).least().min(ceiling)
    }
}
