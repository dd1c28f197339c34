//! Waiting lists in one linked array.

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

    #[inline(always)]
    pub fn first(&self, step: usize) -> usize {
        self.first[step] as usize
    }

    /// Read it before booking `item` again.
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
