//! Shows where one or two contenders spend their time.

mod questions;
#[cfg(feature = "cli")]
pub mod request;
mod sources;

pub use questions::differences;

use super::{juries, rank};
use crate::analysis::profile::{self as analysis, Observed};
use crate::contender::{Contender, Profiled, VariantContender, Workshop};
use crate::engine::{Engine, Heat, Jury};
use crate::model::profile::{Difference, Profile};
use crate::model::text::counted;
use crate::model::units::Nanos;
use crate::model::{Failure, SkipReason};
use crate::problem::{AnyProblem, AnyVariant, Test};
use crate::sys::callgrind::{Counter, HOW_TO_INSTALL};
use crate::sys::console::{stage, tell};
use crate::sys::process::interrupt;
use crate::sys::users_files::Given;
use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;
use std::time::Duration;

/// For running a short contender again and again.
const SAMPLING_BUDGET: Duration = Duration::from_secs(2);
/// Below this, a share can be ten points out.
const FEW_SAMPLES: u64 = 150;

const VARIANT_LINES: &str = "This build has no line tables, so there are only functions. Set debug = \
    \"line-tables-only\" under [profile.release] in Cargo.toml, and do not strip it.";

pub struct Profiles {
    pub profiles: Vec<Profile>,
    /// From the first to the second, if there are two.
    pub difference: Option<Difference>,
    pub notes: Vec<String>,
    pub given: Given,
}

struct Subject {
    contender: Box<dyn Profiled>,
    /// What to say if none of its lines is found.
    without_lines: &'static str,
}

/// Each chosen variant on its own worst input. Two variants share one input, and are compared.
pub fn of_variants(requests: &[rank::Request<'_>], settings: &rank::Settings) -> Result<Profiles> {
    let (workshop, mut profiles) = (Workshop::plain(rank::CHOSEN_CALL_LIMIT)?, Vec::new());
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
                group.iter().map(|variant| Subject::variant(request.problem, variant, &workshop)).collect();
            let jury = juries::of_variants(request.problem, &names, &workshop);
            profiles.extend(on_the_worst(&subjects, jury, tests.clone(), false)?);
        }
    }
    Ok(Profiles {
        difference: difference(&profiles).filter(|_| is_pair),
        profiles,
        notes,
        given: Given::default(),
    })
}

fn on_the_worst(
    subjects: &[Subject],
    jury: Jury<'_>,
    tests: Vec<Test>,
    counts: bool,
) -> Result<Vec<Profile>> {
    let contenders = subjects.iter().map(|subject| &*subject.contender as &dyn Contender).collect();
    let mut engine = Engine::new(contenders, jury);
    let test = worst_test(&mut engine, tests)?;
    let profiles = subjects.iter().zip(engine.entrants()).map(|(subject, entrant)| {
        tell(format_args!("sampling {} on {}", entrant.name, test.about.name));
        subject.profile(&test, entrant.failure, counts)
    });
    profiles.collect()
}

fn difference(profiles: &[Profile]) -> Option<Difference> {
    let [first, second] = profiles else { return None };
    Some(analysis::difference([first, second]))
}

/// The first on which a contender fails or runs out of time, or else that of the slowest run.
fn worst_test(engine: &mut Engine<'_>, mut tests: Vec<Test>) -> Result<Test> {
    tests.retain(|test| test.is_timed);
    let (entered, mut heat) = (engine.sound(), Heat::default());
    let bar = stage(format_args!("looking for the worst of {}", counted(tests.len(), "input")), tests.len());
    for test in bar.wrap_iter(tests.into_iter()) {
        engine.check(&mut heat, vec![test.clone()], &entered, &ProgressBar::hidden())?;
        if let Some(skip) = heat.board.skips.iter().find(|skip| matches!(skip.reason, SkipReason::MaxN(_))) {
            bail!("{} cannot take {}: {}. Give a smaller --n", skip.contender, test.about.name, skip.reason);
        } else if !heat.board.skips.is_empty() || engine.sound().len() < entered.len() {
            return Ok(test);
        }
    }
    let slowest = heat.board.cells.iter().max_by_key(|cell| cell.rough_time().duration());
    Ok(heat.test(&slowest.context("there is no input to profile on")?.input).clone())
}

impl Subject {
    fn variant(problem: &AnyProblem, variant: &AnyVariant, workshop: &Workshop) -> Self {
        Self {
            contender: Box::new(VariantContender::new(problem, variant, workshop)),
            without_lines: VARIANT_LINES,
        }
    }

    fn profile(&self, test: &Test, failure: Option<Failure>, counts: bool) -> Result<Profile> {
        let (mut observed, cut_short) = observe(&*self.contender, test, SAMPLING_BUDGET)?;
        let mut missing = Vec::new();
        missing.extend(
            cut_short.as_ref().map(|_| "The run did not finish, so this is only its start.".to_owned()),
        );
        if counts && cut_short.is_some() {
            missing.push("Instructions are counted only for a run that finishes.".to_owned());
        } else if counts {
            missing.extend(self.count(test, &mut observed)?);
        }
        let mut profile = analysis::profile(&observed, &sources::find);
        missing.extend(profile.lines.is_empty().then(|| self.without_lines.to_owned()));
        if profile.samples < FEW_SAMPLES {
            let samples = counted(profile.samples as usize, "sample");
            missing.push(format!("With only {samples}, the shares are rough. Give a larger input."));
        }
        (profile.missing, profile.failure) = (missing, failure.or(cut_short));
        Ok(profile)
    }

    /// Returns why there are no counts, if there are none.
    fn count(&self, test: &Test, observed: &mut Observed) -> Result<Option<String>> {
        if Counter::Valgrind.version().is_none() {
            return Ok(Some(format!("Valgrind was not found, so nothing was counted; {HOW_TO_INSTALL}")));
        }
        tell("counting instructions, which takes about a hundred times as long as a run");
        let native = Nanos(observed.trace.time().0 / observed.runs as f64).duration();
        let graph = self.contender.call_graph(test, native);
        interrupt::check()?;
        Ok(graph
            .map(|graph| observed.counts = Some(graph))
            .err()
            .map(|error| format!("Nothing was counted: {error:#}")))
    }
}

/// With why the run did not finish, if it did not.
fn observe(contender: &dyn Profiled, test: &Test, budget: Duration) -> Result<(Observed, Option<Failure>)> {
    let sampled = contender.sample(test, budget)?;
    let (name, input) = (contender.name().to_owned(), test.about.name.clone());
    Ok((Observed { name, input, trace: sampled.trace, runs: sampled.runs, counts: None }, sampled.failure))
}
