//! The two ways in which a worker takes times: one variant alone, or two in alternation.

use super::{Job, Source};
use crate::Rng;
use crate::measure::pairs::{self, Series};
use crate::problem::{AnyProblem, AnyVariant, Case};
use crate::units::Nanos;
use anyhow::{Context, Result};
use criterion::{Criterion, SamplingMode};
use serde::{Deserialize, Serialize};
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

/// Calls are batched up to this, so that reading the clock does not count.
const SHORTEST_SAMPLE: Duration = Duration::from_micros(100);
/// A call shorter than this is warmed up by an untimed one, as it is under criterion. Otherwise
/// whichever side went second would gain from the first one's cache and branch history.
const WARM_UP_BELOW: Duration = Duration::from_millis(5);

#[derive(Serialize, Deserialize)]
pub struct Time {
    pub variant: String,
    pub source: Source,
    pub timer: Timer,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Timer {
    /// Ten samples, in about this long.
    Criterion(Duration),
    /// For a call too slow for the eleven that criterion makes at the least.
    OneCall,
}

#[derive(Serialize, Deserialize)]
pub struct Timed {
    pub times: Vec<Nanos>,
    pub yardstick: [Nanos; 2],
}

impl Job for Time {
    const KIND: &'static str = "time";
    type Reply = Timed;

    fn work(self, problem: &AnyProblem, folder: &Path) -> Result<Timed> {
        let (variant, cases) = (problem.variant(&self.variant)?, self.source.cases(problem)?);
        let before = yardstick();
        let times = match self.timer {
            Timer::Criterion(duration) => with_criterion(|| variant.run(&cases), duration, folder)?,
            Timer::OneCall => vec![time_calls(variant, &cases, 1).into()],
        };
        Ok(Timed { times, yardstick: [before, yardstick()] })
    }
}

fn with_criterion(call: impl Fn(), duration: Duration, folder: &Path) -> Result<Vec<Nanos>> {
    #[derive(Deserialize)]
    struct Sample {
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
    let sample: Sample = serde_json::from_slice(&saved)?;
    Ok(sample.times.iter().zip(&sample.iters).map(|(total, calls)| Nanos::rounded(total / calls)).collect())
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

fn time_calls(variant: &AnyVariant, cases: &[Case], calls: u32) -> Duration {
    let start = Instant::now();
    (0..calls).for_each(|_| variant.run(cases));
    start.elapsed()
}

#[derive(Serialize, Deserialize)]
pub struct Pairs {
    pub sides: [Side; 2],
    pub budget: Duration,
    /// Of the order within each round.
    pub seed: u64,
    /// About how long the slowest call takes.
    pub slowest_call: Nanos,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Side {
    pub variant: String,
    /// One for each bout.
    pub sources: Vec<Source>,
    /// The calls that make one unit of work.
    pub calls: u32,
}

impl Job for Pairs {
    const KIND: &'static str = "pairs";
    type Reply = Vec<Series>;

    fn work(self, problem: &AnyProblem, _folder: &Path) -> Result<Vec<Series>> {
        let mut sides = Vec::new();
        for side in &self.sides {
            let inputs: Vec<_> =
                side.sources.iter().map(|source| source.cases(problem)).collect::<Result<_>>()?;
            sides.push((problem.variant(&side.variant)?, inputs, side.calls));
        }
        let warm_up = self.slowest_call.duration() < WARM_UP_BELOW;
        let batch = (Nanos::from(SHORTEST_SAMPLE).0 / self.slowest_call.0).ceil() as u32;
        pairs::alternate(self.sides[0].sources.len(), self.budget, self.seed, |side, bout| {
            let (variant, inputs, calls) = &sides[side];
            if warm_up {
                variant.run(&inputs[bout]);
            }
            Ok(Nanos::per_call(time_calls(variant, &inputs[bout], calls * batch), batch))
        })
    }
}
