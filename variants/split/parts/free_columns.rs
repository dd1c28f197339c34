//! The columns that nothing covers. Heights count rows from the last.

use crate::variants::common::lanes::Lanes;
use crate::variants::common::memory;
use std::marker::PhantomData;

const GROUP: usize = 32;
const LAYERS: usize = 3;

/// The height from which each column is free, then lower bounds for groups.
/// Columns past the last are always free.
pub struct FreeColumns<V>([Vec<u32>; LAYERS], PhantomData<V>);

impl<V: Lanes<Element = u32>> FreeColumns<V> {
    pub fn new(n: usize) -> Self {
        let layer = |layer: usize| {
            let length = n / GROUP.pow(layer as u32);
            let mut heights = memory::filled(u32::MAX, length + 2 * GROUP);
            heights[length..].fill(0);
            heights
        };
        Self(std::array::from_fn(layer), PhantomData)
    }

    pub fn take(&mut self, column: usize) {
        self.0[0][column] = u32::MAX;
    }

    pub fn free_from(&mut self, mut column: usize, height: usize) {
        for heights in &mut self.0 {
            heights[column] = heights[column].min(height as u32);
            column /= GROUP;
        }
    }

    #[inline(always)]
    pub fn tighten(&mut self, layer: usize, entry: usize) {
        let (group, mut least) = (entry / GROUP, V::highest());
        for lanes in self.0[layer][group * GROUP..][..GROUP].chunks(V::COUNT) {
            least = least.min(V::load(lanes));
        }
        self.0[layer + 1][group] = least.least();
    }

    /// How many entries come before one that may be free, or `GROUP`.
    #[inline(always)]
    fn covered(&self, layer: usize, from: usize, height: usize) -> usize {
        let mut free = 0u32;
        for (part, lanes) in self.0[layer][from..][..GROUP].chunks(V::COUNT).enumerate() {
            free |= V::load(lanes).bits_up_to(V::index(height)) << (part * V::COUNT);
        }
        free.trailing_zeros() as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, from: usize, height: usize) {
        let next = from / GROUP + 1;
        for start in [from, (next + self.covered(1, next, height)) * GROUP] {
            for ahead in [0, GROUP / 2, GROUP] {
                memory::prefetch(&self.0[0], start + ahead);
            }
        }
    }

    #[inline(always)]
    pub fn first(&mut self, mut from: usize, height: usize) -> usize {
        let mut layer = 0;
        loop {
            let covered = self.covered(layer, from, height);
            from += covered;
            if covered == GROUP {
                if layer + 1 < LAYERS {
                    (layer, from) = (layer + 1, from / GROUP);
                }
            } else if layer > 0 {
                (layer, from) = (layer - 1, from * GROUP);
                self.tighten(layer, from);
            } else {
                return from;
            }
        }
    }
}
