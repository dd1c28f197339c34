//! Prefix sums, and searching them.

use crate::variants::common::memory;

/// Room for padding, so that the sums need not move.
const SPARE: usize = 64;

pub fn prefix_sums(values: &[u32]) -> Vec<u64> {
    let mut sums = memory::with_capacity(values.len() + 1 + SPARE);
    let mut sum = 0;
    sums.push(sum);
    sums.extend(values.iter().map(|&value| {
        sum += u64::from(value);
        sum
    }));
    sums
}

/// Moves `mid` on to the first `m` with `2 * sum(l, m) >= sum(l, r)`, given that of a smaller `r`.
#[inline(always)]
pub fn advance_mid(sums: &[u64], l: usize, r: usize, mut mid: usize) -> usize {
    while 2 * sums[mid + 1] < sums[l] + sums[r + 1] {
        mid += 1;
    }
    mid
}

pub trait Search {
    fn new(values: &[u32]) -> Self;

    fn sums(&self) -> &[u64];

    /// How many prefix sums are below `bound`. The caller knows that it is in `least..=most`.
    fn count_below(&self, bound: u64, least: usize, most: usize) -> usize;
}

pub struct BinarySearch(Vec<u64>);

impl Search for BinarySearch {
    fn new(values: &[u32]) -> Self {
        Self(prefix_sums(values))
    }

    #[inline(always)]
    fn sums(&self) -> &[u64] {
        &self.0
    }

    #[inline(always)]
    fn count_below(&self, bound: u64, least: usize, most: usize) -> usize {
        least + self.0[least..most].partition_point(|&sum| sum < bound)
    }
}
