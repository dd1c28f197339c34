//! Profiles one or two programs or variants, on the inputs of any problem.

use super::built_in::Catalog;
use super::contender::ProgramContender;
use super::parameters::Source;
use super::remarks;
use super::setup::{Setup, SetupRequest};
use super::toolchain::{Language, Layouts, command_words};
use anyhow::{Result, anyhow, ensure};
use constlab_measure::engine::input_source::Selection;
use constlab_measure::engine::{Placement, Test};
use constlab_measure::os::callgrind::{self, Scope};
use constlab_measure::os::console::tell;
use constlab_measure::os::process::Launch;
use constlab_measure::record::text::UniqueNames;
use constlab_profile::sampler::Recording;
use constlab_profile::trace::CallGraph;
use constlab_profile::{Profiled, Sampled, count_graph};
use constlab_profile::{Profiles, Subject, difference, on_the_worst};
use std::path::Path;
use std::time::{Duration, Instant};

/// With this many, a share is within about 3 points, 99 times in 100.
const ENOUGH_SAMPLES: usize = 2000;

const PYTHON_LINES: &str = "Python's own lines and functions cannot be seen from outside, so these are the \
    interpreter's functions. For yours, run python3 -m cProfile.";
const PROGRAM_LINES: &str = "No sample fell on a line whose source could be found, so there are only functions. \
    Give the source itself, or build with -g, without -s or -gz, and keep the source where it was.";

pub struct Request {
    pub setup: SetupRequest,
    pub selection: Selection,
    pub variants: Vec<String>,
    pub programs: Vec<String>,
    pub counts_instructions: bool,
}

pub fn profile(catalog: &dyn Catalog, request: &Request) -> Result<Profiles> {
    let entered = request.variants.len() + request.programs.len();
    ensure!((1..=2).contains(&entered), "give one or two programs or variants, not {entered}");
    let mut setup = Setup::open(catalog, &request.setup)?;
    request.programs.iter().for_each(|typed| setup.given.add_command(typed));
    let mut tests = setup.tests(&request.selection)?;
    let subjects = subjects(&setup, request)?;

    let variants: Vec<_> = request.variants.iter().map(String::as_str).collect();
    let judge = setup.judge(&variants)?;
    tests.iter_mut().filter(|test| test.answer.is_some()).try_for_each(|test| judge.ask_references(test))?;
    let notes = setup.notes.iter().cloned().chain(judge.disagreements()).collect();
    let mut profiles = on_the_worst(&subjects, judge, tests, request.counts_instructions)?;
    for (profile, typed) in profiles.iter_mut().skip(variants.len()).zip(&request.programs) {
        // A source that is too large to vary can still be profiled.
        if let Ok(Some(source)) = Source::open(typed) {
            remarks::add_to(profile, &source, &setup.toolchain)?;
        }
    }
    let difference = difference(&profiles);
    Ok(Profiles { profiles, difference, notes, given: setup.given.clone() })
}

fn subjects(setup: &Setup<'_>, request: &Request) -> Result<Vec<Subject>> {
    ensure!(
        !matches!(&request.variants[..], [first, second] if first == second),
        "the two variants are the same; give one, or two that differ"
    );
    let (mut subjects, mut names) = (Vec::new(), UniqueNames::default());
    for name in &request.variants {
        subjects.push(setup.built_in()?.variant(&names.take(name), setup.limits.time())?);
    }
    let toolchain = setup.toolchain.adding(|language| language.line_flags);
    for typed in &request.programs {
        tell(format_args!("preparing {typed}"));
        let built = setup
            .build(typed, &toolchain, Layouts::One)?
            .map_err(|failure| anyhow!("{typed} failed: {failure}"))?;
        let contender =
            ProgramContender::new(names.take(typed), Ok(built), setup.limits, setup.file_io.clone());
        let (first, _) = command_words(typed)?;
        let is_python =
            Language::of(Path::new(&first)) == Some(Language::PYTHON) || first.starts_with("python");
        let without_lines = if is_python { PYTHON_LINES } else { PROGRAM_LINES };
        subjects.push(Subject { contender: Box::new(contender), without_lines });
    }
    Ok(subjects)
}

impl Profiled for ProgramContender {
    fn sample(&self, test: &Test, budget: Duration) -> Result<Sampled> {
        let executable = self.built.as_ref().map_err(Clone::clone)?;
        let (start, mut recording, mut runs) = (Instant::now(), Recording::default(), 0);
        loop {
            let failure = recording.run(self.launch(executable, test, Placement::default()))?.err();
            runs += 1;
            if failure.is_some() || recording.samples.len() >= ENOUGH_SAMPLES || start.elapsed() >= budget {
                return Ok(Sampled { trace: recording.into_trace(), runs, failure });
            }
        }
    }

    fn call_graph(&self, test: &Test, native: Duration) -> Result<CallGraph> {
        let launch = self.launch(self.built.as_ref().map_err(Clone::clone)?, test, Placement::default());
        count_graph(Launch { limits: callgrind::limits(native), ..launch }, Scope::Process)
    }
}
