//! One process's time for a variant on an input.

use super::{Inputs, Job, Subject, vector_path_used};
use crate::model::average::median;
use crate::model::units::Nanos;
use crate::model::{Rng, Sample};
use crate::sys::process::Resources;
use anyhow::{Context, Result};
use criterion::{Criterion, SamplingMode};
use serde::{Deserialize, Serialize};
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

/// A shorter first call only warms up, since touching its code for the first time would show in it.
const WARM_UP_BELOW: Duration = Duration::from_millis(40);
/// Criterion makes eleven calls at the least, so a longer call is timed directly.
const CRITERION_BELOW: Duration = Duration::from_millis(5);
/// Calls are batched up to this, so that reading the clock does not count.
const SHORTEST_BATCH: Duration = Duration::from_millis(1);

#[derive(Serialize, Deserialize)]
pub struct Time {
    pub inputs: Inputs,
    pub timer: Timer,
}

/// What times a short call.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Timer {
    Direct,
    /// The median of ten samples, in about this long.
    Criterion(Duration),
}

impl Job for Time {
    const KIND: &'static str = "time";
    type Reply = Sample;

    fn work(self, subject: &Subject<'_>) -> Result<Sample> {
        let (variant, cases) = (subject.variant()?, subject.cases(&self.inputs)?);
        let call = || variant.run(&cases);
        let first = time_calls(1, call);
        let sample = match self.timer {
            Timer::Criterion(duration) if first.time.duration() < CRITERION_BELOW => {
                Sample { time: with_criterion(call, duration, subject.folder)?, ..Sample::default() }
            }
            _ => warm_if_short(first, call),
        };
        Ok(Sample { yardstick: Some(yardstick()), vector_path: vector_path_used(), ..sample })
    }
}

/// `first` if that call was long enough, and otherwise a batch of further calls.
pub(super) fn warm_if_short(first: Sample, call: impl Fn()) -> Sample {
    if first.time.duration() >= WARM_UP_BELOW {
        return first;
    }
    let mut calls = 1;
    loop {
        let batch = time_calls(calls, &call);
        if batch.time.0 * f64::from(calls) >= Nanos::from(SHORTEST_BATCH).0 || calls >= 1 << 28 {
            return batch;
        }
        calls *= 4;
    }
}

/// The figures of one call.
pub(super) fn time_calls(calls: u32, mut call: impl FnMut()) -> Sample {
    let (before, start) = (Resources::own(), Instant::now());
    (0..calls).for_each(|_| call());
    let (elapsed, after) = (start.elapsed(), Resources::own());
    Sample {
        time: Nanos::per_call(elapsed, calls),
        system: Some(Nanos((after.system.saturating_sub(before.system) / calls).as_nanos() as f64)),
        page_faults: Some((after.page_faults - before.page_faults) / u64::from(calls)),
        ..Sample::default()
    }
}

fn with_criterion(call: impl Fn(), duration: Duration, folder: &Path) -> Result<Nanos> {
    #[derive(Deserialize)]
    struct Saved {
        iters: Vec<f64>,
        times: Vec<f64>,
    }

    // SAFETY: a worker has one thread. Without this variable, criterion would run `cargo metadata`.
    unsafe { std::env::set_var("CRITERION_HOME", folder) };
    // Only the raw samples are used, so criterion's own bootstrap is cut to what it accepts.
    let mut criterion = Criterion::default()
        .without_plots()
        .sample_size(10)
        .nresamples(10)
        .warm_up_time(duration / 4)
        .measurement_time(duration);
    let mut group = criterion.benchmark_group("lab");
    group.sampling_mode(SamplingMode::Flat).bench_function("cell", |bencher| bencher.iter(&call));
    group.finish();
    // Criterion only logs a failure to write this.
    let saved =
        std::fs::read(folder.join("lab/cell/new/sample.json")).context("criterion saved no samples")?;
    let saved: Saved = serde_json::from_slice(&saved)?;
    let times = saved.times.iter().zip(&saved.iters).map(|(total, calls)| total / calls);
    median(times).map(Nanos::rounded).context("criterion took no samples")
}

/// Work that no change to a variant can touch. Records are compared by it, so it must stay as it is.
fn yardstick() -> Nanos {
    let times = [(); 5].map(|()| {
        let mut rng = Rng::new(0);
        let mut values: [u64; 2048] = std::array::from_fn(|_| rng.bits());
        let start = Instant::now();
        black_box(&mut values).sort_unstable();
        start.elapsed().into()
    });
    Nanos::median(&times).expect("there are five")
}
