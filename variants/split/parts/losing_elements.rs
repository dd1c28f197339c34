//! Pass 2 of the sparse algorithm: the elements of the losing states.

use super::band_heads::Heads;
use super::losing_states::{self, MOST_IN_A_ROW, Packed};
use super::outcome::Outcome;
use super::prefix_sums::Search;
use super::row_agenda::Agenda;
use crate::variants::common::lanes::Element;
use crate::variants::common::memory;

const PREFETCH_DISTANCE: usize = 16;

/// Columns `start..end` of a row, from one losing state to the next.
#[derive(Clone, Copy)]
pub struct Stretch<E> {
    pub start: usize,
    /// Columns `mid..end` are the row window of the losing state at `end`.
    pub mid: usize,
    /// Columns `start..cover_end` have a row cover.
    pub cover_end: usize,
    pub end: usize,
    pub row_cover: E,
}

/// For each column: the element of its cover, and the least element of its open window.
/// A column with no cover holds the lowest element, which `max` ignores.
pub trait Columns<E> {
    fn new(n: usize) -> Self;

    fn prefetch(&self, _column: usize, _cover_end: usize) {}

    fn cover(&self, column: usize) -> E;

    /// Call `least_in_window` first, if the window is still of use.
    fn set_cover(&mut self, column: usize, element: E);

    /// Starts the column's window anew, as if it had seen only `least`.
    fn open_window(&mut self, column: usize, least: E);

    fn least_in_window(&mut self, column: usize) -> E;

    /// Adds each state to its column's window. Returns the least of `mid..end` and `ceiling`.
    fn sweep(&mut self, stretch: Stretch<E>, ceiling: E) -> E;
}

/// The sparse algorithm, which visits only the O(n log S) losing states, S being the total sum.
///
/// Pass 1, in `losing_states`, finds them. Pass 2, here, finds their elements. A winning state has at
/// most two losing children, its row cover and its column cover, and takes the larger element.
/// A losing state takes the least over its row window and its column window. The column windows
/// of one column never overlap, so one running minimum a column serves them all.
///
/// The cuts follow `values`, and the elements are those of `heads`. Needs n of at least its width,
/// and more than that unless it is 1. `LAYERS` is of pass 1's bitset; more than one marks a form
/// for large n, which also prefetches.
#[inline(always)]
pub fn solve<S: Search, P: Packed, const LAYERS: usize, E: Element, C: Columns<E>>(
    values: &[u32],
    heads: &impl Heads<E>,
) -> Outcome {
    let states = losing_states::find::<S, P, LAYERS, E, _>(values, heads);
    from_states::<P, E, C>(values.len(), &states, heads, LAYERS > 1)
}

#[inline(always)]
pub fn from_states<P: Packed, E: Element, C: Columns<E>>(
    n: usize,
    mut unread: &[P],
    heads: &impl Heads<E>,
    prefetches: bool,
) -> Outcome {
    let mut columns = C::new(n);
    let mut cover_ends = Agenda::new(n);
    let mut window_starts = Agenda::new(n);
    let mut mids = memory::filled(0u32, n);
    let mut found = [E::default(); MOST_IN_A_ROW];

    let mut l = n - heads.width();
    loop {
        window_starts.advance_to(l, |column| columns.prefetch(column, column));
        cover_ends.advance_to(l, |column| columns.prefetch(column, column));
        for column in window_starts.due(l) {
            columns.open_window(column, E::HIGHEST);
        }
        let mut last = unread[0].unpack();
        let mut element = heads.of_row(l).element;
        found[0] = heads.of_column(l).element;
        let mut count = 1;
        loop {
            // A column that is not further right starts the next row.
            let next =
                unread.get(count).map(|state| state.unpack()).filter(|state| state.column > last.column);
            let Some(next) = next else { break };
            if prefetches {
                // About a row's worth of states is enough notice.
                if let Some(ahead) = unread.get(count + PREFETCH_DISTANCE).map(|state| state.unpack()) {
                    columns.prefetch(ahead.column, ahead.row_cover_end);
                    memory::prefetch(&mids, ahead.column);
                }
                if let Some(soon) = unread.get(count + PREFETCH_DISTANCE / 2) {
                    let mid = mids[soon.unpack().column] as usize;
                    columns.prefetch(mid, mid);
                }
            }
            let mid = mids[next.column] as usize;
            // Only the first window of a row can reach back into the band.
            let ceiling = columns.least_in_window(next.column).min(heads.least_in_row(l, mid - l));
            let stretch = Stretch {
                start: last.column + 1,
                mid: mid.max(last.column + 1),
                cover_end: last.row_cover_end,
                end: next.column,
                row_cover: element,
            };
            (last, element) = (next, columns.sweep(stretch, ceiling));
            found[count] = element;
            count += 1;
        }

        if l == 0 {
            let wins = last.column != n - 1;
            let row_cover = if last.row_cover_end == n { element } else { E::default() };
            let element = if wins { row_cover.max(columns.cover(n - 1)) } else { element };
            return Outcome { wins, element: element.into() };
        }
        columns.sweep(
            Stretch {
                start: last.column + 1,
                mid: n,
                cover_end: last.row_cover_end,
                end: n,
                row_cover: element,
            },
            E::HIGHEST,
        );

        let head = unread[0].unpack();
        if heads.width() > 1 {
            columns.open_window(head.column, heads.least_in_column(l, head.column - head.next_mid));
        }
        // Covers change after the row: a vector load stalls on a fresh scalar store.
        for (state, &element) in unread.iter().zip(&found[..count]) {
            let state = state.unpack();
            let column = state.column;
            columns.set_cover(column, element);
            cover_ends.book(l, state.column_cover_top, column);
            window_starts.book(l, state.next_mid, column);
            mids[column] = state.next_mid as u32;
        }
        for column in cover_ends.due(l) {
            columns.least_in_window(column);
            columns.set_cover(column, E::default());
        }
        unread = &unread[count..];
        l -= 1;
    }
}
