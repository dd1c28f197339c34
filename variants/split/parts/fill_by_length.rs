//! The dense algorithm in the textbook order: all states of one length, then of the next.

use super::outcome::Outcome;
use super::tables::{Layout, MAX_N, Tables};
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;
use std::marker::PhantomData;

/// The least score of a sliding window. Each row and each column has one, which starts empty.
pub trait Window: Default {
    /// Adds the newest score, which is not 0, and at most 2³² in size. Places count from 0, in steps of 1.
    fn push(&mut self, score: i64, place: usize);

    /// Drops the places before `first`, and gives the least score left, or `i64::MAX` if there is none.
    /// `first` never falls, and is at most the next place.
    fn least_from(&mut self, first: usize) -> i64;
}

/// The solver of `split` that fills a table in layout `L`, with a window `W` for each row and column.
pub struct Dense<L, W>(PhantomData<(L, W)>);

impl<L: Layout, W: Window> Solver for Dense<L, W> {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new("dense", "Fills a table by length", Complexity::QUADRATIC).max_n(MAX_N);

    fn solve(values: &[u32]) -> Outcome {
        let n = values.len();
        let mut tables = Tables::<L>::new(values);
        let [mut rows, mut columns] = [(); 2].map(|()| Vec::from_iter((0..n).map(|_| W::default())));
        for span in 1..n {
            for l in 0..n - span {
                fill(&mut tables, l, l + span, &mut rows[l], &mut columns[l + span]);
            }
        }
        tables.get(0, n - 1)
    }
}

/// Fills in state `(l, r)`, given the windows of `(l, r - 1)` and `(l + 1, r)`. A child's place in
/// a window is its length less one.
#[inline(always)]
pub fn fill<L: Layout, W: Window>(tables: &mut Tables<L>, l: usize, r: usize, row: &mut W, column: &mut W) {
    row.push(tables.get(l, r - 1).score(), r - 1 - l);
    column.push(tables.get(l + 1, r).score(), r - 1 - l);
    let mid = tables.mid(l, r);
    tables.set(l, r, Outcome::from_score(-row.least_from(mid - l).min(column.least_from(r - mid))));
}
