//! The calls that Callgrind counts: one variant's, on each of its inputs.

use super::{Inputs, Job, Subject, WARM_UP_BELOW, constlab_watched_calls, vector_path_used};
use anyhow::Result;
use constlab_measure::engine::TimedTest;
use constlab_measure::record::CollectVec;
use serde::{Deserialize, Serialize};
use std::hint::black_box;
use std::ops::Range;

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
    pub fn of(tests: &[TimedTest<'_>], if_short: WarmUp) -> Self {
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
        level_the_heap();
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

/// What an allocation costs depends on the holes that earlier ones have left, and so on things like the length
/// of a path, by up to 3% of a count. This fills the holes, and has the rest of the heap begin at a page.
fn level_the_heap() {
    const PAGE: usize = 4096;
    /// Allocators keep apart the holes of each of these sizes.
    const SIZES: Range<usize> = 16..1040;
    /// More than a worker has left of any one size. In all it is far below the 8 MB that Valgrind gives `brk`.
    const BYTES_OF_EACH: usize = 2 * PAGE;
    let take = |bytes| black_box(Vec::<u8>::with_capacity(bytes).leak()).as_ptr().addr();
    for bytes in SIZES.step_by(SIZES.start).rev() {
        (0..BYTES_OF_EACH / bytes).for_each(|_| _ = take(bytes));
    }
    take(2 * PAGE - take(PAGE) % PAGE);
}
