//! Sliding windows as monotonic deques, which keep only the scores that no later one beats.

use super::fill_by_length::Window;
use std::collections::VecDeque;

/// A score and a place in one integer, score on top.
pub trait Entry: Copy + Ord + Default {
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

impl<E> MinDeque<E> {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

impl<E: Entry> Window for MinDeque<E> {
    #[inline(always)]
    fn push(&mut self, score: i64, place: usize) {
        let beaten = E::new(score, 0);
        while self.0.back().is_some_and(|&back| back >= beaten) {
            self.0.pop_back();
        }
        self.0.push_back(E::new(score, place));
    }

    #[inline(always)]
    fn least_from(&mut self, first: usize) -> i64 {
        while let Some(&front) = self.0.front() {
            if front.place() >= first {
                return front.score();
            }
            self.0.pop_front();
        }
        i64::MAX
    }
}

/// One deque to a line: a signed score orders wins and losses together.
pub type FusedDeque = MinDeque<i64>;

/// The published design: wins and losses apart, so a state reads two deques in its row and two in its column.
#[derive(Default)]
pub struct FourDeques {
    winning: MinDeque<i64>,
    losing: MinDeque<i64>,
}

impl Window for FourDeques {
    #[inline(always)]
    fn push(&mut self, score: i64, place: usize) {
        if score > 0 {
            self.winning.push(score, place);
        } else {
            self.losing.push(score, place);
        }
    }

    #[inline(always)]
    fn least_from(&mut self, first: usize) -> i64 {
        self.losing.least_from(first).min(self.winning.least_from(first))
    }
}
