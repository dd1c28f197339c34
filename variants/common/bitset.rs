//! A set of small integers with fast successor and predecessor search.

/// Each bit of a layer says whether a word of the layer below has any bit set. The top layer is
/// scanned, so a search reads at most `2 * LAYERS + capacity / 64^LAYERS` words.
pub struct Bitset<const LAYERS: usize> {
    layers: [Vec<u64>; LAYERS],
}

impl<const LAYERS: usize> Bitset<LAYERS> {
    /// An empty set for values up to and including `largest`.
    pub fn new(largest: usize) -> Self {
        // The spare word lets a search step past the last one.
        Self { layers: std::array::from_fn(|layer| vec![0; (largest >> (6 * layer + 6)) + 2]) }
    }

    #[inline(always)]
    pub fn insert(&mut self, mut value: usize) {
        for words in &mut self.layers {
            words[value / 64] |= 1 << (value % 64);
            value /= 64;
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, mut value: usize) {
        for words in &mut self.layers {
            words[value / 64] &= !(1 << (value % 64));
            if words[value / 64] != 0 {
                break;
            }
            value /= 64;
        }
    }

    /// The least member that is at least `from`. There must be one.
    #[inline(always)]
    pub fn at_or_after(&self, mut from: usize) -> usize {
        let mut layer = 0;
        loop {
            let rest = self.layers[layer][from / 64] >> (from % 64);
            if rest != 0 {
                from += rest.trailing_zeros() as usize;
                break;
            }
            from = from / 64 + 1;
            if layer + 1 < LAYERS {
                layer += 1;
            } else {
                from *= 64;
            }
        }
        for words in self.layers[..layer].iter().rev() {
            from = from * 64 + words[from].trailing_zeros() as usize;
        }
        from
    }

    /// The greatest member that is at most `from`. There must be one.
    #[inline(always)]
    pub fn at_or_before(&self, mut from: usize) -> usize {
        let mut layer = 0;
        loop {
            let rest = self.layers[layer][from / 64] << (63 - from % 64);
            if rest != 0 {
                from -= rest.leading_zeros() as usize;
                break;
            }
            from = from / 64 - 1;
            if layer + 1 < LAYERS {
                layer += 1;
            } else {
                from = from * 64 + 63;
            }
        }
        for words in self.layers[..layer].iter().rev() {
            from = from * 64 + words[from].ilog2() as usize;
        }
        from
    }
}
