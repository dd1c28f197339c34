//! One process's time for a variant on a kind of input.

use super::turns::{batch_size, time_in_turns};
use super::{Inputs, Job, Subject, vector_path_used};
use crate::problem::{Rotation, TURN_TIME};
use anyhow::Result;
use constlab_measure::os::machine::yardstick;
use constlab_measure::os::system::own_resources;
use constlab_measure::record::Sample;
use constlab_measure::record::units::Nanos;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// A shorter first call only warms up, since touching its code for the first time would show in it.
pub const WARM_UP_BELOW: Duration = Duration::from_millis(40);
/// A page fault costs a few microseconds, so those further apart than this hardly show.
const RARE_FAULTS: Nanos = Nanos(400e3);

#[derive(Serialize, Deserialize)]
pub struct Time {
    pub inputs: Inputs,
    pub timer: Timer,
}

/// What times a short call.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Timer {
    Direct,
    /// The first call, however short.
    Once,
}

impl Job for Time {
    const KIND: &'static str = "time";
    type Reply = Sample;

    fn work(self, subject: &Subject<'_>) -> Result<Sample> {
        let sample = time_variant(subject, &mut subject.rotation(&self.inputs)?, self.timer)?;
        Ok(Sample { yardstick: Some(yardstick()), vector_path: vector_path_used(), ..sample })
    }
}

/// Short calls of several variants, in one process.
#[derive(Serialize, Deserialize)]
pub struct TimeInTurns {
    pub inputs: Inputs,
    pub variants: Vec<String>,
}

impl Job for TimeInTurns {
    const KIND: &'static str = "turns";
    type Reply = Vec<Sample>;

    fn work(self, subject: &Subject<'_>) -> Result<Vec<Sample>> {
        let (mut ready, mut set_ups, mut made) = (Vec::new(), Vec::new(), Vec::new());
        for name in &self.variants {
            let variant = subject.problem.variant(name)?;
            let mut rotation = Subject { variant: Some(variant), ..*subject }.rotation(&self.inputs)?;
            set_ups.push(variant.has_set_up.then(|| rotation.set_up.into()));
            let [_, second] = [(); 2].map(|()| time_batch(&mut rotation, 1));
            let inputs = batch_size(&mut rotation, second.time, &mut made);
            ready.push((rotation, inputs));
        }
        let (samples, yardstick) = (
            time_in_turns(&mut Vec::from_iter(
                ready.iter_mut().map(|(rotation, inputs)| (rotation, *inputs)),
            )),
            Some(yardstick()),
        );
        Ok(samples
            .into_iter()
            .zip(set_ups)
            .map(|(sample, set_up)| Sample { set_up, yardstick, ..sample })
            .collect())
    }
}

pub(super) fn time_variant(
    subject: &Subject<'_>,
    rotation: &mut Rotation<'_>,
    timer: Timer,
) -> Result<Sample> {
    let first = time_one(rotation);
    let sample = match timer {
        Timer::Once => first,
        _ => warm_if_short(subject, rotation, first),
    };
    Ok(Sample { set_up: subject.variant()?.has_set_up.then(|| rotation.set_up.into()), ..sample })
}

/// `first` if that call was long enough, and otherwise the time of further calls.
pub(super) fn warm_if_short(subject: &Subject<'_>, rotation: &mut Rotation<'_>, first: Sample) -> Sample {
    // A running program has its pages already. The allocator takes two calls to get there.
    let has_its_pages = |sample: &Sample| {
        subject.problem.has_text || sample.page_faults.unwrap_or(0) as f64 * RARE_FAULTS.0 <= sample.time.0
    };
    if first.time.duration() >= WARM_UP_BELOW && has_its_pages(&first) {
        return first;
    }
    let second = time_one(rotation);
    if second.time.duration() > TURN_TIME {
        return if has_its_pages(&second) { second } else { time_one(rotation) };
    }
    let inputs = batch_size(rotation, second.time.duration(), &mut Vec::new());
    time_in_turns(&mut [(rotation, inputs)]).remove(0)
}

fn time_one(rotation: &mut Rotation<'_>) -> Sample {
    time_batch(rotation, 1).for_one_of(1)
}

/// What so many inputs in a row take.
pub(super) fn time_batch(rotation: &mut Rotation<'_>, inputs: u64) -> Spent {
    let (mut left, mut spent) = (inputs * rotation.calls_an_input(), Spent::default());
    while left > 0 {
        let calls = rotation.calls.refill(left);
        spent.on(|| rotation.calls.make(calls));
        left -= calls;
    }
    spent
}

/// What some work has used.
#[derive(Clone, Copy, Default)]
pub(super) struct Spent {
    pub time: Duration,
    system: Duration,
    page_faults: u64,
}

impl Spent {
    pub fn on(&mut self, work: impl FnOnce()) {
        let (before, start) = (own_resources(), Instant::now());
        work();
        let (elapsed, after) = (start.elapsed(), own_resources());
        let system = after.system.unwrap_or_default().saturating_sub(before.system.unwrap_or_default());
        let page_faults = after.page_faults.unwrap_or(0) - before.page_faults.unwrap_or(0);
        *self = self.and(Self { time: elapsed, system, page_faults });
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            time: self.time + other.time,
            system: self.system + other.system,
            page_faults: self.page_faults + other.page_faults,
        }
    }

    pub fn for_one_of(self, inputs: u64) -> Sample {
        let (inputs, counted) = (inputs as u32, own_resources());
        Sample {
            time: Nanos::per_call(self.time, inputs),
            system: counted.system.map(|_| Nanos((self.system.min(self.time) / inputs).as_nanos() as f64)),
            page_faults: counted.page_faults.map(|_| self.page_faults / u64::from(inputs)),
            ..Sample::default()
        }
    }
}
