//! The benchmarks under criterion, which reads the command line itself.

use super::{Benchmark, Figure, read_json, written_since};
use constlab_lab::problem::Rotation;
use constlab_revisions::cargo::BenchTarget;

use anyhow::{Context, Result};
use criterion::{Bencher, BenchmarkId, Criterion};
use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Criterion's own defaults would take an hour on a registry of a few hundred benchmarks.
const WARM_UP_TIME: Duration = Duration::from_millis(100);
const MEASUREMENT_TIME: Duration = Duration::from_millis(500);
const SAMPLES: usize = 20;
const RESAMPLES: usize = 10_000;

/// The times in nanoseconds, of those that criterion ran and saved.
pub fn run<'a>(benchmarks: &[Benchmark<'a>], target: BenchTarget) -> Result<Vec<Figure<'a>>> {
    let home = match std::env::var_os("CRITERION_HOME") {
        Some(home) => PathBuf::from(home),
        None => target.target_folder()?.join("criterion"),
    };
    let start = SystemTime::now();
    let mut criterion = Criterion::default()
        .output_directory(&home)
        .warm_up_time(WARM_UP_TIME)
        .measurement_time(MEASUREMENT_TIME)
        .sample_size(SAMPLES)
        .nresamples(RESAMPLES)
        .configure_from_args();
    for members in benchmarks.chunk_by(|one, next| one.group() == next.group()) {
        run_group(&mut criterion, members);
    }
    criterion.final_summary();

    let mut figures = Vec::new();
    // Each is also copied into a baseline's folder.
    let is_latest = |path: &PathBuf| path.ends_with("new/benchmark.json");
    for path in written_since(start, &home, "benchmark.json").into_iter().filter(is_latest) {
        let saved = read_json(&path)?;
        if let Some(&benchmark) = benchmarks.iter().find(|benchmark| saved["full_id"] == benchmark.id()) {
            figures.push(figure(benchmark, &path.with_file_name("estimates.json"))?);
        }
    }
    Ok(figures)
}

fn run_group(criterion: &mut Criterion, members: &[Benchmark<'_>]) {
    let first = members[0];
    let mut group = criterion.benchmark_group(first.group());
    for Benchmark { variant, chosen_n, .. } in members {
        // Nothing is made for a benchmark that the filter leaves out.
        let mut rotation =
            LazyCell::new(|| Rotation::of_kind(variant, first.generator, first.recipe()).warmed());
        let routine = |bencher: &mut Bencher<'_>| {
            let calls = rotation.calls_an_input();
            bencher.iter_custom(|inputs| rotation.calls.time(inputs * calls));
        };
        match chosen_n {
            Some(n) => group.bench_function(BenchmarkId::new(variant.name(), n), routine),
            None => group.bench_function(variant.name(), routine),
        };
    }
    group.finish();
}

/// The estimate that criterion prints: the slope, or the mean where it took flat samples.
fn figure<'a>(benchmark: Benchmark<'a>, path: &Path) -> Result<Figure<'a>> {
    let estimates = read_json(path)?;
    let estimate = &estimates[if estimates["slope"].is_null() { "mean" } else { "slope" }];
    let number = |pointer| {
        let number = estimate.pointer(pointer).and_then(|number| number.as_f64());
        number.with_context(|| format!("{} has no {pointer}", path.display()))
    };
    let interval = (number("/confidence_interval/lower_bound")?, number("/confidence_interval/upper_bound")?);
    Ok(Figure { benchmark, value: number("/point_estimate")?, interval })
}
