//! The calls that the sampler watches.

use super::{Inputs, Job, Subject};
use crate::lab::problem::Calls;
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
fn constlab_sampled_calls(calls: &mut dyn Calls, count: u64) {
    calls.make(count);
    // Keeps the call above from becoming a jump.
    std::hint::black_box(());
}

impl Job for Repeat {
    const KIND: &'static str = "repeat";
    /// The number of calls.
    type Reply = u64;

    fn work(self, subject: &Subject<'_>) -> Result<u64> {
        let mut rotation = subject.rotation(&self.inputs)?.warmed();
        let (start, each, mut made) = (Instant::now(), rotation.calls_an_input(), 0);
        while made == 0 || start.elapsed() < self.duration {
            // Batches grow, so that reading the clock does not show.
            let batch = rotation.calls.refill(each * (1 + made / 16));
            constlab_sampled_calls(&mut *rotation.calls, batch);
            made += batch / each;
        }
        Ok(made)
    }
}
