//! Sliding windows over the children of a state, along its row or its column.
//!
//! A child's place in a window is its length less one, which rises as the window slides.

use super::outcome::Outcome;
use super::tables::{Layout, Tables};
use std::collections::VecDeque;

/// A score and a place in one integer, score on top.
pub trait Entry: Copy + Ord {
    fn new(score: i64, place: usize) -> Self;
    fn score(self) -> i64;
    fn place(self) -> usize;
}

macro_rules! entry {
    ($integer:ty, $place_bits:expr) => {
        impl Entry for $integer {
            #[inline(always)]
            fn new(score: i64, place: usize) -> Self {
                (score as Self) << $place_bits | place as Self
            }

            #[inline(always)]
            fn score(self) -> i64 {
                (self >> $place_bits) as i64
            }

            #[inline(always)]
            fn place(self) -> usize {
                (self & ((1 << $place_bits) - 1)) as usize
            }
        }
    };
}
entry!(i64, 24);
entry!(i32, 16);

/// A monotonic deque: the least score of a sliding window, in amortised O(1).
#[derive(Clone, Default)]
pub struct MinDeque<E>(VecDeque<E>);

impl<E: Entry> MinDeque<E> {
    #[inline(always)]
    pub fn push(&mut self, score: i64, place: usize) {
        let beaten = E::new(score, 0);
        while self.0.back().is_some_and(|&back| back >= beaten) {
            self.0.pop_back();
        }
        self.0.push_back(E::new(score, place));
    }

    /// Drops the places before `first`, and gives the least score left, or `i64::MAX`.
    #[inline(always)]
    pub fn least_from(&mut self, first: usize) -> i64 {
        while let Some(&front) = self.0.front() {
            if front.place() >= first {
                return front.score();
            }
            self.0.pop_front();
        }
        i64::MAX
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

pub trait Window: Clone + Default {
    fn push(&mut self, child: Outcome, place: usize);

    /// The mover's best outcome among the children from these places on.
    fn best(row: &mut Self, row_first: usize, column: &mut Self, column_first: usize) -> Outcome;

    fn clear(&mut self);

    /// Fills in state `(l, r)`, given the windows of `(l, r - 1)` and `(l + 1, r)`.
    #[inline(always)]
    fn fill<L: Layout>(tables: &mut Tables<L>, l: usize, r: usize, row: &mut Self, column: &mut Self) {
        row.push(tables.get(l, r - 1), r - 1 - l);
        column.push(tables.get(l + 1, r), r - 1 - l);
        let mid = tables.mid(l, r);
        tables.set(l, r, Self::best(row, mid - l, column, r - mid));
    }
}

/// Two deques to a row and two to a column.
#[derive(Clone, Default)]
pub struct FourDeques {
    winning: MinDeque<i64>,
    /// Elements are negated, so that the least is the greatest.
    losing: MinDeque<i64>,
}

impl Window for FourDeques {
    #[inline(always)]
    fn push(&mut self, child: Outcome, place: usize) {
        if child.wins {
            self.winning.push(i64::from(child.element), place);
        } else {
            self.losing.push(-i64::from(child.element), place);
        }
    }

    #[inline(always)]
    fn best(row: &mut Self, row_first: usize, column: &mut Self, column_first: usize) -> Outcome {
        let losing = row.losing.least_from(row_first).min(column.losing.least_from(column_first));
        let winning = row.winning.least_from(row_first).min(column.winning.least_from(column_first));
        let wins = losing != i64::MAX;
        Outcome { wins, element: if wins { -losing } else { winning } as u32 }
    }

    fn clear(&mut self) {
        self.winning.clear();
        self.losing.clear();
    }
}

/// One deque of signed scores to a row, and one to a column.
#[derive(Clone, Default)]
pub struct FusedDeque(MinDeque<i64>);

impl Window for FusedDeque {
    #[inline(always)]
    fn push(&mut self, child: Outcome, place: usize) {
        self.0.push(child.score(), place);
    }

    #[inline(always)]
    fn best(row: &mut Self, row_first: usize, column: &mut Self, column_first: usize) -> Outcome {
        Outcome::from_score(-row.0.least_from(row_first).min(column.0.least_from(column_first)))
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}
