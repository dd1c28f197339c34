//! A wrong search seldom changes the game's answer, so the buckets and the rounds are checked by themselves.

use super::band_heads::Singles;
use super::bucket_search::BucketSearch;
use super::losing_states::{self, Packed, Wide};
use super::octave_rounds;
use super::prefix_sums::Search;
use super::unevenness::{is_ruled_by_huge_values, unevenness};
use crate::variants::common::lanes::Portable;
use constlab_measure::record::Rng;

/// Stretches at different scales, zeros included, crowd buckets to several depths.
fn stretches(rng: &mut Rng, length_bits: u32) -> Vec<u32> {
    let mut values = Vec::new();
    for _ in 0..rng.range(1..=8) {
        let most = u32::MAX.checked_shr(rng.range(0..=32)).unwrap_or(0);
        let longest = 1 << rng.range(0..=length_bits);
        values.extend((0..rng.range(1..=longest)).map(|_| rng.range(0..=most)));
    }
    values
}

#[test]
fn buckets_count_the_sums_below_any_bound() {
    let mut rng = Rng::new(1);
    for _ in 0..300 {
        let values = stretches(&mut rng, 7);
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

#[test]
fn rounds_find_the_same_states_as_rows() {
    let fields = |state: &Wide| {
        let state = state.unpack();
        [state.column, state.row_cover_end, state.column_cover_top, state.next_mid]
    };
    let mut rng = Rng::new(2);
    for _ in 0..100 {
        let values = stretches(&mut rng, 13);
        let by_rows = losing_states::find::<BucketSearch, Wide, 3, u32, _>(&values, &Singles(&values));
        let by_rounds = octave_rounds::find::<Portable<u32, 4>>(&values);
        assert!(by_rounds.iter().map(fields).eq(by_rows.iter().map(fields)), "{values:?}");
    }
}

#[test]
fn huge_values_and_slopes_are_uneven() {
    let of = |value: fn(u32) -> u32| unevenness(&(1..=20_000).map(value).collect::<Vec<_>>());
    assert_eq!(of(|_| 0), 0.0);
    assert!(of(|_| 7) < 0.02);
    assert!((0.1..0.25).contains(&of(|place| place)));
    assert!(of(|place| 4u32.pow(place.trailing_zeros())) > 0.35);
}

#[test]
fn huge_values_rule_only_when_many_and_heavy() {
    let with = |count: usize, huge: u32| {
        let mut values = vec![3; 30_000];
        values.iter_mut().step_by(30_000 / count).for_each(|value| *value = huge);
        is_ruled_by_huge_values(&values)
    };
    assert!(with(30, 1_000_000_000));
    assert!(!with(3, 1_000_000_000), "too few");
    assert!(!with(30, 1000), "too light");
    assert!(!with(10_000, 1_000_000_000), "too near the mean");
}
