//! A wrong search seldom changes the game's answer, so the buckets are checked by themselves.

use super::bucket_search::BucketSearch;
use super::prefix_sums::Search;
use crate::Rng;

#[test]
fn buckets_count_the_sums_below_any_bound() {
    let mut rng = Rng::new(1);
    for _ in 0..300 {
        // Stretches at different scales, zeros included, crowd buckets to several depths.
        let mut values = Vec::new();
        for _ in 0..rng.range(1..=8) {
            let most = u32::MAX.checked_shr(rng.range(0..=32)).unwrap_or(0);
            let longest = 1 << rng.range(0..=7);
            values.extend((0..rng.range(1..=longest)).map(|_| rng.range(0..=most)));
        }
        let search = BucketSearch::new(&values);
        let sums = &search.sums()[..=values.len()];
        let mut bounds: Vec<u64> =
            sums.iter().flat_map(|&sum| [sum.saturating_sub(1), sum, sum + 1, 2 * sum]).collect();
        rng.shuffle(&mut bounds);
        for bound in bounds {
            let below = sums.partition_point(|&sum| sum < bound);
            assert_eq!(search.count_below(bound, 0, sums.len()), below, "{bound} in the sums of {values:?}");
        }
    }
}
