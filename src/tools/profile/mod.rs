//! Shows where one or two contenders spend their time.

mod questions;
mod sources;

pub use questions::differences;

use super::juries;
use crate::analysis::profile::{self as analysis, Observed};
use crate::contender::{Contender, Profiled, ProgramContender, VariantContender, Workshop};
use crate::engine::{Engine, Heat};
use crate::model::profile::{Difference, Profile};
use crate::model::text::{UniqueNames, counted};
use crate::model::units::Nanos;
use crate::model::{Failure, SkipReason};
use crate::problem::{Lab, Selection, Task, TaskRequest, Test};
use crate::sys::callgrind::{Counter, HOW_TO_INSTALL};
use crate::sys::console::{stage, tell};
use crate::sys::process::interrupt;
use crate::sys::toolchain::{Language, Layouts, Toolchain, command_words};
use crate::sys::users_files::Given;
use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::ProgressBar;
use std::path::Path;
use std::time::Duration;

/// For running a short contender again and again.
const SAMPLING_BUDGET: Duration = Duration::from_secs(2);
/// Below this, a share can be ten points out.
const FEW_SAMPLES: u64 = 150;

const PYTHON_LINES: &str = "Python's own lines and functions cannot be seen from outside, so these are the \
    interpreter's functions. For yours, run python3 -m cProfile.";
const PROGRAM_LINES: &str = "No sample fell on a line whose source could be found, so there are only functions. \
    Give the source itself, or build with -g, without -s or -gz, and keep the source where it was.";
const VARIANT_LINES: &str = "This build has no line tables, so there are only functions. Set debug = \
    \"line-tables-only\" under [profile.release] in Cargo.toml, and do not strip it.";

pub struct Request {
    pub task: TaskRequest,
    pub selection: Selection,
    pub variants: Vec<String>,
    pub programs: Vec<String>,
    pub counts_instructions: bool,
}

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

pub fn profile(lab: &Lab, request: &Request) -> Result<Profiles> {
    let entered = request.variants.len() + request.programs.len();
    ensure!((1..=2).contains(&entered), "give one or two programs or variants, not {entered}");
    let mut task = Task::open(lab, &request.task)?;
    request.programs.iter().for_each(|typed| task.given.add_command(typed));
    let tests = task.tests(&request.selection)?;
    let subjects = subjects(&task, request)?;

    let variants: Vec<_> = request.variants.iter().map(String::as_str).collect();
    let contenders = subjects.iter().map(|subject| &*subject.contender as &dyn Contender).collect();
    let mut engine = Engine::new(contenders, juries::of_programs(&task, &variants)?);
    let test = worst_test(&mut engine, tests)?;
    let profiles = subjects.iter().zip(engine.entrants()).map(|(subject, entrant)| {
        tell(format_args!("sampling {} on {}", entrant.name, test.about.name));
        subject.profile(&test, entrant.failure, request.counts_instructions)
    });
    let profiles = profiles.collect::<Result<Vec<_>>>()?;
    let difference =
        if let [first, second] = &profiles[..] { Some(analysis::difference([first, second])) } else { None };
    Ok(Profiles { profiles, difference, notes: task.notes.clone(), given: task.given.clone() })
}

fn subjects(task: &Task<'_>, request: &Request) -> Result<Vec<Subject>> {
    ensure!(
        !matches!(&request.variants[..], [first, second] if first == second),
        "the two variants are the same; give one, or two that differ"
    );
    let (mut subjects, mut names) = (Vec::new(), UniqueNames::default());
    for name in &request.variants {
        let problem = task.built_in.context("only a built-in problem has variants")?;
        let variant = problem.variant(name)?;
        names.take(variant.name());
        let contender = VariantContender::new(problem, variant, &Workshop::plain(task.limits.wall)?);
        subjects.push(Subject { contender: Box::new(contender), without_lines: VARIANT_LINES });
    }
    let toolchain = with_lines(&task.toolchain);
    for typed in &request.programs {
        tell(format_args!("preparing {typed}"));
        let built =
            toolchain.build(typed, Layouts::One)?.map_err(|failure| anyhow!("{typed} failed: {failure}"))?;
        let contender =
            ProgramContender::new(names.take(typed), Ok(built), task.limits, task.file_io.clone());
        let (first, _) = command_words(typed)?;
        let is_python =
            Language::of(Path::new(&first)) == Some(Language::Python) || first.starts_with("python");
        let without_lines = if is_python { PYTHON_LINES } else { PROGRAM_LINES };
        subjects.push(Subject { contender: Box::new(contender), without_lines });
    }
    Ok(subjects)
}

/// The judge's flags, and line tables. Rust's full debug information would change the code.
fn with_lines(judges: &Toolchain) -> Toolchain {
    let mut toolchain = judges.clone();
    toolchain.cflags += " -g";
    toolchain.cxxflags += " -g";
    toolchain.rustflags += " -C debuginfo=1";
    toolchain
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
