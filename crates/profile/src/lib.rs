//! Shows where one or two contenders spend their time, line by line, and why.
//!
//! [`on_the_worst`] does it all: it finds the worst input, samples each contender there, and charges
//! the samples to the user's lines. That last step is a pure function of what was seen:
//!
//! ```
//! use constlab_measure::record::units::Nanos;
//! use constlab_profile::analysis::{Observed, profile};
//! use constlab_profile::record::Source;
//! use constlab_profile::trace::{Frame, Sample, Trace};
//!
//! let frame = |function: &str, file: &str| {
//!     Frame { function: function.into(), place: Some((file.into(), 1)), is_inlined: false }
//! };
//! let sites = vec![vec![frame("std::sort", "stl_algo.h"), frame("main", "a.cpp")]];
//! let samples = vec![Sample { stack: vec![0], time: Nanos(1e6), ..Sample::default() }];
//! let trace = Trace { sites, samples, ..Trace::default() };
//! let seen = Observed { name: "a".into(), input: "1.in".into(), trace, runs: 1, counts: None };
//! let own = |path: &str| (path == "a.cpp").then(|| Source { file: path.into(), text: "sort(a);".into() });
//! assert_eq!(profile(&seen, &own).lines[0].text, "sort(a);");
//! ```
//!
//! | Module | Job |
//! |:--|:--|
//! | [`page`] | Profiles as blocks for the terminal and the page, with each cause's remedy |
//! | [`analysis`] | Charges a trace to lines, finds their causes, and compares two profiles |
//! | [`record`] | A profile as plain data, which is also its JSON |
//! | [`sources`] | Which files are the user's |
//! | [`sampler`] | Runs a program under the tracer, and turns addresses into functions and lines |
//! | [`trace`] | What was seen, before any of it is charged to a line |
//! | `tracer`, `samples` | The process that stops a program through `ptrace`, and its log |
//! | `profiled` | [`Profiled`], for a contender that can be looked into |

pub mod analysis;
pub mod page;
mod profiled;
pub mod record;
pub mod sampler;
mod samples;
pub mod sources;
pub mod trace;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod tracer;

pub use profiled::{Profiled, Sampled, count_graph};

use crate::record::Profile;
use analysis::Observed;
use anyhow::{Context, Result, bail, ensure};
use constlab_measure::engine::{Contender, Engine, Experiment, Judge, Test};
use constlab_measure::os::callgrind::{self, HOW_TO_INSTALL};
use constlab_measure::os::console::Progress;
use constlab_measure::os::console::{stage, tell};
use constlab_measure::os::process::interrupt;
use constlab_measure::os::users_files::Given;
use constlab_measure::record::Difference;
use constlab_measure::record::text::counted;
use constlab_measure::record::units::Nanos;
use constlab_measure::record::{Failure, SkipReason};
use std::time::Duration;

/// For running a short contender again and again.
const SAMPLING_BUDGET: Duration = Duration::from_secs(2);
/// Below this, a share can be ten points out.
const FEW_SAMPLES: u64 = 150;

pub struct Profiles {
    pub profiles: Vec<Profile>,
    /// From the first to the second, if there are two.
    pub difference: Option<Difference>,
    pub notes: Vec<String>,
    pub given: Given,
}

/// What is to be profiled.
pub struct Subject {
    pub contender: Box<dyn Profiled>,
    /// What to say if none of its lines is found.
    pub without_lines: &'static str,
}

/// Profiles them all on the input that is worst for any.
pub fn on_the_worst(
    subjects: &[Subject],
    judge: Judge<'_>,
    tests: Vec<Test>,
    counts: bool,
) -> Result<Vec<Profile>> {
    sampler::tracer()?;
    let contenders = subjects.iter().map(|subject| &*subject.contender as &dyn Contender).collect();
    let mut engine = Engine::new(contenders, judge);
    let test = worst_test(&mut engine, tests)?;
    let profiles = subjects.iter().zip(engine.infos()).map(|(subject, info)| {
        tell(format_args!("sampling {} on {}", info.name, test.about.name));
        subject.profile(&test, info.failure, counts)
    });
    profiles.collect()
}

/// None unless there are two.
pub fn difference(profiles: &[Profile]) -> Option<Difference> {
    let [first, second] = profiles else { return None };
    Some(analysis::difference([first, second]))
}

/// The first on which a contender fails or runs out of time, or else that of the slowest run.
fn worst_test(engine: &mut Engine<'_>, mut tests: Vec<Test>) -> Result<Test> {
    tests.retain(|test| test.is_timed);
    let (entered, mut experiment) = (engine.sound(), Experiment::default());
    let bar = stage(format_args!("looking for the worst of {}", counted(tests.len(), "input")), tests.len());
    for test in bar.over(tests.into_iter()) {
        engine.check(&mut experiment, vec![test.clone()], &entered, &Progress::hidden())?;
        if let Some(skip) =
            experiment.board.skips.iter().find(|skip| matches!(skip.reason, SkipReason::MaxN(_)))
        {
            bail!("{} cannot take {}: {}. Give a smaller --n", skip.contender, test.about.name, skip.reason);
        } else if !experiment.board.skips.is_empty() || engine.sound().len() < entered.len() {
            return Ok(test);
        }
    }
    let slowest = experiment.board.cells.iter().max_by_key(|cell| cell.rough_time().duration());
    Ok(experiment.test(&slowest.context("there is no input to profile on")?.input).clone())
}

impl Subject {
    fn profile(&self, test: &Test, failure: Option<Failure>, counts: bool) -> Result<Profile> {
        let (mut observed, cut_short) = observe(&*self.contender, test, SAMPLING_BUDGET)?;
        ensure!(
            !observed.trace.samples.is_empty() || cut_short.is_some(),
            "no sample fell in {}; is the executable stripped?",
            observed.name
        );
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
        if callgrind::version().is_none() {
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
pub fn observe(
    contender: &dyn Profiled,
    test: &Test,
    budget: Duration,
) -> Result<(Observed, Option<Failure>)> {
    let sampled = contender.sample(test, budget)?;
    let (name, input) = (contender.name().to_owned(), test.about.name.clone());
    Ok((Observed { name, input, trace: sampled.trace, runs: sampled.runs, counts: None }, sampled.failure))
}
