//! The sparse algorithm in one pass, which reads a window only as far as it must. Plainly:
//!
//! ```text
//! for each row l, from the last:
//!     for each column r whose state nothing covers, so that it loses:
//!         its element is the least, over both its windows, of max(row cover, column cover)
//!         it becomes the cover of its row and of its column, each up to twice its sum
//! ```
//!
//! Most of a row window lies under the row's *own* last cover. No state there has a lower element
//! than that cover, so a scan from the near end stops at the first that equals it. Columns are
//! alike, in *heights*, which count rows from the last.

// Each unsafe function here only hands its own contract on.
#![allow(unsafe_op_in_unsafe_fn)]

use super::band_heads::Heads;
use super::bucket_search::BucketSearch;
use super::losing_states::{column_cover_top, row_cover_end, split_point};
use super::outcome::Outcome;
use super::prefix_sums::Search;
use crate::variants::common::lanes::ShortLanes;
use crate::variants::common::memory;
use std::ops::Range;

/// Room for a vector that overruns an array.
const MARGIN: usize = 32;
/// A long stretch of covered columns is passed this many vectors at a time.
const LEAP: usize = 4;

const COLUMN_ENDS: usize = 0;
const COLUMN_ELEMENTS: usize = 1;
/// The last height at which the row had no cover in this column.
const BARE_AT: usize = 2;
/// Two arrays an octave: the complement of the losing state's column, then its element.
const ROWS: usize = 3;

#[derive(Clone, Copy)]
struct Cover {
    end: usize,
    element: u16,
}

/// # Safety
/// `V` comes from `cpu::dispatch`, n is from 1 to `dense_band::MAX_N`, and `heads` are those of
/// `values`. n is above their width, unless that is 1.
#[inline(always)]
pub unsafe fn solve<V: ShortLanes>(values: &[u32], heads: &impl Heads<u16>) -> Outcome {
    let (n, width) = (values.len(), heads.width());
    let search = BucketSearch::new(values);
    let sums = search.sums();
    let mut table = CoverTable::new(&sums[..=n], width);
    let mut l = n - width;
    loop {
        let (height, mut r) = (n - 1 - l, l + width - 1);
        let (row_head, column_head) = (heads.of_row(l), heads.of_column(l));
        let top = column_cover_top(&search, r - column_head.span, r).min(l);
        table.set_pair(COLUMN_ENDS, r, n - top, column_head.element);
        let end = row_cover_end(&search, n, l, l + row_head.span).max(r + 1);
        let mut own = Cover { end, element: row_head.element };
        let mut octave = table.octave(sums[l + row_head.span + 1] - sums[l]);
        loop {
            table.set_pair(ROWS + 2 * octave, height, !r, own.element);
            let next = table.pass_covered::<V>(own.end, height);
            if next == n {
                break;
            }
            r = next;
            let (end, top) = (row_cover_end(&search, n, l, r), column_cover_top(&search, l, r));
            let mid = split_point(&search, l, r);
            octave = table.octave(sums[r + 1] - sums[l]);

            let (mut first, mut lowest, mut least) = (mid, n - 1 - mid, u16::MAX);
            if (mid - l).min(r - mid) < width {
                least = heads.least_in_row(l, mid - l).min(heads.least_in_column(r + 1 - width, r - mid));
                (first, lowest) = (first.max(l + width), lowest.max(n - 1 - r + width));
            }
            let above = table.column(r);
            let has_bare_state = usize::from(table.entries(BARE_AT, r, 1)[0]) >= lowest;
            let least = V::all(least.min(above.element | u16::from(has_bare_state).wrapping_sub(1)));
            let least = scan(
                least,
                first..r,
                own,
                #[inline(always)]
                |end| table.column_covers(end, height),
            );
            let least = scan(
                least,
                lowest..height,
                above,
                #[inline(always)]
                |end| table.row_covers(end, r, octave),
            );
            own = Cover { end, element: least.least() };
            table.set_pair(COLUMN_ENDS, r, n - top, own.element);
        }
        if l == 0 {
            let element = |cover: Cover| u32::from(cover.element) * u32::from(cover.end == n);
            return Outcome { wins: r != n - 1, element: element(own).max(element(table.column(n - 1))) };
        }
        l -= 1;
    }
}

/// Lowers `least` by a window. `crossing` gives a vector of covers, up to an end in `0..=window.end`.
#[inline(always)]
fn scan<V: ShortLanes>(mut least: V, window: Range<usize>, own: Cover, crossing: impl Fn(usize) -> V) -> V {
    // Every place is raised by a vector, so that none is negative.
    let (start, own_end, element) = (window.start + V::COUNT, own.end + V::COUNT, V::all(own.element));
    let mut end = window.end;
    loop {
        let (places, covers) = (V::counting().wrapping_add(V::index(end)), crossing(end));
        let elements = places.if_below(V::index(own_end), covers.max(element), covers);
        least = places.if_below(V::index(start), least, least.min(elements));
        if end <= start || end <= own_end && least.bits_up_to(element) != 0 {
            return least;
        }
        end = (end - 1) / V::COUNT * V::COUNT;
        // Whole vectors, on one side of the own cover's end, need no masks.
        while end > start.max(own_end) {
            least = least.min(crossing(end));
            end -= V::COUNT;
        }
        while end > start && end <= own.end {
            let covers = crossing(end);
            if covers.bits_up_to(element) != 0 {
                return least.min(element);
            }
            least = least.min(covers);
            end -= V::COUNT;
        }
    }
}

/// Each column's last cover, and each row's for each octave of sums.
///
/// # Safety
/// The unsafe methods check no bounds. They take columns and heights up to n, octaves up to the
/// total's, and at most `MARGIN` lanes. `new` makes room for those, and for a vector on either side.
/// Column n must stay uncovered, which stops `pass_covered`; its last leap ends in a later array.
struct CoverTable {
    entries: Vec<u16>,
    origin: usize,
    stride: usize,
    lowest_octave: u32,
}

impl CoverTable {
    fn new(sums: &[u64], width: usize) -> Self {
        // A smaller sum covers nothing outside the band.
        let lowest = sums.iter().zip(&sums[width + 1..]).map(|(before, through)| through - before).min();
        let lowest_octave = ((lowest.unwrap_or(0) / 2) | 1).ilog2();
        let stride = ((sums.len() / MARGIN + 2) | 1) * MARGIN;
        let octaves = ((sums[sums.len() - 1] | 1).ilog2() - lowest_octave).max(2) as usize + 1;
        // Really write the zeros: masked loads from untouched pages are slow.
        let entries = memory::filled(std::hint::black_box(0), (ROWS + 2 * octaves) * stride + 2 * MARGIN);
        let origin = MARGIN + entries.as_ptr().align_offset(2 * MARGIN) % MARGIN;
        Self { entries, origin, stride, lowest_octave }
    }

    fn octave(&self, sum: u64) -> usize {
        (sum | 1).ilog2().saturating_sub(self.lowest_octave) as usize
    }

    fn at(&self, array: usize, index: usize) -> usize {
        self.origin + array * self.stride + index
    }

    #[inline(always)]
    unsafe fn before<V: ShortLanes>(&self, array: usize, end: usize) -> V {
        let end = self.at(array, end);
        V::load(self.entries.get_unchecked(end - V::COUNT..end))
    }

    unsafe fn entries(&mut self, array: usize, index: usize, count: usize) -> &mut [u16] {
        let start = self.at(array, index);
        self.entries.get_unchecked_mut(start..start + count)
    }

    unsafe fn set_pair(&mut self, array: usize, index: usize, place: usize, element: u16) {
        self.entries(array, index, 1)[0] = place as u16;
        self.entries(array + 1, index, 1)[0] = element;
    }

    unsafe fn column(&mut self, r: usize) -> Cover {
        let mut entry = |array| self.entries(array, r, 1)[0];
        Cover { end: entry(COLUMN_ENDS).into(), element: entry(COLUMN_ELEMENTS) }
    }

    /// The first column from `r` on that nothing covers, or n. Marks those that it passes as bare.
    #[inline(always)]
    unsafe fn pass_covered<V: ShortLanes>(&mut self, mut r: usize, height: usize) -> usize {
        let height = V::index(height);
        loop {
            let free = self.before::<V>(COLUMN_ENDS, r + V::COUNT).bits_up_to(height);
            let marks = self.entries(BARE_AT, r, V::COUNT);
            if free != 0 {
                let passed = free.trailing_zeros() as usize;
                V::counting().if_below(V::index(passed), height, V::load(marks)).store(marks);
                return r + passed;
            }
            height.store(marks);
            r = (r / V::COUNT + 1) * V::COUNT;
            while self.is_leap_covered(r, height) {
                for _ in 0..LEAP {
                    height.store(self.entries(BARE_AT, r, V::COUNT));
                    r += V::COUNT;
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn is_leap_covered<V: ShortLanes>(&self, r: usize, height: V) -> bool {
        let mut earliest = V::highest();
        for vector in 1..LEAP + 1 {
            earliest = earliest.min(self.before(COLUMN_ENDS, r + vector * V::COUNT));
        }
        earliest.bits_up_to(height) == 0
    }

    #[inline(always)]
    unsafe fn column_covers<V: ShortLanes>(&self, end: usize, height: usize) -> V {
        V::index(height).if_below(self.before(COLUMN_ENDS, end), self.before(COLUMN_ELEMENTS, end), V::all(0))
    }

    /// Each row's last losing state before column `r`, which is its cover unless it is bare there.
    /// The covers in a window have over a quarter of its owner's sum, so three octaves hold them.
    #[inline(always)]
    unsafe fn row_covers<V: ShortLanes>(&self, end: usize, r: usize, octave: usize) -> V {
        let lowest = ROWS + 2 * octave.saturating_sub(2);
        let mut covers = self.before(lowest + 1, end);
        for array in [lowest + 2, lowest + 4] {
            covers = V::index(!r).if_below(self.before(array, end), self.before(array + 1, end), covers);
        }
        covers
    }
}
