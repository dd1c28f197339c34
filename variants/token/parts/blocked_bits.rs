//! The ends of a run are the nearest set bits, and are nearly always in the same word.

use super::run_finder::Places;
use crate::variants::common::bitset::Bitset;
use std::ops::Range;

/// A layered bitset of the blocked strengths. Four layers hold 2²⁴ of them under one word.
pub struct BlockedBits(Bitset<4>);

impl Places for BlockedBits {
    fn new(strongest: usize) -> Self {
        let mut blocked = Bitset::new(strongest + 1);
        (0..=strongest + 1).for_each(|strength| blocked.insert(strength));
        Self(blocked)
    }

    #[inline]
    fn free(&mut self, strength: usize) -> Range<usize> {
        self.0.remove(strength);
        self.0.at_or_before(strength) + 1..self.0.at_or_after(strength)
    }

    #[inline]
    fn block(&mut self, run: Range<usize>, kept: usize) {
        (run.start..kept).for_each(|strength| self.0.insert(strength));
    }
}
