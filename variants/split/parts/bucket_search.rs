//! Finds a prefix sum's place from its top bits. Plainly, `sums.partition_point(|&sum| sum < bound)`.
//!
//! A table gives the first sum of the bound's bucket, and a few comparisons finish the search.

use std::cell::Cell;

use super::prefix_sums::{Search, prefix_sums};
use crate::variants::common::memory;

const PROBES: usize = 4;
/// A bucket with fewer sums is searched in two rounds of probes.
const CROWDED: usize = PROBES * PROBES;

#[derive(Clone, Copy, Default)]
struct Table {
    lowest: u64,
    span: u64,
    shift: u32,
    start: u32,
}

impl Table {
    #[inline(always)]
    fn bucket(&self, sum: u64) -> usize {
        self.start as usize + (sum.saturating_sub(self.lowest).min(self.span) >> self.shift) as usize
    }
}

#[derive(Default)]
pub struct BucketSearch {
    /// Followed by `CROWDED` sums that are below no bound.
    sums: Vec<u64>,
    root: Table,
    /// For each bucket of each table, how many sums come before it.
    before: Vec<u32>,
    nested: Vec<Table>,
    nested_of_bucket: Vec<u32>,
    /// The nested table last entered, which the next search is likely to need.
    recent: Cell<Table>,
}

impl BucketSearch {
    /// Stage 0 starts loading the bound's bucket, and stage 1 its sums.
    #[inline(always)]
    pub fn prefetch(&self, bound: u64, stage: usize) {
        let bucket = self.root.bucket(bound);
        if stage == 0 {
            memory::prefetch(&self.before, bucket);
        } else {
            memory::prefetch(&self.sums, self.before[bucket] as usize);
            memory::prefetch(&self.sums, self.before[bucket] as usize + PROBES);
        }
    }

    fn add_table(&mut self, first: usize, end: usize) -> Table {
        let sums = &self.sums[first..end];
        let span = sums[sums.len() - 1] - sums[0];
        let shift = (span / sums.len() as u64).max(1).ilog2();
        let table = Table { lowest: sums[0], span, shift, start: self.before.len() as u32 };
        let buckets = table.start as usize..table.bucket(u64::MAX) + 1;
        self.before.resize(buckets.end + 1, 0);
        for (&sum, count) in sums.iter().zip(first as u32 + 1..) {
            self.before[table.bucket(sum) + 1] = count;
        }
        let (mut count, mut fullest) = (first as u32, 0);
        for slot in &mut self.before[buckets.start..] {
            *slot = count.max(*slot);
            fullest = fullest.max(*slot - count);
            count = *slot;
        }
        // With no shift, the sums of a bucket are equal, and no table can part them.
        if fullest as usize >= CROWDED && shift > 0 {
            self.nested_of_bucket.resize(buckets.end, 0);
            for bucket in buckets {
                let (first, end) = (self.before[bucket] as usize, self.before[bucket + 1] as usize);
                if end - first >= CROWDED {
                    let nested = self.add_table(first, end);
                    self.nested_of_bucket[bucket] = self.nested.len() as u32;
                    self.nested.push(nested);
                }
            }
        }
        table
    }
}

impl Search for BucketSearch {
    fn new(values: &[u32]) -> Self {
        let mut sums = prefix_sums(values);
        sums.extend([u64::MAX; CROWDED]);
        let before = memory::with_capacity(4 * values.len() + 4);
        let mut search = Self { sums, before, ..Self::default() };
        search.root = search.add_table(0, values.len() + 1);
        search
    }

    #[inline(always)]
    fn sums(&self) -> &[u64] {
        &self.sums
    }

    #[inline(always)]
    fn count_below(&self, bound: u64, _least: usize, _most: usize) -> usize {
        let recent = self.recent.get();
        let offset = bound.wrapping_sub(recent.lowest);
        let mut bucket = if offset < recent.span {
            recent.start as usize + (offset >> recent.shift) as usize
        } else {
            (bound.min(self.root.span) >> self.root.shift) as usize
        };
        loop {
            // Later buckets hold no sum below the bound, so probes may overrun.
            let first = self.before[bucket] as usize;
            let near = &self.sums[first..first + CROWDED];
            let below = |start: usize, stride: usize| {
                let probe = |index: usize| usize::from(near[start + index * stride - 1] < bound);
                (probe(1) + probe(2) + probe(3)) * stride
            };
            if near[PROBES - 1] >= bound {
                return first + below(0, 1);
            }
            if near[CROWDED - 1] >= bound {
                let start = below(0, PROBES);
                return first + start + below(start, 1);
            }
            let end = self.before[bucket + 1] as usize;
            if self.sums[end - 1] < bound {
                return end;
            }
            let nested = self.nested[self.nested_of_bucket[bucket] as usize];
            self.recent.set(nested);
            bucket = nested.bucket(bound);
        }
    }
}
