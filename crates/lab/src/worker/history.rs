//! Finds out whether a call's cost depends on the calls before it: a rehash, a flush, a vector that grows.
//!
//! The usual run is too short to meet a rare cost, so such a variant gets long ones.

use super::{Inputs, Job, Subject};
use crate::heap;
use crate::problem::Rotation;
use crate::problem::stopwatch::Stopwatch;
use crate::problem::variant::State;
use anyhow::Result;
use constlab_measure::record::sort_by;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// So many calls in a row, unless they take longer than this.
pub struct Stretch {
    pub calls: u64,
    pub time: Duration,
}

/// The rarest cost that is looked for.
const PROBE: Stretch = Stretch { calls: 10_000, time: Duration::from_secs(1) };
/// It meets that cost three times.
pub const LONG_RUN: Stretch = Stretch { calls: 3 * PROBE.calls, time: PROBE.time };
/// A call is a spike if it takes this many times the median. The machine's own swings are smaller.
const SPIKE: u32 = 3;
/// Spikes count if they make up this share of the time. Interrupts make up less.
const NOTABLE_SHARE: f64 = 0.03;

/// The reply is whether it has a history on any of these.
#[derive(Serialize, Deserialize)]
pub struct History(pub Vec<Inputs>);

impl Job for History {
    const KIND: &'static str = "history";
    type Reply = bool;

    fn work(self, subject: &Subject<'_>) -> Result<bool> {
        let deadline = Instant::now() + PROBE.time;
        for inputs in self.0.iter().take_while(|_| Instant::now() < deadline) {
            let mut rotation = subject.rotation(inputs)?;
            rotation.run(2, &mut Stopwatch::default());
            if subject.variant()?.state == State::Scratch && grows(&mut rotation)
                || spikes(&mut rotation, deadline)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Whether its state holds more memory after some further calls.
fn grows(rotation: &mut Rotation<'_>) -> bool {
    let start = Instant::now();
    let calls = (0..PROBE.calls).take_while(|_| start.elapsed() < PROBE.time / 20);
    heap::used_by(|| calls.for_each(|_| _ = rotation.calls.time(1))).1.kept > 0
}

fn spikes(rotation: &mut Rotation<'_>, deadline: Instant) -> bool {
    let mut times = Vec::with_capacity(PROBE.calls as usize);
    let mut watch = Stopwatch::default();
    let start = Instant::now();
    watch.time(|| {
        while times.is_empty() || times.len() < times.capacity() && Instant::now() < deadline {
            times.push(rotation.calls.time(1));
        }
    });
    let interrupted = start.elapsed().saturating_sub(watch.time);
    sort_by(&mut times, Duration::as_secs_f64);
    let median = times[times.len() / 2];
    let spikes: Duration = times.iter().filter(|&&time| time > SPIKE * median).sum();
    let total: Duration = times.iter().sum();
    spikes.saturating_sub(interrupted) > total.mul_f64(NOTABLE_SHARE)
}
