//! Profiles one or two programs or variants, on the inputs of any problem.

use super::{Profiles, Subject, difference, on_the_worst};
use crate::contender::{ProgramContender, Workshop};
use crate::model::text::UniqueNames;
use crate::problem::{Lab, Selection, Task, TaskRequest};
use crate::sys::console::tell;
use crate::sys::toolchain::{Language, Layouts, Toolchain, command_words};
use crate::tools::juries;
use anyhow::{Context, Result, anyhow, ensure};
use std::path::Path;

const PYTHON_LINES: &str = "Python's own lines and functions cannot be seen from outside, so these are the \
    interpreter's functions. For yours, run python3 -m cProfile.";
const PROGRAM_LINES: &str = "No sample fell on a line whose source could be found, so there are only functions. \
    Give the source itself, or build with -g, without -s or -gz, and keep the source where it was.";

pub struct Request {
    pub task: TaskRequest,
    pub selection: Selection,
    pub variants: Vec<String>,
    pub programs: Vec<String>,
    pub counts_instructions: bool,
}

pub fn profile(lab: &Lab, request: &Request) -> Result<Profiles> {
    let entered = request.variants.len() + request.programs.len();
    ensure!((1..=2).contains(&entered), "give one or two programs or variants, not {entered}");
    let mut task = Task::open(lab, &request.task)?;
    request.programs.iter().for_each(|typed| task.given.add_command(typed));
    let mut tests = task.tests(&request.selection)?;
    let subjects = subjects(&task, request)?;

    let variants: Vec<_> = request.variants.iter().map(String::as_str).collect();
    let jury = juries::of_programs(&task, &variants)?;
    tests.iter_mut().filter(|test| test.answer.is_some()).try_for_each(|test| jury.ask_references(test))?;
    let notes = task.notes.iter().cloned().chain(jury.disagreements()).collect();
    let profiles = on_the_worst(&subjects, jury, tests, request.counts_instructions)?;
    let difference = difference(&profiles);
    Ok(Profiles { profiles, difference, notes, given: task.given.clone() })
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
        subjects.push(Subject::variant(problem, variant, &Workshop::plain(task.limits.time())?));
    }
    let toolchain = with_lines(&task.toolchain);
    for typed in &request.programs {
        tell(format_args!("preparing {typed}"));
        let built = task
            .build(typed, &toolchain, Layouts::One)?
            .map_err(|failure| anyhow!("{typed} failed: {failure}"))?;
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
