//! Contenders that can be looked into while they run.

use super::worker::{self, Count, Repeat};
use super::{Contender, Placement, ProgramContender, VariantContender};
use crate::model::Failure;
use crate::model::trace::{CallGraph, Trace};
use crate::problem::Test;
use crate::sys::callgrind;
use crate::sys::process::Launch;
use crate::sys::sampler::Recording;
use anyhow::Result;
use std::time::{Duration, Instant};

/// With this many, a share is within about 3 points, 99 times in 100.
const ENOUGH_SAMPLES: usize = 2000;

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

impl Profiled for ProgramContender {
    fn sample(&self, test: &Test, budget: Duration) -> Result<Sampled> {
        let executable = self.built.as_ref().map_err(Clone::clone)?;
        let (start, mut recording, mut runs) = (Instant::now(), Recording::default(), 0);
        loop {
            let failure = recording.run(self.launch(executable, test, Placement::default()))?.err();
            runs += 1;
            if failure.is_some() || recording.samples() >= ENOUGH_SAMPLES || start.elapsed() >= budget {
                return Ok(Sampled { trace: recording.into_trace(), runs, failure });
            }
        }
    }

    fn call_graph(&self, test: &Test, native: Duration) -> Result<CallGraph> {
        let launch = self.launch(self.built.as_ref().map_err(Clone::clone)?, test, Placement::default());
        callgrind::graph_of_process(Launch { limits: callgrind::limits(native), ..launch })
    }
}

impl Profiled for VariantContender {
    /// A call cannot be told when there are enough samples, so the whole budget is spent.
    fn sample(&self, test: &Test, budget: Duration) -> Result<Sampled> {
        let errand = self.errand(Placement::default(), 2 * (budget + self.workshop.call_limit));
        let (launch, ticket) = errand.ticket(&Repeat { inputs: test.into(), duration: budget })?;
        let mut recording = Recording::default();
        let calls = match recording.run(launch)? {
            Ok(finished) => ticket.reply(&finished)?,
            Err(failure) => Err(failure),
        };
        let trace = recording.into_trace().within(worker::SAMPLED_FUNCTION);
        Ok(Sampled { trace, runs: *calls.as_ref().unwrap_or(&1), failure: calls.err() })
    }

    fn call_graph(&self, test: &Test, native: Duration) -> Result<CallGraph> {
        let errand = self.errand(Placement::default(), callgrind::limits(native).wall);
        let (launch, _ticket) = errand.ticket(&Count::of(&[test], native))?;
        callgrind::graph_of_calls(launch, worker::ENTRY_POINT)
    }
}
