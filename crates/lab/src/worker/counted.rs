//! The calls that Callgrind counts. One process serves all of a variant's inputs, because Valgrind
//! takes longer to start than most calls take.

use super::{Inputs, Job, Subject, WARM_UP_BELOW, constlab_watched_calls, vector_path_used};
use anyhow::Result;
use constlab_measure::engine::Test;
use constlab_measure::record::CollectVec;
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Serialize, Deserialize)]
pub struct Count {
    pub inputs: Vec<(Inputs, WarmUp)>,
    /// For a counter that reports all that happens from the start of the call on. There is no reply.
    pub ends_with_the_call: bool,
}

/// A short call is timed with warm caches, so it is counted with them too.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum WarmUp {
    None,
    Unseen,
    /// The call that warms up is counted too, apart.
    Counted,
}

impl Count {
    /// Without Valgrind each call takes about the time beside it.
    pub fn of(tests: &[(&Test, Duration)], if_short: WarmUp) -> Self {
        let warm_up = |native| if native < WARM_UP_BELOW { if_short } else { WarmUp::None };
        Self {
            inputs: tests.iter().map(|&(test, native)| (test.into(), warm_up(native))).collect_vec(),
            ends_with_the_call: false,
        }
    }
}

impl Job for Count {
    const KIND: &'static str = "count";
    /// The vector path of each input.
    type Reply = Vec<Option<String>>;

    fn work(self, subject: &Subject<'_>) -> Result<Self::Reply> {
        let mut paths = Vec::new();
        for (inputs, warm_up) in &self.inputs {
            let cases = subject.cases(inputs)?;
            let mut calls = subject.variant()?.prepare(&cases);
            if *warm_up == WarmUp::Unseen {
                calls.time(cases.len() as u64);
            }
            for _ in 0..1 + usize::from(*warm_up == WarmUp::Counted) {
                let count = calls.refill(cases.len() as u64);
                constlab_watched_calls(&mut *calls, count);
            }
            if self.ends_with_the_call {
                constlab_measure::os::system::exit_at_once();
            }
            paths.push(vector_path_used());
        }
        Ok(paths)
    }
}
