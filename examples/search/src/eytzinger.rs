//! A binary search tree stored level by level, as a heap is: node `k` has children `2k` and `2k + 1`.
//!
//! The top levels, which every search reads, share a few cache lines. And the sixteen descendants
//! four levels below node `k` are exactly line `k`, so one prefetch covers every way there.

use crate::{KEYS_A_LINE, Line};

pub struct Eytzinger {
    /// Node 0 is no part of the tree, and holds `NONE`.
    lines: Vec<Line>,
    last_node: usize,
}

impl Eytzinger {
    pub fn new(keys: &[i32]) -> Self {
        let mut tree = Self { lines: vec![Line::EMPTY; keys.len() / KEYS_A_LINE + 1], last_node: keys.len() };
        tree.fill(1, &mut keys.iter().copied());
        tree
    }

    /// A walk from left to right meets the nodes in sorted order.
    fn fill(&mut self, node: usize, keys: &mut impl Iterator<Item = i32>) {
        if node <= self.last_node {
            self.fill(2 * node, keys);
            self.lines[node / KEYS_A_LINE].0[node % KEYS_A_LINE] = keys.next().expect("each node has a key");
            self.fill(2 * node + 1, keys);
        }
    }

    #[inline]
    pub fn lower_bound(&self, query: i32) -> i32 {
        // SAFETY: a line is its keys and nothing else, and there are more of them than `last_node`.
        let keys: &[i32] =
            unsafe { std::slice::from_raw_parts(self.lines.as_ptr().cast(), self.last_node + 1) };
        let mut node = 1;
        while let Some(&key) = keys.get(node) {
            prefetch(self.lines.as_ptr().wrapping_add(node));
            node = 2 * node + usize::from(key < query);
        }
        // The bits of `node` are the turns taken, and the answer is where it last turned left.
        keys[node >> (node.trailing_ones() + 1)]
    }
}

#[inline]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn prefetch(line: *const Line) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and every x86-64 CPU has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(line.cast());
    }
}
