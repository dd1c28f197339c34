//! What programs are asked to do: the inputs, the judge and the limits, wherever they came from.

use super::built_in::BuiltIn;
use super::commands::{Commands, GeneratorCommand};
use super::test_folder::{answers_of, clean_copy, scan};
use super::{AnyProblem, Checker, Lab, Leniency, Ruling, Selection, Space, Test};
use crate::model::text::{UniqueNames, counted, listed_briefly};
use crate::model::units::Bytes;
use crate::sys::files;
use crate::sys::process::Limits;
use crate::sys::scratch::Stored;
use crate::sys::toolchain::{Executable, Toolchain};
use crate::sys::users_files::{Given, Guard};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);
const DEFAULT_MEMORY_LIMIT: Bytes = Bytes::from_judge_megabytes(1024);
const OUTPUT_LIMIT: Bytes = Bytes::from_judge_megabytes(128);

/// As the user gave it. Programs are as they were typed.
#[derive(Default)]
pub struct TaskRequest {
    pub problem: Option<String>,
    pub inputs: Vec<PathBuf>,
    pub generators: Vec<String>,
    pub reference: Option<String>,
    pub checker: Option<String>,
    pub leniency: Leniency,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<Bytes>,
    pub file_io: Option<String>,
    pub toolchain: Toolchain,
}

pub struct Task<'a> {
    pub name: String,
    pub title: String,
    pub limits: Limits,
    pub file_io: Option<String>,
    pub checker: Checker,
    /// The program whose answers are right.
    pub reference: Option<Executable>,
    /// A problem that is written in Rust brings an oracle, variants and a reader.
    pub built_in: Option<&'a AnyProblem>,
    pub toolchain: Toolchain,
    pub given: Given,
    /// What the user should know of the inputs, such as files that were left out.
    pub notes: Vec<String>,
    problem_space: Option<Box<dyn Space + 'a>>,
    command_space: Option<Box<dyn Space + 'a>>,
    own_tests: Vec<Test>,
    guards: Vec<Guard>,
}

impl<'a> Task<'a> {
    pub fn open(lab: &'a Lab, request: &TaskRequest) -> Result<Self> {
        let built_in = request.problem.as_deref().map(|name| lab.problem(name)).transpose()?;
        let (toolchain, judge) = (&request.toolchain, built_in.and_then(|problem| problem.spec.judge_limits));
        let helper = |typed: &Option<String>, role| {
            typed.as_ref().map(|typed| toolchain.build_helper(typed, role)).transpose()
        };
        let commands = request.generators.iter().map(|typed| GeneratorCommand::new(typed, toolchain));
        let commands = Some(commands.collect::<Result<Vec<_>>>()?).filter(|commands| !commands.is_empty());
        let mut task = Self {
            name: built_in.map_or("race", |problem| problem.spec.name).to_owned(),
            title: built_in.map_or("Your programs, on your inputs", |problem| problem.spec.title).to_owned(),
            limits: Limits {
                wall: request
                    .time_limit
                    .or(judge.map(|judge| judge.time.duration()))
                    .unwrap_or(DEFAULT_TIME_LIMIT),
                memory: request
                    .memory_limit
                    .or(judge.map(|judge| judge.memory))
                    .or(Some(DEFAULT_MEMORY_LIMIT)),
                output: Some(OUTPUT_LIMIT),
                has_judges_stack: true,
            },
            file_io: request.file_io.clone(),
            checker: helper(&request.checker, "checker")?
                .map_or(Checker::Words(request.leniency), Checker::Testlib),
            reference: helper(&request.reference, "reference")?,
            built_in,
            toolchain: toolchain.clone(),
            given: Given::default(),
            notes: Vec::new(),
            problem_space: built_in.map(|problem| Box::new(BuiltIn::new(problem)) as _),
            command_space: commands.map(|commands| Box::new(Commands(commands)) as _),
            own_tests: Vec::new(),
            guards: Vec::new(),
        };
        let commands = request.generators.iter().chain(&request.reference).chain(&request.checker);
        commands.for_each(|typed| task.given.add_command(typed));
        request.inputs.iter().try_for_each(|path| task.add_inputs_at(path))?;
        Ok(task)
    }

    /// Where `stress` and `hunt` look: among the user's generators, or else the problem's.
    pub fn space(&self) -> Result<&dyn Space> {
        let space = self.command_space.as_deref().or(self.problem_space.as_deref());
        space.context("there is nothing to run on; give a problem, or --gen")
    }

    /// The user's own inputs, and the problem's if there are none or its generators are named.
    pub fn tests(&self, selection: &Selection) -> Result<Vec<Test>> {
        let has_own = !self.own_tests.is_empty() || self.command_space.is_some();
        let problems = self.problem_space.as_ref().filter(|_| !has_own || !selection.generators.is_empty());
        ensure!(
            has_own || problems.is_some(),
            "there is nothing to run on; give --problem, --input or --gen"
        );
        let mut tests = problems.map_or(Ok(Vec::new()), |space| space.tests(selection))?;
        tests.extend(self.own_tests.iter().cloned());
        for test in self.command_space.as_ref().map_or(Ok(Vec::new()), |space| space.tests(selection))? {
            tests.push(self.admit(test)?);
        }
        let mut names = UniqueNames::default();
        tests.iter_mut().for_each(|test| test.about.name = names.take(&test.about.name));
        Ok(tests)
    }

    /// Refuses an input from outside that the problem does not allow.
    pub fn admit(&self, test: Test) -> Result<Test> {
        let Some(problem) = self.built_in.filter(|_| test.largest_n.is_none()) else { return Ok(test) };
        let name = &test.about.name;
        let read =
            problem.test_of_text(name, files::open(test.input.path())?).with_context(|| name.clone())?;
        Ok(Test { input: read.input, largest_n: read.largest_n, ..test })
    }

    fn add_inputs_at(&mut self, path: &Path) -> Result<()> {
        let (inputs, left_out) =
            if path.is_dir() { scan(path)? } else { (vec![path.to_owned()], Vec::new()) };
        let shown: Vec<_> = left_out.iter().map(|path| path.display().to_string()).collect();
        if !shown.is_empty() {
            let files = counted(shown.len(), "file");
            self.notes.push(format!(
                "Left out {files}, as neither inputs nor their answers: {}.",
                listed_briefly(&shown)
            ));
        }
        for input in inputs {
            let test = Test::new(input.display().to_string(), "Your file", self.take_in(&input)?)?;
            let answer = self.answer_of(&input, &test)?;
            self.own_tests.push(self.admit(Test { answer, ..test })?);
        }
        Ok(())
    }

    fn answer_of(&mut self, input: &Path, test: &Test) -> Result<Option<Stored>> {
        let paths = answers_of(input);
        let answers = paths.iter().map(|path| self.take_in(path)).collect::<Result<Vec<_>>>()?;
        for (path, other) in paths.iter().zip(&answers).skip(1) {
            if self.checker.check(test.input.path(), other.path(), answers[0].path())? != Ruling::Right {
                let used = paths[0].display();
                self.notes
                    .push(format!("{} and {used} disagree; {used} is taken as the answer.", path.display()));
            }
        }
        Ok(answers.into_iter().next())
    }

    fn take_in(&mut self, path: &Path) -> Result<Stored> {
        let (copy, guard) = clean_copy(path)?;
        self.given.add(path);
        self.guards.extend(guard);
        Ok(copy)
    }
}
