//! What a hunt measures: a variant or an outside program, checked on every input.

use super::Meter;
use crate::console::tell;
use crate::files::write_atomically;
use crate::measure::callgrind::{Counter, count_process};
use crate::problem::{AnyProblem, AnyVariant, Case};
use crate::process::Limits;
use crate::program::{Checker, Program, TestFile, TestFolder};
use crate::record::Failure;
use crate::units::{Bytes, Nanos, events, times};
use crate::variants::common::cpu::VectorPath;
use crate::verify;
use crate::worker::{self, CountedCalls, Probe, Source};
use anyhow::Result;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Objective {
    Time,
    Instructions,
    Memory,
}

impl Objective {
    pub fn show(self, cost: f64) -> String {
        match self {
            Self::Time => Nanos(cost).to_string(),
            Self::Instructions => format!("{} instructions", events(cost as u64)),
            Self::Memory => Bytes(cost as u64).to_string(),
        }
    }
}

pub enum Subject<'a> {
    Variant(&'a AnyVariant),
    Program(Program),
}

/// The subject failed on this input. It ends the search as an error.
#[derive(Debug, thiserror::Error)]
#[error("{failure}")]
pub struct Finding {
    pub failure: Failure,
    pub input: String,
}

pub struct Target<'a> {
    problem: &'a AnyProblem,
    subject: Subject<'a>,
    objective: Objective,
    limits: Limits,
    /// Holds the best input so far.
    out: &'a Path,
    scratch: TestFolder,
    /// The same few cases are measured again and again, and need their files made only once.
    recent: Vec<(Case, Rc<TestFile>)>,
    runs: usize,
    gain: f64,
    started: Instant,
    last_told: Instant,
}

impl<'a> Target<'a> {
    pub fn new(
        problem: &'a AnyProblem,
        subject: Subject<'a>,
        objective: Objective,
        limits: Limits,
        out: &'a Path,
    ) -> Result<Self> {
        let (scratch, now) = (TestFolder::new()?, Instant::now());
        Ok(Self {
            problem,
            subject,
            objective,
            limits,
            out,
            scratch,
            recent: Vec::new(),
            runs: 0,
            gain: 1.0,
            started: now,
            last_told: now,
        })
    }

    /// The case's file, and whether it is new.
    fn file(&mut self, case: &Case) -> Result<(Rc<TestFile>, bool)> {
        let known =
            self.recent.iter().position(|(known, _)| known.is(case)).map(|index| self.recent.remove(index).1);
        let is_new = known.is_none();
        let file = match (known, &self.subject) {
            (Some(file), _) => file,
            (None, Subject::Program(_)) => {
                Rc::new(self.scratch.of_cases(self.problem, std::slice::from_ref(case))?)
            }
            (None, Subject::Variant(_)) => Rc::new(TestFile {
                input: self.scratch.file(self.problem.file_text(std::slice::from_ref(case)))?,
                answer: None,
            }),
        };
        self.recent.insert(0, (case.clone(), Rc::clone(&file)));
        self.recent.truncate(16);
        Ok((file, is_new))
    }

    fn variant_cost(
        &self,
        variant: &AnyVariant,
        case: &Case,
        file: &TestFile,
        check: bool,
    ) -> Result<Result<f64, Failure>> {
        let (name, source) = (variant.name().to_owned(), Source::File(file.input.to_path_buf()));
        let probed = match worker::ask(
            self.problem,
            &Probe { variant: name.clone(), source: source.clone() },
            self.limits.wall,
        )? {
            Ok(probed) => probed,
            Err(failure) => return Ok(Err(failure)),
        };
        if check
            && let Some((witness, answer)) = self.second_opinion(variant, case)
            && let Some(failure) = verify::difference(&probed.answers, &[answer], witness)
        {
            return Ok(Err(failure));
        }
        Ok(Ok(match self.objective {
            Objective::Time => probed.time.0,
            Objective::Memory => probed.peak.0.max(1) as f64,
            Objective::Instructions => {
                let job = CountedCalls { variant: name, sources: vec![source] };
                Counter::Valgrind.count_calls(self.problem.spec.name, &job, VectorPath::current())?[0]
                    .instructions as f64
            }
        }))
    }

    /// From the oracle, or else from the last variant that is neither this one nor its parent,
    /// which `auto` merely calls.
    fn second_opinion(&self, variant: &AnyVariant, case: &Case) -> Option<(&'static str, String)> {
        let size = (self.problem.size)(case);
        if size <= self.problem.spec.oracle_max_n {
            return Some(("the oracle", (self.problem.oracle)(case)));
        }
        let able = || {
            self.problem
                .variants
                .iter()
                .rev()
                .filter(|other| other.name() != variant.name() && size <= other.about.max_n)
        };
        let parent = variant.about.parent.map(|(parent, _)| parent);
        let witness = able().find(|other| Some(other.name()) != parent).or_else(|| able().next())?;
        Some((witness.name(), witness.answer(case)))
    }

    fn program_cost(&self, program: &Program, file: &TestFile) -> Result<Result<f64, Failure>> {
        let usage = match program.judge(file, &Checker::EXACT, self.limits)? {
            Ok(finished) => finished.usage,
            Err(failure) => return Ok(Err(failure)),
        };
        Ok(Ok(match self.objective {
            Objective::Time => usage.wall.0,
            Objective::Memory => usage.peak.0 as f64,
            Objective::Instructions => {
                count_process(&program.words, &file.input, usage.wall.duration())?.instructions as f64
            }
        }))
    }
}

impl Meter for Target<'_> {
    /// A process's resident size varies a little from run to run; a variant's heap does not.
    fn is_exact(&self) -> bool {
        self.objective == Objective::Instructions
            || self.objective == Objective::Memory && matches!(self.subject, Subject::Variant(_))
    }

    fn cost(&mut self, case: &Case) -> Result<f64> {
        let (file, is_new) = self.file(case)?;
        let cost = match &self.subject {
            Subject::Variant(variant) => self.variant_cost(variant, case, &file, is_new)?,
            Subject::Program(program) => self.program_cost(program, &file)?,
        };
        self.runs += 1;
        if self.last_told.elapsed() > PROGRESS_INTERVAL {
            self.last_told = Instant::now();
            tell(format_args!(
                "{:4} s: {} runs; the best so far seems {} the best generator",
                self.started.elapsed().as_secs(),
                self.runs,
                times(self.gain)
            ));
        }
        Ok(cost.map_err(|failure| Finding {
            failure,
            input: self.problem.file_text(std::slice::from_ref(case)),
        })?)
    }

    fn crowned(&mut self, case: &Case, gain: f64) -> Result<()> {
        self.gain = gain;
        write_atomically(self.out, self.problem.file_text(std::slice::from_ref(case)))
    }
}
