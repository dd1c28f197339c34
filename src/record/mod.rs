//! The run record, `run.json`: everything that was measured, and nothing that can be derived.
//!
//! Released records must keep opening. Add fields with defaults; for any other change, raise
//! `FORMAT` and migrate in `store`.

mod store;

pub use store::FORMAT;

use crate::units::{Bytes, Nanos, grouped};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub kind: Kind,
    pub quick: bool,
    pub started_unix_seconds: u64,
    pub took: Nanos,
    pub machine: Machine,
    /// What was left out of this run, and why.
    pub notes: Vec<String>,
    pub problems: Vec<ProblemRun>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Calls of a function. Memory is peak heap.
    Variants,
    /// Whole processes. Memory is peak resident size.
    Programs,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub cores: usize,
    pub system: String,
    pub vector_path: String,
    pub compiler: String,
    pub flags: String,
    pub lab_version: String,
    pub commit: Option<String>,
    /// What counted instructions, if anything did.
    pub counter: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ProblemRun {
    pub name: String,
    pub title: String,
    pub judge: Option<JudgeLimits>,
    /// How many inputs of the first board make the judge's largest file, if that is known.
    pub inputs_per_judge_file: Option<f64>,
    pub contenders: Vec<Contender>,
    pub questions: Vec<Question>,
    /// The main board, then smaller ones.
    pub boards: Vec<Board>,
    /// One input a board, smallest first.
    pub sweep: Vec<Board>,
    /// One contender against itself.
    pub noise_floor: Option<Duel>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct JudgeLimits {
    pub time: Nanos,
    pub memory: Bytes,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Contender {
    pub name: String,
    /// A variant's idea, or how a program was built.
    pub idea: String,
    pub complexity: Option<String>,
    pub parent: Option<Parent>,
    /// It picks among the others, so it is left out of who leads at which size.
    pub is_auto: bool,
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parent {
    pub name: String,
    pub change: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{verdict}: {detail}")]
pub struct Failure {
    pub verdict: Verdict,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    RuntimeError,
    CompileError,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Question {
    pub title: String,
    pub contrasts: Vec<Contrast>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contrast {
    pub setting: String,
    pub first: String,
    pub second: String,
}

/// A set of inputs on which contenders are compared. A contender has a cell for every input, or
/// for none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Board {
    /// The size that its inputs were generated at, if they all were.
    pub n: Option<usize>,
    pub inputs: Vec<Input>,
    pub cells: Vec<Cell>,
    pub skips: Vec<Skip>,
    pub duels: Vec<Duel>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub description: String,
    pub cases: Option<usize>,
    pub seed: Option<u64>,
    /// Of its text, so that two runs are compared only on the same input.
    pub digest: String,
}

/// One contender on one input.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cell {
    pub contender: String,
    pub input: String,
    pub times: Vec<Nanos>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cpu_times: Vec<Nanos>,
    /// Times of a fixed workload, taken beside `times`. They show how fast the machine was.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub yardstick: Vec<Nanos>,
    pub peak: Option<Bytes>,
    pub vector_path: Option<String>,
    pub counts: Option<Counts>,
}

/// Callgrind's figures. The misses are simulated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub instructions: u64,
    pub first_level_misses: u64,
    pub last_level_misses: u64,
    pub branch_misses: u64,
    pub vector_path: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skip {
    pub contender: String,
    pub reason: SkipReason,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    MaxN(usize),
    SlowerThan(Nanos),
}

/// Two contenders timed in alternation. Every bout has one pair of times from each round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Duel {
    pub purpose: Purpose,
    pub first: String,
    pub second: String,
    pub bouts: Vec<Bout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    /// Which has the better worst case. It is fought on the inputs that may be either's worst.
    Order,
    /// What a change bought. It is fought on every input.
    Effect,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bout {
    pub input: String,
    pub first: Vec<Nanos>,
    pub second: Vec<Nanos>,
}

impl Record {
    pub fn has_failure(&self) -> bool {
        self.problems.iter().any(|run| run.failed().next().is_some())
    }
}

impl ProblemRun {
    pub fn contender(&self, name: &str) -> Option<&Contender> {
        self.contenders.iter().find(|contender| contender.name == name)
    }

    pub fn sound(&self) -> impl Iterator<Item = &Contender> {
        self.contenders.iter().filter(|contender| contender.failure.is_none())
    }

    pub fn is_sound(&self, name: &str) -> bool {
        self.sound().any(|contender| contender.name == name)
    }

    pub fn failed(&self) -> impl Iterator<Item = (&str, &Failure)> {
        self.contenders.iter().filter_map(|contender| Some((&*contender.name, contender.failure.as_ref()?)))
    }

    /// Keeps a contender's first failure, and drops all its figures.
    pub fn fail(&mut self, name: &str, failure: Failure) {
        for contender in self.contenders.iter_mut().filter(|contender| contender.name == name) {
            contender.failure.get_or_insert(failure.clone());
        }
        for board in self.boards.iter_mut().chain(&mut self.sweep) {
            board.cells.retain(|cell| cell.contender != name);
            board.skips.retain(|skip| skip.contender != name);
            board.duels.retain(|duel| duel.first != name && duel.second != name);
        }
    }
}

impl Board {
    pub fn cells_of<'a>(&'a self, contender: &str) -> impl Iterator<Item = &'a Cell> {
        self.cells.iter().filter(move |cell| cell.contender == contender)
    }

    pub fn cell(&self, contender: &str, input: &str) -> Option<&Cell> {
        self.cells_of(contender).find(|cell| cell.input == input)
    }

    pub fn cell_mut(&mut self, contender: &str, input: &str) -> Option<&mut Cell> {
        self.cells.iter_mut().find(|cell| cell.contender == contender && cell.input == input)
    }

    pub fn has(&self, contender: &str) -> bool {
        self.cells_of(contender).next().is_some()
    }

    /// One call on each input.
    pub fn total_time(&self, contender: &str) -> Nanos {
        Nanos(self.cells_of(contender).map(|cell| cell.time().0).sum())
    }

    /// Completes "the worst case …".
    pub fn place(&self) -> String {
        self.n.map_or("on these inputs".to_owned(), |n| format!("at n = {}", grouped(n as u64)))
    }
}

impl Cell {
    pub fn time(&self) -> Nanos {
        Nanos::median(&self.times).expect("a cell is made with a time, and checked for one when loaded")
    }
}

impl Failure {
    pub fn new(verdict: Verdict, detail: impl Into<String>) -> Self {
        Self { verdict, detail: detail.into() }
    }

    /// Adds where it happened.
    pub fn on(self, place: impl fmt::Display) -> Self {
        Self { detail: format!("on {place}: {}", self.detail), ..self }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::WrongAnswer => "wrong answer",
            Self::TimeLimit => "time limit",
            Self::MemoryLimit => "memory limit",
            Self::RuntimeError => "runtime error",
            Self::CompileError => "compile error",
        })
    }
}

impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MaxN(max_n) => write!(f, "it takes n up to {}", grouped(*max_n as u64)),
            Self::SlowerThan(limit) => write!(f, "one call takes over {limit}"),
        }
    }
}

/// Half of a SHA-256, in hex.
pub fn digest(text: impl AsRef<[u8]>) -> String {
    use sha2::Digest;
    sha2::Sha256::digest(text)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
