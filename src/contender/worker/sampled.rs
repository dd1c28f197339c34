//! The calls that the sampler watches.

use super::{Inputs, Job, Subject};
use crate::problem::{AnyVariant, Case};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// Samples outside this function, such as those of making the input, are dropped.
pub const SAMPLED_FUNCTION: &str = "constlab_sampled_calls";

/// Calls the variant again and again, for at least `duration`.
#[derive(Serialize, Deserialize)]
pub struct Repeat {
    pub inputs: Inputs,
    pub duration: Duration,
}

#[unsafe(no_mangle)]
#[inline(never)]
fn constlab_sampled_calls(variant: &AnyVariant, cases: &[Case], duration: Duration) -> u64 {
    let (start, mut calls) = (Instant::now(), 0);
    while calls == 0 || start.elapsed() < duration {
        // Batches grow, so that reading the clock does not show.
        let batch = 1 + calls / 16;
        (0..batch).for_each(|_| variant.run(cases));
        calls += batch;
    }
    calls
}

impl Job for Repeat {
    const KIND: &'static str = "repeat";
    /// The number of calls.
    type Reply = u64;

    fn work(self, subject: &Subject<'_>) -> Result<u64> {
        Ok(constlab_sampled_calls(subject.variant()?, &subject.cases(&self.inputs)?, self.duration))
    }
}
