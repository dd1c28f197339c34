//! The calls that the sampler watches.

use super::{Inputs, Job, Subject, constlab_watched_calls};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// Calls the variant again and again, for at least `duration`.
#[derive(Serialize, Deserialize)]
pub struct Repeat {
    pub inputs: Inputs,
    pub duration: Duration,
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
            constlab_watched_calls(&mut *rotation.calls, batch);
            made += batch / each;
        }
        Ok(made)
    }
}
