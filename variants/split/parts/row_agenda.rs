//! The columns that wait for a row, in a sweep from the last row to the first.

use crate::variants::common::calendar::Calendar;

/// Few enough that what a block's columns touch is still in cache when their rows come.
const BLOCK_ROWS: usize = 256;
/// A row this far ahead has a list that would be out of cache by the time that it is walked.
const FAR_ROWS: usize = 8192;

/// Walking a linked list out of cache costs one full miss a link. So a far booking
/// is appended to its block's array, and joins the lists only when the sweep enters that block.
pub struct Agenda {
    near: Calendar,
    /// `(row, column)`.
    far: Vec<Vec<(u32, u32)>>,
}

impl Agenda {
    pub fn new(n: usize) -> Self {
        Self {
            near: Calendar::new(n, n),
            far: vec![Vec::new(); if n > FAR_ROWS { n / BLOCK_ROWS + 1 } else { 0 }],
        }
    }

    /// A row that has passed never comes.
    #[inline(always)]
    pub fn book(&mut self, now: usize, row: usize, column: usize) {
        if row + FAR_ROWS < now {
            self.far[row / BLOCK_ROWS].push((row as u32, column as u32));
        } else {
            self.near.book(row, column);
        }
    }

    /// Call it for every row. `prepare` sees some columns a little before their rows.
    #[inline(always)]
    pub fn advance_to(&mut self, row: usize, mut prepare: impl FnMut(usize)) {
        if row % BLOCK_ROWS == BLOCK_ROWS - 1 && !self.far.is_empty() {
            for (row, column) in std::mem::take(&mut self.far[row / BLOCK_ROWS]) {
                self.near.book(row as usize, column as usize);
                prepare(column as usize);
            }
        }
    }

    #[inline(always)]
    pub fn for_each(&self, row: usize, visit: impl FnMut(usize)) {
        self.near.for_each(row, visit);
    }
}
