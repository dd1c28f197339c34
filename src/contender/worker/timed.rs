//! One process's time for a variant on an input.

use super::{Inputs, Job, Subject, vector_path_used};
use crate::model::units::Nanos;
use crate::model::{Rng, Sample};
use crate::problem::{AnyVariant, Calls, Case};
use crate::sys::process::Resources;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

/// A shorter first call only warms up, since touching its code for the first time would show in it.
const WARM_UP_BELOW: Duration = Duration::from_millis(40);
/// Criterion makes eleven calls at the least, so a longer call is timed directly.
const CRITERION_BELOW: Duration = Duration::from_millis(5);
/// Calls are batched up to this, so that reading the clock does not count.
const SHORTEST_BATCH: Duration = Duration::from_micros(400);

#[derive(Serialize, Deserialize)]
pub struct Time {
    pub inputs: Inputs,
    pub timer: Timer,
}

/// What times a short call.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Timer {
    Direct,
    /// The median of ten samples, in about this long. Without that feature it is `Direct`.
    Criterion(Duration),
}

impl Job for Time {
    const KIND: &'static str = "time";
    type Reply = Sample;

    fn work(self, subject: &Subject<'_>) -> Result<Sample> {
        let (variant, cases) = (subject.variant()?, subject.cases(&self.inputs)?);
        let sample = time_variant(variant, &cases, self.timer, subject.folder)?;
        Ok(Sample { yardstick: Some(yardstick()), vector_path: vector_path_used(), ..sample })
    }
}

pub(super) fn time_variant(
    variant: &AnyVariant,
    cases: &[Case],
    timer: Timer,
    folder: &Path,
) -> Result<Sample> {
    let start = Instant::now();
    let mut calls = variant.prepare(cases);
    let set_up = Some(start.elapsed().into()).filter(|_| variant.has_set_up);
    let (first, _) = time_batch(&mut *calls, 1);
    let sample = match timer {
        Timer::Criterion(duration) if first.time.duration() < CRITERION_BELOW => {
            with_criterion(&mut *calls, duration, folder)?
        }
        _ => warm_if_short(first, &mut *calls),
    };
    Ok(Sample { set_up, ..sample })
}

/// `first` if that call was long enough, and otherwise a batch of further calls.
pub(super) fn warm_if_short(first: Sample, calls: &mut dyn Calls) -> Sample {
    if first.time.duration() >= WARM_UP_BELOW {
        return first;
    }
    let mut wanted = 1;
    loop {
        let (batch, made) = time_batch(calls, wanted);
        if batch.time.0 * f64::from(made) >= Nanos::from(SHORTEST_BATCH).0 || made < wanted || made >= 1 << 28
        {
            // Being interrupted would multiply so short a time, and two more batches cost less than a process.
            let more = if wanted > 1 { 2 } else { 0 };
            let others = (0..more).map(|_| time_batch(calls, made).0);
            return others.fold(batch, |best, other| if other.time < best.time { other } else { best });
        }
        wanted *= 2;
    }
}

/// With the number of calls, which is below `wanted` if fresh inputs take too long to make.
fn time_batch(calls: &mut dyn Calls, wanted: u32) -> (Sample, u32) {
    let count = calls.refill(wanted.into());
    (time_calls(count as u32, || calls.make(count)), count as u32)
}

/// The figures of one of the calls that `work` makes.
pub(super) fn time_calls(calls: u32, work: impl FnOnce()) -> Sample {
    let (before, start) = (Resources::own(), Instant::now());
    work();
    let (elapsed, after) = (start.elapsed(), Resources::own());
    Sample {
        time: Nanos::per_call(elapsed, calls),
        system: Some(Nanos((after.system.saturating_sub(before.system) / calls).as_nanos() as f64)),
        page_faults: Some((after.page_faults - before.page_faults) / u64::from(calls)),
        ..Sample::default()
    }
}

#[cfg(not(feature = "criterion"))]
fn with_criterion(calls: &mut dyn Calls, _: Duration, _: &Path) -> Result<Sample> {
    Ok(warm_if_short(Sample::default(), calls))
}

#[cfg(feature = "criterion")]
fn with_criterion(calls: &mut dyn Calls, duration: Duration, folder: &Path) -> Result<Sample> {
    use crate::model::average::median;
    use anyhow::Context;
    use criterion::{Criterion, SamplingMode};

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
    group
        .sampling_mode(SamplingMode::Flat)
        .bench_function("cell", |bencher| bencher.iter_custom(|count| calls.time(count)));
    group.finish();
    // Criterion only logs a failure to write this.
    let saved =
        std::fs::read(folder.join("lab/cell/new/sample.json")).context("criterion saved no samples")?;
    let saved: Saved = serde_json::from_slice(&saved)?;
    let times = saved.times.iter().zip(&saved.iters).map(|(total, calls)| total / calls);
    let time = median(times).map(Nanos::rounded).context("criterion took no samples")?;
    Ok(Sample { time, ..Sample::default() })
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
