//! Contenders that can be looked into while they run.

use super::sampler::{self, CALL_GRAPH_OPTIONS};
use super::trace::{CallGraph, Trace};
use anyhow::Result;
use constlab_measure::engine::{Contender, Test};
use constlab_measure::os::callgrind::{self, Scope};
use constlab_measure::os::process::Launch;
use constlab_measure::record::Failure;
use std::time::Duration;

pub trait Profiled: Contender {
    /// Runs it once, and then again until `budget` is spent or there are enough samples.
    fn sample(&self, test: &Test, budget: Duration) -> Result<Sampled>;

    /// Callgrind's figures for one run, which takes about `native` without Valgrind.
    fn call_graph(&self, test: &Test, native: Duration) -> Result<CallGraph>;
}

pub struct Sampled {
    pub trace: Trace,
    pub runs: u64,
    /// Why the last run did not end well. Its samples are kept.
    pub failure: Option<Failure>,
}

/// Callgrind's figures for each instruction and each call.
pub fn count_graph(launch: Launch<'_>, scope: Scope) -> Result<CallGraph> {
    Ok(sampler::call_graph(&callgrind::run(
        launch,
        scope,
        &[&CALL_GRAPH_OPTIONS[..], &callgrind::SIMULATION].concat(),
    )?))
}
