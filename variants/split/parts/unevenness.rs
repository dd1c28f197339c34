//! How unevenly an array's sum is spread, which tells what form solves it fastest.
//!
//! Around a huge value, or on a steady slope, rows and columns run long without a losing state.

use super::losing_states::split_point;
use super::prefix_sums::{BinarySearch, Search};

const SAMPLES: usize = 512;
/// Its multiples spread evenly, and keep step with no period of the input.
const GOLDEN_RATIO: f64 = 0.618_033_988_75;
/// A sampled state has a third of the array on average.
pub const MOST: f64 = 0.8;
const FOR_A_HUGE_MIDDLE: f64 = 0.5;
const FOR_RISING: f64 = 0.2;
const HUGE_OVER_MEAN: u64 = 32;
/// Fewer leave long even stretches between them.
const MANY_HUGE: usize = 10;

/// From 0 for equal values up to `MOST`. A mean over a sample of states, with fitted weights.
pub fn unevenness(values: &[u32]) -> f64 {
    let search = BinarySearch::new(values);
    let place = |share: f64| (share * values.len() as f64) as usize;
    let of_sample = |sample: usize| {
        let ends = [sample as f64 / SAMPLES as f64, (sample as f64 * GOLDEN_RATIO).fract()].map(place);
        let (l, r) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        let sum = search.sums()[r + 1] - search.sums()[l];
        if sum == 0 {
            return 0.0;
        }
        let mid = split_point(&search, l, r);
        let off_centre = (mid - l).abs_diff(r - mid) as f64 / (r + 1 - l) as f64;
        // A slope costs more where it is long, and more rising than falling.
        let weight =
            (r + 1 - l) as f64 / values.len() as f64 + if mid - l > r - mid { FOR_RISING } else { 0.0 };
        FOR_A_HUGE_MIDDLE * f64::from(values[mid]) / sum as f64
            + weight * 2.0 * off_centre * (1.0 - off_centre)
    };
    (0..SAMPLES).map(of_sample).sum::<f64>() / SAMPLES as f64
}

/// Many huge values with over a third of the sum leave most octaves of a row without a losing state.
pub fn is_ruled_by_huge_values(values: &[u32]) -> bool {
    let values = values.iter().map(|&value| u64::from(value));
    let total: u64 = values.clone().sum();
    let mean = total / values.len() as u64;
    let huge = values.filter(|&value| value > HUGE_OVER_MEAN * (mean + 1));
    huge.clone().count() >= MANY_HUGE && 3 * huge.sum::<u64>() > total
}
