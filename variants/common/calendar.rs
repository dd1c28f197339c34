//! Lists of items waiting for a step of a sweep, all in one linked array.
//!
//! An item waits for one step at a time, so its link lives at its own index and nothing is
//! allocated after the start.

use super::memory;

/// Ends a list. It is greater than every item.
pub const END: usize = u32::MAX as usize;

pub struct Calendar {
    first: Vec<u32>,
    next: Vec<u32>,
}

impl Calendar {
    pub fn new(steps: usize, items: usize) -> Self {
        Self { first: memory::filled(END as u32, steps), next: memory::filled(0, items) }
    }

    #[inline(always)]
    pub fn book(&mut self, step: usize, item: usize) {
        self.next[item] = std::mem::replace(&mut self.first[step], item as u32);
    }

    /// The item that was booked last for `step`, or `END`.
    #[inline(always)]
    pub fn first(&self, step: usize) -> usize {
        self.first[step] as usize
    }

    /// The item after `item` in its list, or `END`. Read it before booking `item` again.
    #[inline(always)]
    pub fn after(&self, item: usize) -> usize {
        self.next[item] as usize
    }

    #[inline(always)]
    pub fn for_each(&self, step: usize, mut visit: impl FnMut(usize)) {
        let mut item = self.first(step);
        while item != END {
            visit(item);
            item = self.after(item);
        }
    }
}
