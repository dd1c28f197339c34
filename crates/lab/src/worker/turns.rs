//! Times short calls, of one variant or of several in turn.
//!
//! A shared machine changes its speed within milliseconds. Variants that take turns in one process,
//! a tenth of a millisecond each, meet the same changes, so their ratios hold far better than their times.

use super::timed::{Spent, time_batch};
use crate::problem::{Case, Rotation};
use constlab_measure::record::Sample;
use std::time::{Duration, Instant};

/// A batch lasts at least this, so that reading the clock does not count.
const SHORTEST_BATCH: Duration = Duration::from_micros(400);
/// It stops growing when it takes this long together with copying its inputs.
const LONGEST_BATCH: Duration = Duration::from_millis(10);
const MOST_INPUTS_A_BATCH: u64 = 1 << 28;
/// Below this, most of the time of a single call may be the clock's.
const READABLE_CALL: Duration = Duration::from_micros(1);
const SLICES_A_BATCH: u64 = 16;

/// Widens the rotation of a variant that takes about `call`, from the cases that are `made` already, and
/// says how many inputs make a batch.
/// That is whole turns through them, so that every batch has the same ones.
pub fn batch_size(rotation: &mut Rotation<'_>, call: Duration, made: &mut Vec<Case>) -> u64 {
    let mut inputs = rotation.widen_from(made, call);
    while call < READABLE_CALL || call.mul_f64(inputs as f64) < SHORTEST_BATCH {
        let (start, batch) = (Instant::now(), time_batch(rotation, inputs));
        if batch.time >= SHORTEST_BATCH || start.elapsed() >= LONGEST_BATCH || inputs >= MOST_INPUTS_A_BATCH {
            break;
        }
        inputs *= 2;
    }
    inputs
}

/// Each variant runs three batches of its size, in slices. A slice counts with the middle one of its
/// three times: an interruption then drops out, and a rare slow input does not.
pub fn time_in_turns(variants: &mut [(&mut Rotation<'_>, u64)]) -> Vec<Sample> {
    // Each starts elsewhere among the inputs, so that none warms the caches or the predictor for the next.
    let count = variants.len() as u64;
    for (place, (rotation, inputs)) in (0..).zip(&mut *variants) {
        time_batch(rotation, *inputs * place / count);
    }
    let mut slices = vec![vec![[Spent::default(); 3]; SLICES_A_BATCH as usize]; variants.len()];
    for (batch, slice) in (0..3).flat_map(|batch| (0..SLICES_A_BATCH).map(move |slice| (batch, slice))) {
        for (own, (rotation, inputs)) in slices.iter_mut().zip(&mut *variants) {
            let count = *inputs * (slice + 1) / SLICES_A_BATCH - *inputs * slice / SLICES_A_BATCH;
            own[slice as usize][batch] = time_batch(rotation, count);
        }
    }
    let middle = |mut three: [Spent; 3]| {
        three.sort_by_key(|spent| spent.time);
        three[1]
    };
    let totals = slices.into_iter().map(|own| own.into_iter().map(middle).fold(Spent::default(), Spent::and));
    totals.zip(variants).map(|(spent, (_, inputs))| spent.for_one_of(*inputs)).collect()
}
