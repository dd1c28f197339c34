//! One run: the mean time of a variant's calls, alone or in alternation with others'.
//!
//! A shared machine changes its speed within milliseconds. Variants that alternate in one process, a tenth of
//! a millisecond each, meet the same changes, so their ratios hold far better than their times.

use super::history::LONG_RUN;
use super::{Inputs, Job, Pace, Subject, vector_path_used};
use crate::problem::stopwatch::Stopwatch;
use crate::problem::variant::State;
use crate::problem::{Case, Rotation};
use anyhow::Result;
use constlab_measure::os::machine::yardstick;
use constlab_measure::os::process::turns::wait_for_turns;
use constlab_measure::record::{CollectVec, Sample};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Shorter calls are repeated for this long.
pub const RUN_TIME: Duration = Duration::from_millis(5);
const SLICES: u64 = 48;

#[derive(Serialize, Deserialize)]
pub struct Time {
    pub entries: Vec<Entry>,
    pub run_time: Duration,
    /// Once it is ready, it takes turns with other processes.
    pub takes_turns: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub variant: String,
    pub inputs: Inputs,
    pub pace: Pace,
    /// Its cost depends on the calls before, so its run is a long one.
    pub has_history: bool,
}

impl Entry {
    /// How many inputs in a row make its run.
    pub fn length(&self, run_time: Duration) -> u64 {
        let long = LONG_RUN.calls.min(self.pace.inputs_in(LONG_RUN.time));
        self.pace.inputs_in(run_time).max(if self.has_history { long } else { 1 })
    }
}

/// A variant that is warm, and about to be timed.
pub(super) struct Ready<'a> {
    rotation: Rotation<'a>,
    inputs: u64,
    watch: Stopwatch,
    vector_path: Option<String>,
}

impl<'a> Ready<'a> {
    /// `made` are the inputs of that kind which the process has already.
    pub fn new(
        mut rotation: Rotation<'a>,
        pace: Pace,
        made: &mut Vec<Case>,
        rotates: bool,
        inputs: u64,
    ) -> Self {
        if pace.is_short() && rotates {
            let all = rotation.widen_from(made, Duration::from_secs_f64(pace.cost));
            rotation.run(all, &mut Stopwatch::default());
        }
        Self { rotation, inputs, watch: Stopwatch::default(), vector_path: vector_path_used() }
    }
}

/// Every call counts, however slow.
pub(super) fn alternate(mut variants: Vec<Ready<'_>>, takes_turns: bool) -> Vec<Sample> {
    let slices = if variants.len() > 1 { SLICES } else { 1 };
    for variant in &mut variants {
        variant.watch = Stopwatch::new(takes_turns);
    }
    for slice in 0..slices {
        for Ready { rotation, inputs, watch, vector_path } in &mut variants {
            rotation.run(*inputs * (slice + 1) / slices - *inputs * slice / slices, watch);
            *vector_path = vector_path_used().or(vector_path.take());
        }
    }
    let sample = |Ready { rotation, inputs, watch, vector_path }| Sample {
        set_up: Rotation::set_up_time(&rotation),
        vector_path,
        ..watch.sample(inputs)
    };
    variants.into_iter().map(sample).collect_vec()
}

impl Job for Time {
    const KIND: &'static str = "time";
    type Reply = Vec<Sample>;

    fn work(self, subject: &Subject<'_>) -> Result<Vec<Sample>> {
        let mut ready = Vec::new();
        for alike in self.entries.chunk_by(|one, next| one.inputs == next.inputs) {
            let mut made = Vec::new();
            for (place, entry) in alike.iter().enumerate() {
                let variant = subject.problem.variant(&entry.variant)?;
                let mut rotation = Subject { variant: Some(variant), ..*subject }.rotation(&entry.inputs)?;
                rotation.run(entry.pace.warm_ups.into(), &mut Stopwatch::default());
                // Spread over many inputs, each with its own state, none would get far into its history.
                let rotates = !(entry.has_history && variant.state == State::Scratch);
                let mut one =
                    Ready::new(rotation, entry.pace, &mut made, rotates, entry.length(self.run_time));
                if entry.pace.is_short() && rotates {
                    // Each starts elsewhere among the inputs, so that none warms the predictor for the next.
                    let turn = entry.pace.inputs_in(crate::problem::TURN_TIME);
                    one.rotation.run(turn * place as u64 / alike.len() as u64, &mut Stopwatch::default());
                }
                ready.push(one);
            }
        }
        if self.takes_turns {
            wait_for_turns();
        }
        let samples = alternate(ready, self.takes_turns);
        let yardstick = Some(yardstick());
        Ok(samples.into_iter().map(|sample| Sample { yardstick, ..sample }).collect_vec())
    }
}
