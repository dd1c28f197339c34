//! A B-tree with no pointers, whose nodes are one cache line each.
//!
//! A search reads one line for every four of a binary search's steps, and compares the query with
//! all its keys at once.

use crate::{KEYS_A_LINE, Line, NONE};

pub struct BTree {
    nodes: Vec<Line>,
}

fn child(node: usize, place: usize) -> usize {
    node * (KEYS_A_LINE + 1) + place + 1
}

impl BTree {
    pub fn new(keys: &[i32]) -> Self {
        let mut tree = Self { nodes: vec![Line::EMPTY; keys.len().div_ceil(KEYS_A_LINE)] };
        tree.fill(0, &mut keys.iter().copied());
        tree
    }

    /// A walk from left to right meets the places in sorted order. Spare ones come last.
    fn fill(&mut self, node: usize, keys: &mut impl Iterator<Item = i32>) {
        if node < self.nodes.len() {
            for place in 0..KEYS_A_LINE {
                self.fill(child(node, place), keys);
                self.nodes[node].0[place] = keys.next().unwrap_or(NONE);
            }
            self.fill(child(node, KEYS_A_LINE), keys);
        }
    }

    #[inline]
    pub fn lower_bound(&self, query: i32) -> i32 {
        let (mut node, mut found) = (0, NONE);
        while let Some(line) = self.nodes.get(node) {
            let place = keys_below(line, query);
            found = std::hint::select_unpredictable(place < KEYS_A_LINE, line.0[place % KEYS_A_LINE], found);
            node = child(node, place);
        }
        found
    }
}

/// Four comparisons of four keys, narrowed to one bit a key. SSE2 needs no test for the CPU.
#[cfg(target_arch = "x86_64")]
#[inline]
fn keys_below(line: &Line, query: i32) -> usize {
    use std::arch::x86_64::*;
    // SAFETY: every x86-64 CPU has SSE2, and a line is four vectors of any bits.
    let below = unsafe {
        let quarters = std::mem::transmute::<Line, [__m128i; 4]>(*line);
        let [a, b, c, d] = quarters.map(|keys| _mm_cmplt_epi32(keys, _mm_set1_epi32(query)));
        _mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(a, b), _mm_packs_epi32(c, d)))
    };
    below.trailing_ones() as usize
}

#[cfg(not(target_arch = "x86_64"))]
#[inline]
fn keys_below(line: &Line, query: i32) -> usize {
    line.0.iter().filter(|&&key| key < query).count()
}
