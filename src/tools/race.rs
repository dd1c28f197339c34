//! Ranks whole programs.

use super::matrix::Trial;
use super::sweep::Sweep;
use super::{Measured, juries, was_interrupted};
use crate::contender::{Contender, ProgramContender};
use crate::engine::rounds::Plan;
use crate::engine::{CountPlan, Engine, Goal, Heat, Recorder};
use crate::model::text::{UniqueNames, counted};
use crate::model::{JudgeLimits, Kind, ProblemRun};
use crate::problem::package::expectation::Expectation;
use crate::problem::{Lab, Selection, Task, TaskRequest, Test};
use crate::report::folder;
use crate::sys::callgrind::Counter;
use crate::sys::console::stage;
use crate::sys::machine::on_all_cores;
use crate::sys::toolchain::Built;
use crate::sys::users_files::{Given, OutFile};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const DEFAULT_BUDGET: Duration = Duration::from_secs(30);
pub const NOTHING_PRINTED: &str = "Nothing at all was printed, so agreement proves nothing. If the programs read and \
    write files by name, such as a.in and a.out, give --file-io a.";

pub struct Request {
    pub task: TaskRequest,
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

struct Entry {
    name: String,
    built: Built,
    expectation: Expectation,
    /// The time that it may take, if that is more than the limit.
    allowance: Option<Duration>,
}

/// Also returns each contender's name as it was typed, which need not be unique.
pub fn race(lab: &Lab, request: &Request) -> Result<(Measured, Vec<String>)> {
    let (mut recorder, mut task) =
        (Recorder::start(request.command.clone()), Task::open(lab, &request.task)?);
    request.programs.iter().for_each(|typed| task.given.add_command(typed));
    let tests = task.tests(&request.selection)?;
    let (mut names, mut typed, mut contenders) =
        (UniqueNames::default(), Vec::new(), Vec::<Box<dyn Contender>>::new());
    let mut trial =
        task.package.as_ref().map(|package| Trial::new(&tests, package.margins(), task.limits.time()));
    for Entry { name, built, expectation, allowance } in entries(&task, request)? {
        let limits = task.limits.with_time(task.limits.time().max(allowance.unwrap_or_default()));
        let program = ProgramContender::new(names.take(&name), built, limits, task.file_io.clone());
        typed.push(name);
        contenders.push(match &mut trial {
            Some(trial) => Box::new(trial.enter(program, expectation)),
            None => Box::new(program),
        });
    }
    folder::prepare(&request.out)?;
    let counts = request.counts_instructions && recorder.can_count(Counter::Valgrind);

    let variants: Vec<_> = request.variants.iter().map(String::as_str).collect();
    let save = |test: &Test| save_failing_input(test, &request.out, &task.given);
    let mut engine =
        Engine::new(contenders.iter().map(Box::as_ref).collect(), juries::of_programs(&task, &variants)?);
    engine.save_failure = Some(&save);
    engine.every_run = trial.as_ref().map(|_| vec![Vec::new(); contenders.len()]);
    let mut heat = Heat::default();
    let is_interrupted = was_interrupted(measure(&mut engine, &mut heat, tests, request, counts))?;

    recorder.notes.extend(task.notes.iter().cloned().chain(engine.notes.drain(..)));
    recorder.notes.extend(
        (!engine.jury.has_seen_output() && !heat.board.cells.is_empty()).then(|| NOTHING_PRINTED.to_owned()),
    );
    let mut run = ProblemRun {
        name: task.name.clone(),
        title: task.title.clone(),
        judge: task.limits.memory.map(|memory| JudgeLimits { time: task.limits.time().into(), memory }),
        inputs_per_judge_file: Some(1.0),
        contenders: engine.entrants(),
        boards: vec![heat.board],
        ..ProblemRun::default()
    };
    run.matrix = trial.zip(engine.every_run.take()).map(|(trial, runs)| trial.into_matrix(runs, &run));
    let record = recorder.finish(Kind::Programs, false, vec![run]);
    Ok((Measured { record, is_interrupted, given: task.given.clone() }, typed))
}

/// With no program, all of a package's solutions enter, and otherwise its main one.
fn entries(task: &Task<'_>, request: &Request) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    if let Some(package) = task.package.as_deref() {
        let TaskRequest { inputs, generators, .. } = &request.task;
        let has_its_tests =
            inputs.is_empty() && generators.is_empty() && request.selection.generators.is_empty();
        let solutions = match request.programs.is_empty() {
            true => package.solutions().iter().collect(),
            false => Vec::from_iter(package.main_solution()),
        };

        for (solution, built) in
            solutions.iter().zip(on_all_cores(&solutions, |solution| package.build(solution)))
        {
            entries.push(Entry {
                name: solution.program.name.clone(),
                built: built?,
                allowance: package.allowance(solution).filter(|_| inputs.is_empty() && generators.is_empty()),
                expectation: if has_its_tests {
                    solution.expectation.clone()
                } else {
                    solution.expectation.on_other_tests()
                },
            });
        }
    }
    let mut add = |name: &String, built| {
        entries.push(Entry {
            name: name.clone(),
            built,
            expectation: Expectation::to_pass(),
            allowance: None,
        })
    };
    for name in &request.variants {
        let problem = task.built_in.context("only a built-in problem has variants")?;
        add(name, Ok(ProgramContender::solving(problem, problem.variant(name)?)?));
    }
    for (name, built) in request.sweep.build(&request.programs, task)? {
        add(&name, built);
    }
    ensure!(
        !entries.is_empty(),
        "there is nothing to race; give a PROGRAM, or a package with a solution that the lab can run"
    );
    Ok(entries)
}

fn measure(
    engine: &mut Engine<'_>,
    heat: &mut Heat,
    tests: Vec<Test>,
    request: &Request,
    counts: bool,
) -> Result<()> {
    let entered = engine.sound();
    let bar = stage(
        format_args!("checking {} on {}", counted(entered.len(), "program"), counted(tests.len(), "input")),
        tests.len(),
    );
    engine.check(heat, tests, &entered, &bar)?;
    if heat.board.cells.is_empty() {
        return Ok(());
    }
    engine.time(
        heat,
        &Goal::default(),
        &Plan::shown("timing in shuffled rounds", request.budget, request.selection.seed),
    )?;
    if counts {
        let plan = CountPlan { every_input: Duration::MAX, worst_input: Duration::MAX };
        let title = "counting instructions, which takes about a hundred times as long as a run";
        engine.count(std::slice::from_mut(heat), plan, title)?;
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
