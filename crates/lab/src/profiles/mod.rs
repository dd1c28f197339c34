//! Profiles of variants.

mod questions;

pub use questions::differences;

use super::contender::{VariantContender, WorkerConfig};
use super::problem::{AnyProblem, AnyVariant};
use super::worker::{self, Count, Repeat};
use super::{judges, rank};
use anyhow::Result;
use constlab_measure::engine::{Placement, Test};
use constlab_measure::os::callgrind::{self, Scope};
use constlab_measure::os::users_files::Given;
use constlab_profile::sampler::Recording;
use constlab_profile::trace::CallGraph;
use constlab_profile::{Profiled, Profiles, Sampled, Subject, count_graph, difference, on_the_worst};
use std::time::Duration;

const VARIANT_LINES: &str = "This build has no line tables, so there are only functions. Set debug = \
    \"line-tables-only\" under [profile.release] in Cargo.toml, and do not strip it.";

/// Each chosen variant on its own worst input. Two variants share one input, and are compared.
pub fn of_variants(requests: &[rank::Request<'_>], settings: &rank::Settings) -> Result<Profiles> {
    let (workers, mut profiles) = (WorkerConfig::plain(rank::CHOSEN_CALL_LIMIT)?, Vec::new());
    let is_pair = matches!(requests, [only] if only.variants.len() == 2);
    let mut notes = Vec::new();
    for request in requests {
        let (n, tests) = rank::main_tests(request, settings)?;
        let (able, unable): (Vec<_>, Vec<_>) =
            request.variants.iter().copied().partition(|variant| n <= Some(variant.about.max_n));
        notes.extend(unable.iter().map(|variant| format!("{} needs a smaller --n.", variant.name())));
        for group in able.chunks(if is_pair { 2 } else { 1 }) {
            let names: Vec<_> = group.iter().map(|variant| variant.name()).collect();
            let subjects: Vec<_> =
                group.iter().map(|variant| subject(request.problem, variant, &workers)).collect();
            let judge = judges::of_variants(request.problem, &names, &workers);
            profiles.extend(on_the_worst(&subjects, judge, tests.clone(), false)?);
        }
    }
    Ok(Profiles {
        difference: difference(&profiles).filter(|_| is_pair),
        profiles,
        notes,
        given: Given::default(),
    })
}

pub fn subject(problem: &AnyProblem, variant: &AnyVariant, workers: &WorkerConfig) -> Subject {
    Subject {
        contender: Box::new(VariantContender::new(problem, variant, workers)),
        without_lines: VARIANT_LINES,
    }
}

impl Profiled for VariantContender {
    /// A call cannot be told when there are enough samples, so the whole budget is spent.
    fn sample(&self, test: &Test, budget: Duration) -> Result<Sampled> {
        let worker = self.worker(Placement::default(), 2 * (budget + self.workers.call_limit));
        let (launch, pending) = worker.prepare(&Repeat { inputs: test.into(), duration: budget })?;
        let mut recording = Recording::default();
        let calls = match recording.run(launch)? {
            Ok(finished) => pending.reply(&finished)?,
            Err(failure) => Err(failure),
        };
        let trace = recording.into_trace().within(worker::ENTRY_POINT);
        Ok(Sampled { trace, runs: *calls.as_ref().unwrap_or(&1), failure: calls.err() })
    }

    fn call_graph(&self, test: &Test, native: Duration) -> Result<CallGraph> {
        let worker = self.worker(Placement::default(), callgrind::limits(native).wall);
        let (launch, _ticket) = worker.prepare(&Count::of(&[(test, native)], worker::WarmUp::Unseen))?;
        count_graph(launch, Scope::Calls(worker::ENTRY_POINT))
    }
}
