//! A run lies between two blocked strengths of consecutive rank, which a Fenwick tree can find.

use super::run_finder::Places;
use std::ops::Range;

/// A Fenwick tree of the blocked strengths, which is descended to a run's ends.
pub struct BlockedCounts {
    /// Node i counts the blocked strengths in `i - lowest_bit(i)..i`. Node 0 is not used.
    tree: Vec<u32>,
    /// Spares a descent on a side where the run ends at once.
    is_free: Vec<bool>,
}

fn lowest_bit(node: usize) -> usize {
    node & node.wrapping_neg()
}

impl BlockedCounts {
    #[inline]
    fn set_free(&mut self, strength: usize, free: bool) {
        self.is_free[strength] = free;
        let mut node = strength + 1;
        while let Some(count) = self.tree.get_mut(node) {
            *count = if free { *count - 1 } else { *count + 1 };
            node += lowest_bit(node);
        }
    }

    #[inline]
    fn blocked_below(&self, strength: usize) -> u32 {
        let (mut node, mut count) = (strength, 0);
        while node > 0 {
            count += self.tree[node];
            node &= node - 1;
        }
        count
    }

    /// The blocked strength that has `rank` others below it.
    #[inline]
    fn blocked_of_rank(&self, mut rank: u32) -> usize {
        let mut node = 0;
        let mut step = self.tree.len() / 2;
        while step > 0 {
            let count = self.tree[node + step];
            if count <= rank {
                (node, rank) = (node + step, rank - count);
            }
            step /= 2;
        }
        node
    }
}

impl Places for BlockedCounts {
    fn new(strongest: usize) -> Self {
        let nodes = (strongest + 2).next_power_of_two();
        Self {
            tree: (0..nodes).map(|node| lowest_bit(node) as u32).collect(),
            is_free: vec![false; strongest + 2],
        }
    }

    #[inline]
    fn free(&mut self, strength: usize) -> Range<usize> {
        self.set_free(strength, true);
        let (joins_below, joins_above) = (self.is_free[strength - 1], self.is_free[strength + 1]);
        let rank = if joins_below || joins_above { self.blocked_below(strength) } else { 0 };
        let start = if joins_below { self.blocked_of_rank(rank - 1) + 1 } else { strength };
        start..if joins_above { self.blocked_of_rank(rank) } else { strength + 1 }
    }

    #[inline]
    fn block(&mut self, run: Range<usize>, kept: usize) {
        (run.start..kept).for_each(|strength| self.set_free(strength, false));
    }
}
