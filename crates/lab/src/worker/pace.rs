//! How a variant is to be run on an input, as its first calls show.

use crate::problem::stopwatch::Stopwatch;
use crate::problem::{Rotation, TURN_TIME};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// A shorter first call only warms up, since touching its code for the first time would show in it.
pub const WARM_UP_BELOW: Duration = Duration::from_millis(40);
/// A page fault costs a few microseconds, so those further apart than this hardly show.
const RARE_FAULTS: Duration = Duration::from_micros(400);
/// Reading the clock does not count in a batch this long.
const SHORTEST_BATCH: Duration = Duration::from_micros(400);
/// Making fresh states may stretch a run to this many times its length.
const MOST_OVERHEAD: u32 = 4;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Pace {
    /// The calls that come before the clock starts.
    pub warm_ups: u8,
    /// The seconds that one input takes.
    pub call: f64,
    /// The seconds of a run that one input uses up.
    pub cost: f64,
}

impl Pace {
    /// For a call that is timed as it comes.
    pub fn cold(call: Duration) -> Self {
        Self { warm_ups: 0, call: call.as_secs_f64(), cost: call.as_secs_f64() }
    }

    /// With the time of a warm call. `needs_its_pages` if page faults are to be over before the clock starts.
    pub fn find(rotation: &mut Rotation<'_>, needs_its_pages: bool) -> (Self, Stopwatch) {
        let mut timed = |inputs| {
            let mut watch = Stopwatch::default();
            rotation.run(inputs, &mut watch);
            watch
        };
        let mut warm_ups = 1;
        let mut watch = timed(1);
        // The allocator takes two calls to keep the pages of a large block.
        if needs_its_pages && !has_its_pages(&watch) {
            warm_ups = 2;
            watch = timed(1);
        }
        let mut pace = Self { warm_ups, ..Self::cold(watch.time) };
        let mut inputs = 1;
        let mut wall = watch.time;
        while watch.time < SHORTEST_BATCH && wall < MOST_OVERHEAD * TURN_TIME && inputs < 1 << 28 {
            inputs *= 2;
            let start = Instant::now();
            watch = timed(inputs);
            wall = start.elapsed();
            pace.call = watch.time.as_secs_f64() / inputs as f64;
            pace.cost = watch.time.max(wall / MOST_OVERHEAD).as_secs_f64() / inputs as f64;
        }
        (pace, watch)
    }

    pub fn is_short(&self) -> bool {
        self.call < TURN_TIME.as_secs_f64()
    }

    /// How many inputs in a row take this long. There is at least one.
    pub fn inputs_in(&self, time: Duration) -> u64 {
        ((time.as_secs_f64() / self.cost).round() as u64).clamp(1, 1 << 28)
    }
}

/// A running program has its pages already.
pub fn has_its_pages(call: &Stopwatch) -> bool {
    RARE_FAULTS * call.page_faults as u32 <= call.time
}
