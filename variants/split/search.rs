//! Prefix sums, and two ways to search them.

/// `sums[i]` is the sum of the first `i` values.
pub fn prefix_sums(values: &[u32]) -> Vec<u64> {
    let mut sums = Vec::with_capacity(values.len() + 1 + PROBES);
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

/// Sums compared without a branch after the table look-up.
const PROBES: usize = 4;

/// A table from the top bits of a sum to its place, with up to two buckets a value.
/// Skewed sums crowd into few buckets, which are then bisected.
pub struct BucketSearch {
    /// Followed by `PROBES` sums that are below no bound.
    sums: Vec<u64>,
    shift: u32,
    total: u64,
    /// How many sums lie in earlier buckets.
    before: Vec<u32>,
}

impl Search for BucketSearch {
    fn new(values: &[u32]) -> Self {
        let mut sums = prefix_sums(values);
        let total = sums[values.len()];
        let shift = (total / values.len() as u64).max(1).ilog2();
        let mut before = vec![0; (total >> shift) as usize + 2];
        for (&sum, count) in sums.iter().zip(1..) {
            before[(sum >> shift) as usize + 1] = count;
        }
        let mut count = 0;
        for slot in &mut before {
            count = count.max(*slot);
            *slot = count;
        }
        sums.extend([u64::MAX; PROBES]);
        Self { sums, shift, total, before }
    }

    #[inline(always)]
    fn sums(&self) -> &[u64] {
        &self.sums
    }

    #[inline(always)]
    fn count_below(&self, bound: u64, least: usize, most: usize) -> usize {
        let bucket = (bound.min(self.total) >> self.shift) as usize;
        let least = least.max(self.before[bucket] as usize);
        let probes = &self.sums[least..least + PROBES];
        if probes[PROBES - 1] >= bound {
            return least + probes[..PROBES - 1].iter().filter(|&&sum| sum < bound).count();
        }
        let (least, most) = (least + PROBES, most.min(self.before[bucket + 1] as usize));
        least + self.sums[least..most].partition_point(|&sum| sum < bound)
    }
}
