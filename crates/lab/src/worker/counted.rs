//! The calls that Callgrind counts. One process serves all of a variant's inputs, because Valgrind
//! takes longer to start than most calls take.

use super::{Inputs, Job, Subject, WARM_UP_BELOW, constlab_watched_calls, vector_path_used};
use anyhow::Result;
use constlab_measure::engine::Test;
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Serialize, Deserialize)]
pub struct Count {
    pub inputs: Vec<Inputs>,
    /// A short call is timed with warm caches, so it is counted with them too.
    pub warms_up: bool,
    /// For a counter that reports all that happens from the start of the call on. There is no reply.
    pub ends_with_the_call: bool,
}

impl Count {
    /// Without Valgrind the calls take about `native` in all.
    pub fn of(tests: &[&Test], native: Duration) -> Self {
        let inputs = tests.iter().map(|&test| test.into()).collect();
        Self { inputs, warms_up: native < WARM_UP_BELOW * tests.len() as u32, ends_with_the_call: false }
    }
}

impl Job for Count {
    const KIND: &'static str = "count";
    /// The vector path of each call.
    type Reply = Vec<Option<String>>;

    fn work(self, subject: &Subject<'_>) -> Result<Self::Reply> {
        let call = |inputs: &Inputs| {
            let cases = subject.cases(inputs)?;
            let (mut calls, count) = (subject.variant()?.prepare(&cases), cases.len() as u64);
            if self.warms_up {
                calls.time(count);
            }
            let count = calls.refill(count);
            constlab_watched_calls(&mut *calls, count);
            if self.ends_with_the_call {
                constlab_measure::os::system::exit_at_once();
            }
            Ok(vector_path_used())
        };
        self.inputs.iter().map(call).collect()
    }
}
