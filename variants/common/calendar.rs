//! Waiting lists in one linked array.

use super::memory;

/// Ends a list. It is greater than every item.
pub const END: usize = u32::MAX as usize;

/// A waiting list for each step, all linked through one array.
pub struct Calendar {
    first: Vec<u32>,
    next: Vec<u32>,
}

impl Calendar {
    pub(crate) fn new(steps: usize, items: usize) -> Self {
        Self { first: memory::filled(END as u32, steps), next: memory::filled(0, items) }
    }

    #[inline(always)]
    pub(crate) fn book(&mut self, step: usize, item: usize) {
        self.next[item] = std::mem::replace(&mut self.first[step], item as u32);
    }

    #[inline(always)]
    pub(crate) fn first(&self, step: usize) -> usize {
        self.first[step] as usize
    }

    /// Read it before booking `item` again.
    #[inline(always)]
    pub(crate) fn after(&self, item: usize) -> usize {
        self.next[item] as usize
    }

    #[inline(always)]
    pub(crate) fn for_each(&self, step: usize, mut visit: impl FnMut(usize)) {
        let mut item = self.first(step);
        while item != END {
            visit(item);
            item = self.after(item);
        }
    }
}
