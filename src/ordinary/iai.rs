//! The benchmarks under iai-callgrind. Each is a worker that makes one counted call.

use super::iai_runner::{self, Job};
use super::{Benchmark, Figure, read_json, written_since};
use anyhow::{Result, ensure};
use constlab_lab::contender::{VariantContender, WorkerConfig};
use constlab_lab::worker::{Count, ENTRY_POINT, Inputs, WarmUp};
use constlab_measure::engine::Placement;
use constlab_measure::os::callgrind;
use constlab_measure::os::process::own_executable;
use constlab_revisions::cargo::BenchTarget;
use object::Object;
use serde_json::Value;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::{Duration, SystemTime};

pub struct Request {
    /// A part of `PROBLEM/GENERATOR/VARIANT`, or of the name that iai-callgrind lists.
    pub filter: String,
    /// iai-callgrind's own flags.
    pub arguments: Vec<OsString>,
    /// Where those tell it to keep its files.
    pub home: Option<PathBuf>,
}

/// How iai-callgrind ended, and the instructions of those that it counted.
pub fn run<'a>(
    benchmarks: &[Benchmark<'a>],
    request: Request,
    target: BenchTarget,
) -> Result<(ExitStatus, Vec<Figure<'a>>)> {
    let Request { filter, arguments, home } = request;
    let is_wanted =
        |one: &&Benchmark<'_>| one.id().contains(&filter) || names(one).join("::").contains(&filter);
    let benchmarks: Vec<_> = benchmarks.iter().filter(is_wanted).collect();
    ensure!(!benchmarks.is_empty(), "no PROBLEM/GENERATOR/VARIANT contains {filter}");
    let home = home.map_or_else(|| target.target_folder().map(|folder| folder.join("iai")), Ok)?;

    // Callgrind would count the whole process, and say nothing.
    let executable = std::fs::read(own_executable()?)?;
    let symbols = object::File::parse(&*executable)?;
    ensure!(
        symbols.symbol_by_name(ENTRY_POINT).is_some(),
        "the executable is stripped, so no call can be counted"
    );

    // iai-callgrind starts the workers, and has no time limit.
    let workers = WorkerConfig::plain(Duration::MAX)?;
    let (mut jobs, mut pending_jobs) = (Vec::new(), Vec::new());
    for benchmark in &benchmarks {
        let contender = VariantContender::new(benchmark.problem, benchmark.variant, &workers);
        let worker = contender.worker(Placement::default(), workers.call_limit);
        let inputs = vec![(Inputs::Generated(benchmark.recipe()), WarmUp::Unseen)];
        let (launch, pending) = worker.prepare(&Count { inputs, ends_with_the_call: true })?;
        jobs.push(Job::new(names(benchmark), launch, callgrind::counting_from(ENTRY_POINT)));
        pending_jobs.push(pending);
    }
    let start = SystemTime::now();
    let status = iai_runner::run_in_the_open(&jobs, &arguments)?;

    let mut figures = Vec::new();
    for path in written_since(start, &home, "summary.json") {
        let summary = read_json(&path)?;
        let is_its = |one: &&&Benchmark<'_>| {
            let [group, name] = names(one);
            summary["function_name"] == group && summary["id"] == name
        };
        if let (Some(&&benchmark), Some(value)) = (benchmarks.iter().find(is_its), instructions(&summary)) {
            figures.push(Figure { benchmark, value, interval: (value, value) });
        }
    }
    Ok((status, figures))
}

/// The group's and the benchmark's. iai-callgrind takes only what could be a Rust identifier.
fn names(benchmark: &Benchmark<'_>) -> [String; 2] {
    let size = benchmark.chosen_n.map(|n| format!("_n{n}")).unwrap_or_default();
    [benchmark.group(), format!("{}{size}", benchmark.variant.name())].map(|name| {
        let start = if name.starts_with(|first: char| first.is_ascii_alphabetic()) { "" } else { "_" };
        start.to_owned() + &name.replace(|character: char| !character.is_ascii_alphanumeric(), "_")
    })
}

/// None if the user chose another of Valgrind's tools.
fn instructions(summary: &Value) -> Option<f64> {
    summary["profiles"].as_array()?.iter().find_map(|profile| {
        let metrics = profile.pointer("/summaries/total/summary/Callgrind/Ir/metrics")?;
        // With a baseline there are two, and this run's is the first.
        metrics.pointer("/Left/Int").or(metrics.pointer("/Both/0/Int"))?.as_f64()
    })
}
