//! Pass 1 for many rows at once, so that their cache misses overlap. Plainly:
//!
//! ```text
//! for each row l, from the last:
//!     r = l
//!     while r < n:
//!         (l, r) loses, and covers its row and its column up to twice its sum
//!         r = the first column past that cover which no lower row covers
//! ```
//!
//! There each search of the sums waits for the one before. An *octave* is the sums with the same
//! number of bits, and a losing state covers the rest of its octave. So within one, each of `ROWS`
//! rows just takes its first free column, and their searches are independent.

use super::bucket_search::BucketSearch;
use super::free_columns::FreeColumns;
use super::losing_states::{MOST_IN_A_ROW, Packed, Wide, column_cover_top, row_cover_end, split_point};
use super::prefix_sums::Search;
use crate::variants::common::lanes::Lanes;
use crate::variants::common::memory;

const ROWS: usize = 64;
/// Shorter states find their sums in the cache.
const FAR_SPAN: usize = 4096;

/// The same list as `losing_states::find` gives for `Singles`.
#[inline(always)]
pub fn find<V: Lanes<Element = u32>>(values: &[u32]) -> Vec<Wide> {
    let n = values.len();
    let search = BucketSearch::new(values);
    let sums = search.sums();
    let mut free = FreeColumns::<V>::new(n);
    let mut states = memory::with_capacity(n * (n.ilog2() as usize + 1) + ROWS * MOST_IN_A_ROW);
    let mut found = [const { Vec::new() }; ROWS];
    let mut matches = Vec::new();
    for first in (0..n).step_by(ROWS).rev() {
        // For each row, the first column that may lose, and that state's sum.
        let mut starts = [(n, u64::MAX); ROWS];
        let start_at = |l: usize, r: usize| (r, if r < n { sums[r + 1] - sums[l] } else { u64::MAX });
        matches.extend((first..n.min(first + ROWS)).map(|l| (l, l)));
        loop {
            let is_far = matches.first().is_some_and(|(l, r)| r - l > FAR_SPAN);
            for stage in 0..2 * usize::from(is_far) {
                for &(l, r) in &matches {
                    let (before, through) = (sums[l], sums[r + 1]);
                    for bound in
                        [2 * through - before, (2 * before).saturating_sub(through), (before + through) / 2]
                    {
                        search.prefetch(bound, stage);
                    }
                }
            }
            for (l, r) in matches.drain(..) {
                let end = row_cover_end(&search, n, l, r);
                let top = column_cover_top(&search, l, r);
                let mut state = Wide::new(r, end, top);
                state.set_next_mid(if l < r { split_point(&search, l, r) } else { 0 });
                found[l % ROWS].push(state);
                free.free_from(r, n - top);
                starts[l % ROWS] = start_at(l, end);
                if is_far {
                    free.tighten(0, r);
                    free.prefetch(end, n - 1 - l);
                }
            }
            let least = starts.iter().fold(u64::MAX, |least, start| least.min(start.1));
            if least == u64::MAX {
                break;
            }
            let bound = 2 << least.ilog2();
            let octave_end = |l: usize| search.count_below(sums[l] + bound, l, n + 1) - 1;
            let (earliest_end, mut last_taken) = (octave_end(first), 0);
            for (row, start) in starts.iter_mut().enumerate().rev().filter(|(_, start)| start.1 < bound) {
                let l = first + row;
                let r = free.first(start.0, n - 1 - l);
                // The first test spares most rows a wait for their sum.
                if r < earliest_end || start_at(l, r).1 < bound {
                    free.take(r);
                    memory::prefetch(sums, r + 1);
                    matches.push((l, r));
                    last_taken = last_taken.max(r);
                } else {
                    // A column that was just taken may prove free beyond this octave.
                    let was_exact = start_at(l, last_taken.max(l)).1 < bound;
                    *start = start_at(l, if was_exact { r } else { octave_end(l) });
                }
            }
        }
        // Doubling would hold twice the memory that the job needs.
        if states.capacity() - states.len() < ROWS * MOST_IN_A_ROW {
            states.reserve_exact(n + ROWS * MOST_IN_A_ROW);
        }
        found.iter_mut().rev().for_each(|row| states.append(row));
    }
    drop((search, free));
    // Each split point moves to the state before it in its column.
    let mut mids = memory::filled(0, n);
    for state in states.iter_mut().rev() {
        let own = state.unpack();
        state.set_next_mid(std::mem::replace(&mut mids[own.column], own.next_mid as u32) as usize);
    }
    states
}
