//! Pass 1 of the sparse algorithm: which states lose.

use super::band_heads::Heads;
use super::prefix_sums::Search;
use super::row_agenda::Agenda;
use crate::variants::common::bitset::Bitset;
use crate::variants::common::memory;

/// A losing state; its row is implied by its place in the list.
#[derive(Clone, Copy)]
pub struct Losing {
    pub column: usize,
    /// It covers the columns after its own and before this one.
    pub row_cover_end: usize,
    /// It covers the rows before its own, down to and including this one.
    pub column_cover_top: usize,
    /// The split point of the column's next losing state, or 0 if it has none.
    /// That state's column window starts in this row.
    pub next_mid: usize,
}

/// A `Losing` in few bytes.
pub trait Packed: Copy {
    fn new(column: usize, row_cover_end: usize, column_cover_top: usize) -> Self;
    fn set_next_mid(&mut self, mid: usize);
    fn unpack(self) -> Losing;
}

/// For n below 2^16.
pub type Narrow = [u16; 4];

impl Packed for Narrow {
    #[inline(always)]
    fn new(column: usize, row_cover_end: usize, column_cover_top: usize) -> Self {
        [column as u16, row_cover_end as u16, column_cover_top as u16, 0]
    }

    #[inline(always)]
    fn set_next_mid(&mut self, mid: usize) {
        self[3] = mid as u16;
    }

    #[inline(always)]
    fn unpack(self) -> Losing {
        let [column, row_cover_end, column_cover_top, next_mid] = self.map(usize::from);
        Losing { column, row_cover_end, column_cover_top, next_mid }
    }
}

/// 12 bytes, for n below 2^21.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Wide {
    fields: u64,
    next_mid: u32,
}

const FIELD_BITS: usize = 21;

impl Packed for Wide {
    #[inline(always)]
    fn new(column: usize, row_cover_end: usize, column_cover_top: usize) -> Self {
        let upper = (column_cover_top as u64) << FIELD_BITS | row_cover_end as u64;
        Self { fields: upper << FIELD_BITS | column as u64, next_mid: 0 }
    }

    #[inline(always)]
    fn set_next_mid(&mut self, mid: usize) {
        self.next_mid = mid as u32;
    }

    #[inline(always)]
    fn unpack(self) -> Losing {
        let field = |index: usize| (self.fields >> (index * FIELD_BITS)) as usize % (1 << FIELD_BITS);
        Losing {
            column: field(0),
            row_cover_end: field(1),
            column_cover_top: field(2),
            next_mid: self.next_mid as usize,
        }
    }
}

/// A row's sums more than double from one losing state to the next, and are below 2^53.
pub const MOST_IN_A_ROW: usize = 64;

/// A losing state *covers* the states that can move to it: those to its right with at most twice
/// its sum, and those above it with less than twice. A state loses when nothing covers it. So in
/// each row, from the last, the next losing state is the first column past the row's last cover
/// that no lower row still covers.
///
/// The losing states outside the band, by row falling and column rising. Each row starts with an
/// entry for its last column in the band, which has the covers of that row's and that column's heads.
#[inline(never)]
pub fn find<S: Search, P: Packed, const LAYERS: usize, E, H: Heads<E>>(values: &[u32], heads: &H) -> Vec<P> {
    let (n, width) = (values.len(), heads.width());
    let search = S::new(values);
    // Column n is never covered, and ends every row.
    let mut uncovered = Bitset::<LAYERS>::new(n);
    uncovered.insert(n);
    let mut cover_ends = Agenda::new(n);
    let mut last_in_column = memory::filled(0u32, n);
    let mut states: Vec<P> = memory::with_capacity(n * ((n / width).ilog2() as usize + 1) + MOST_IN_A_ROW);

    for l in (0..n + 1 - width).rev() {
        // Doubling would hold twice the memory that the job needs.
        if states.capacity() - states.len() < MOST_IN_A_ROW {
            states.reserve_exact(n + MOST_IN_A_ROW);
        }
        cover_ends.advance_to(l, |_| {});
        let mut r = l + width - 1;
        let mut cover_end = row_cover_end(&search, n, l, l + heads.of_row(l).span).max(r + 1);
        let mut top = column_cover_top(&search, r - heads.of_column(l).span, r).min(l);
        loop {
            cover_ends.book(l, top, r);
            last_in_column[r] = states.len() as u32;
            states.push(P::new(r, cover_end, top));
            r = uncovered.at_or_after(cover_end);
            if r == n {
                break;
            }
            uncovered.remove(r);
            (cover_end, top) = (row_cover_end(&search, n, l, r), column_cover_top(&search, l, r));
            let mid = split_point(&search, l, r);
            states[last_in_column[r] as usize].set_next_mid(mid);
        }
        for column in cover_ends.due(l) {
            uncovered.insert(column);
        }
    }
    states
}

/// The first column at which row `l` has more than twice the sum of `(l, r)`, or n.
#[inline(always)]
pub fn row_cover_end(search: &impl Search, n: usize, l: usize, r: usize) -> usize {
    search.count_below(2 * search.sums()[r + 1] - search.sums()[l] + 1, r + 2, n + 1) - 1
}

/// The first row at which column `r` has less than twice the sum of `(l, r)`, or `l`.
#[inline(always)]
pub fn column_cover_top(search: &impl Search, l: usize, r: usize) -> usize {
    let (before, through) = (search.sums()[l], search.sums()[r + 1]);
    if before == through { l } else { search.count_below((2 * before + 1).saturating_sub(through), 0, l) }
}

/// The first `m` with `2 * sum(l, m) >= sum(l, r)`. That sum must not be 0.
#[inline(always)]
pub fn split_point(search: &impl Search, l: usize, r: usize) -> usize {
    search.count_below((search.sums()[l] + search.sums()[r + 1]).div_ceil(2), l + 1, r + 1) - 1
}
