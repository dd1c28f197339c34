//! Ranks whole programs.

use super::contender::{Patience, ProgramContender};
use super::distinct::DistinctTests;
use super::matrix::Expected;
use super::package::Package;
use super::package::expectation::Expectation;
use super::parameters::Sweep;
use super::setup::{Setup, SetupRequest};
use super::toolchain::Built;
use crate::built_in::Catalog;
use crate::search::NOTHING_PRINTED;
use crate::search::out_file::OutFile;
use anyhow::{Result, ensure};
use constlab_measure::engine::input_source::Selection;
use constlab_measure::engine::{
    Engine, Experiment, Goal, Measured, Plan, Recorder, Tally, Test, borrowed, was_interrupted,
};
use constlab_measure::os::console::{stage, warn};
use constlab_measure::os::users_files::Given;
use constlab_measure::record::text::{UniqueNames, counted};
use constlab_measure::record::{JudgeLimits, Kind, ProblemRun};
use constlab_report::folder;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// For timing, once the answers are checked.
pub const DEFAULT_BUDGET: Duration = Duration::from_secs(30);

/// What `race` was asked.
pub struct Request {
    pub setup: SetupRequest,
    pub selection: Selection,
    /// Built-in variants, entered as processes.
    pub variants: Vec<String>,
    pub programs: Vec<String>,
    pub sweep: Sweep,
    pub budget: Duration,
    pub counts_instructions: bool,
    /// Where failing inputs are saved.
    pub out: PathBuf,
    pub command: Option<String>,
}

/// What came of a race.
pub struct Raced {
    pub measured: Measured,
    /// Each contender's name as it was typed, before repeats were numbered.
    pub typed_names: Vec<String>,
}

struct Entry {
    name: String,
    built: Built,
    expectation: Expectation,
    /// The time that it may take, if that is more than the limit.
    allowance: Option<Duration>,
}

impl Entry {
    fn to_pass(name: String, built: Built) -> Self {
        Self { name, built, expectation: Expectation::to_pass(), allowance: None }
    }
}

/// Builds the programs, checks each on every test, and times those that pass.
pub fn race(catalog: &dyn Catalog, request: &Request) -> Result<Raced> {
    let mut recorder = Recorder::start(request.command.clone());
    let mut setup = Setup::open(catalog, &request.setup)?;
    request.programs.iter().for_each(|typed| setup.given.add_command(typed));
    let distinct = setup.distinct_tests(&request.selection)?;
    setup.notes.extend(distinct.note());
    let DistinctTests { tests, listed } = distinct;
    let margins = setup.package.as_ref().map(|package| package.description.margins);
    let limit = setup.limits.time();
    let cut_off = margins.map(|margins| limit.mul_f64(margins.overrun()));
    let mut names = UniqueNames::default();
    let mut typed_names = Vec::new();
    let mut contenders = Vec::new();
    let mut expectations = Vec::new();
    for Entry { name, built, expectation, allowance } in entries(&setup, request)? {
        let limits = setup.limits.with_time(limit.max(allowance.unwrap_or_default()));
        let patience =
            cut_off.map_or(Patience::UpToTheLimit, |cut_off| Patience::Longer(cut_off.max(limits.time())));
        let program = ProgramContender::new(names.take(&name), built, limits, setup.file_io.clone());
        contenders.push(program.with_patience(patience));
        typed_names.push(name);
        expectations.push(expectation);
    }
    let expected = margins.zip(cut_off).map(|(margins, cut_off)| Expected {
        tests: listed,
        expectations,
        margins,
        cut_off,
    });
    folder::prepare(&request.out)?;
    let counts = request.counts_instructions && recorder.can_count();

    let variants: Vec<_> = request.variants.iter().map(String::as_str).collect();
    let save = |test: &Test| save_failing_input(test, &request.out, &setup.given);
    let mut engine = Engine::new(borrowed(&contenders), setup.judge(&variants)?);
    engine.save_failure = Some(&save);
    engine.every_run = expected.as_ref().map(|_| vec![Vec::new(); contenders.len()]);
    let mut experiment = Experiment::default();
    let is_interrupted = was_interrupted(measure(&mut engine, &mut experiment, tests, request, counts))?;

    recorder.notes.extend(setup.notes.iter().cloned().chain(engine.notes.drain(..)));
    if !engine.judge.has_seen_output && !experiment.board.cells.is_empty() {
        recorder.notes.push(NOTHING_PRINTED.to_owned());
    }
    let mut run = ProblemRun {
        name: setup.name.clone(),
        title: setup.title.clone(),
        judge: setup.limits.memory.map(|memory| JudgeLimits { time: limit.into(), memory }),
        inputs_per_judge_file: Some(1.0),
        contenders: engine.infos(),
        boards: vec![experiment.board],
        ..ProblemRun::default()
    };
    run.matrix =
        expected.zip(engine.every_run.take()).map(|(expected, runs)| expected.into_matrix(runs, &run));
    let record = recorder.finish(Kind::Programs, false, vec![run]);
    Ok(Raced { measured: Measured { record, is_interrupted, given: setup.given.clone() }, typed_names })
}

fn entries(setup: &Setup<'_>, request: &Request) -> Result<Vec<Entry>> {
    let mut entries = match &setup.package {
        Some(package) => package_entries(package, request)?,
        None => Vec::new(),
    };
    for name in &request.variants {
        let problem = setup.built_in()?;
        problem.variant(name, setup.limits.time())?;
        entries.push(Entry::to_pass(name.clone(), Ok(ProgramContender::solving(problem.name(), name)?)));
    }
    for (name, built) in request.sweep.build(&request.programs, setup)? {
        entries.push(Entry::to_pass(name, built));
    }
    ensure!(
        !entries.is_empty(),
        "there is nothing to race; give a PROGRAM, or a package with a solution that the lab can run"
    );
    Ok(entries)
}

/// With no program, all of a package's solutions enter, and otherwise its main one.
fn package_entries(package: &Package, request: &Request) -> Result<Vec<Entry>> {
    let solutions = if request.programs.is_empty() {
        package.description.solutions.iter().collect()
    } else {
        Vec::from_iter(package.description.main_solution())
    };
    let is_main_replaced = request.setup.reference.is_some() && !request.programs.is_empty();
    let has_only_its_tests = request.setup.inputs.is_empty() && request.setup.generators.is_empty();
    let has_all_its_tests = has_only_its_tests && request.selection.generators.is_empty();
    let mut entries = Vec::new();
    for (solution, built) in solutions.iter().zip(package.build_all(&solutions)?) {
        let name = solution.program.name.clone();
        if is_main_replaced && built.is_err() {
            warn(format_args!("{name} is left out, since it does not build"));
            continue;
        }
        let expectation = if has_all_its_tests {
            solution.expectation.clone()
        } else {
            solution.expectation.on_other_tests()
        };
        let allowance = package.allowance(solution).filter(|_| has_only_its_tests);
        entries.push(Entry { name, built, expectation, allowance });
    }
    Ok(entries)
}

fn measure(
    engine: &mut Engine<'_>,
    experiment: &mut Experiment,
    tests: Vec<Test>,
    request: &Request,
    counts: bool,
) -> Result<()> {
    let entered = engine.sound();
    let bar = stage(
        format_args!("checking {} on {}", counted(entered.len(), "program"), counted(tests.len(), "input")),
        tests.len(),
    );
    engine.check(experiment, tests, &entered, &bar)?;
    if experiment.board.cells.is_empty() {
        return Ok(());
    }
    // A race of two asks which of them wins, and on which inputs.
    let two = <[_; 2]>::try_from(engine.sound()).ok();
    let questions = two.map(|both| both.map(|one| one.name().to_owned())).into_iter().collect();
    let plan = Plan::shown("timing in paired rounds", request.budget, request.selection.seed);
    engine.time(experiment, &Goal::Ranking { questions, crates: Vec::new() }, &plan)?;
    if counts {
        let tallies = Tally::of_everything(experiment);
        let title = "counting instructions, which takes about a hundred times as long as a run";
        engine.count(std::slice::from_mut(experiment), &tallies, &stage(title, tallies.len()))?;
    }
    Ok(())
}

fn save_failing_input(test: &Test, out: &Path, given: &Given) -> Result<String> {
    let path = out.join(format!("failed-{}.in", &test.about.digest[..8]));
    if !given.contains(&path) {
        OutFile::new(&path, given)?.save(&test.input)?;
    }
    Ok(format!("saved as {}", path.display()))
}
