//! Ranks whole programs.

use super::{Measured, juries, was_interrupted};
use crate::contender::{ProgramContender, borrowed};
use crate::engine::rounds::Plan;
use crate::engine::{CountPlan, Engine, Goal, Heat, Recorder};
use crate::model::text::{UniqueNames, counted};
use crate::model::{JudgeLimits, Kind, ProblemRun};
use crate::problem::{Lab, Selection, Task, TaskRequest, Test};
use crate::report::folder;
use crate::sys::callgrind::Counter;
use crate::sys::console::{stage, tell};
use crate::sys::files::{self, write_atomically};
use crate::sys::toolchain::{Built, Layouts};
use crate::sys::users_files::Given;
use anyhow::{Context, Result};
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
    pub budget: Duration,
    pub counts_instructions: bool,
    /// Where failing inputs are saved.
    pub out: PathBuf,
    pub command: Option<String>,
}

/// Also returns each contender's name as it was typed, which need not be unique.
pub fn race(lab: &Lab, request: &Request) -> Result<(Measured, Vec<String>)> {
    let (mut recorder, mut task) =
        (Recorder::start(request.command.clone()), Task::open(lab, &request.task)?);
    request.programs.iter().for_each(|typed| task.given.add_command(typed));
    let tests = task.tests(&request.selection)?;
    let (typed, built): (Vec<_>, Vec<_>) = entries(&task, request)?.into_iter().unzip();
    let mut names = UniqueNames::default();
    let entered = typed.iter().zip(built);
    let contenders = entered.map(|(typed, built)| {
        ProgramContender::new(names.take(typed), built, task.limits, task.file_io.clone())
    });
    let contenders: Vec<_> = contenders.collect();
    folder::prepare(&request.out)?;
    let counts = request.counts_instructions && recorder.can_count(Counter::Valgrind);

    let variants: Vec<_> = request.variants.iter().map(String::as_str).collect();
    let save = |test: &Test| save_failing_input(test, &request.out, &task.given);
    let mut engine = Engine::new(borrowed(&contenders), juries::of_programs(&task, &variants)?);
    engine.save_failure = Some(&save);
    let mut heat = Heat::default();
    let is_interrupted = was_interrupted(measure(&mut engine, &mut heat, tests, request, counts))?;

    recorder.notes.extend(task.notes.iter().cloned().chain(engine.notes.drain(..)));
    recorder.notes.extend(
        (!engine.jury.has_seen_output() && !heat.board.cells.is_empty()).then(|| NOTHING_PRINTED.to_owned()),
    );
    let run = ProblemRun {
        name: task.name.clone(),
        title: task.title.clone(),
        judge: task.limits.memory.map(|memory| JudgeLimits { time: task.limits.wall.into(), memory }),
        inputs_per_judge_file: Some(1.0),
        contenders: engine.entrants(),
        boards: vec![heat.board],
        ..ProblemRun::default()
    };
    let record = recorder.finish(Kind::Programs, false, vec![run]);
    Ok((Measured { record, is_interrupted, given: task.given.clone() }, typed))
}

fn entries(task: &Task<'_>, request: &Request) -> Result<Vec<(String, Built)>> {
    let mut entries = Vec::new();
    for name in &request.variants {
        let problem = task.built_in.context("only a built-in problem has variants")?;
        entries.push((name.clone(), Ok(ProgramContender::solving(problem, problem.variant(name)?)?)));
    }
    for typed in &request.programs {
        tell(format_args!("preparing {typed}"));
        entries.push((typed.clone(), task.toolchain.build(typed, Layouts::Balanced)?));
    }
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
        write_atomically(&path, files::open(test.input.path())?)?;
    }
    Ok(format!("saved as {}", path.display()))
}
