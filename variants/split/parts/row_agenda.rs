//! The columns that wait for a row. Rows come last first.

use crate::variants::common::calendar::{Calendar, END};

/// Few enough that a block's columns stay in cache.
const BLOCK_ROWS: usize = 256;
const FAR_ROWS: usize = 8192;

/// A list out of cache costs a miss a link, so a far booking waits in its block's array.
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
    pub fn due(&self, row: usize) -> impl Iterator<Item = usize> + '_ {
        let listed = |column| (column != END).then_some(column);
        std::iter::successors(listed(self.near.first(row)), move |&column| listed(self.near.after(column)))
    }
}
