//! The run record, `run.json`: everything that was measured, and nothing that can be derived.
//!
//! Released records must keep opening. Add fields with defaults; for any other change, raise
//! `FORMAT` and migrate in `stored`.

use super::units::{Bytes, Nanos, grouped};
use super::{Cell, Difference, Failure, Level, Matrix, SkipReason, Verdict, Whole};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub kind: Kind,
    pub quick: bool,
    pub started_unix_seconds: u64,
    pub took: Nanos,
    pub machine: Machine,
    /// The command line that repeats the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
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
    /// The profile and features that Cargo gave a bench, as the compiler's options.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bench_options: Option<String>,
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
    /// What its inputs' `items` are, such as "query".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// None for programs, and for variants that were replayed on one input and counted with cold caches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calling: Option<Calling>,
    /// Where the contenders are another harness's benchmarks. Each does a job of its own, so they have no order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub harness: Option<String>,
    /// Its variants have no answers to compare.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unchecked: bool,
    pub contenders: Vec<ContenderInfo>,
    pub questions: Vec<Question>,
    /// The variant that follows the published solution.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub published: Option<String>,
    /// The main board, then smaller ones.
    pub boards: Vec<Board>,
    /// One input a board, smallest first.
    pub sweep: Vec<Board>,
    /// Where the two sides of each question's contrasts spend different times.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(not(feature = "details"), serde(skip))]
    pub differences: Vec<Difference>,
    /// For a race on a package.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(not(feature = "details"), serde(skip))]
    pub matrix: Option<Matrix>,
}

/// What is in the time of a variant's call.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Calling {
    /// A `Problem`'s: every large block gets fresh pages, as in a judge's single run.
    AsOnAJudge,
    /// A `Bench`'s: the allocator is that of a running program, and the answer is dropped.
    InALoop,
    /// The same, but every variant changes its input in place, so nothing is dropped.
    InPlace,
    /// As `InALoop`, but one variant uses up its input, so each is charged for dropping a copy.
    OwningTheInput,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct JudgeLimits {
    pub time: Nanos,
    pub memory: Bytes,
}

/// What is known of a contender, apart from its figures.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ContenderInfo {
    pub name: String,
    /// A variant's idea, or how a program was built.
    pub idea: String,
    pub complexity: Option<String>,
    pub parent: Option<Parent>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<Level>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part_of: Option<Whole>,
    /// The outside crate that it comes from, with its version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from_crate: Option<String>,
    /// For a variant of another build.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterpart: Option<Counterpart>,
    /// It picks among the others, so it is left out of who leads at which size.
    pub is_auto: bool,
    /// How many placements of its code it was timed in.
    #[serde(default = "one")]
    pub layouts: usize,
    /// The same for all forms of one program, which share one vote.
    #[serde(skip)]
    pub source: Option<String>,
    pub failure: Option<Failure>,
}

/// The variant of the running build that another build's stands against.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterpart {
    pub variant: String,
    /// The other build is of an earlier revision, rather than of other settings.
    pub is_older: bool,
    /// The benchmark's own source is another there, and its input cannot be seen.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub source_differs: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parent {
    pub name: String,
    pub change: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub title: String,
    /// What the first and the second variant of each contrast stand for, in plain words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sides: Option<[String; 2]>,
    pub contrasts: Vec<Contrast>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub description: String,
    pub cases: Option<usize>,
    /// In all its cases, where times are also shown for one item.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub items: Option<std::num::NonZero<usize>>,
    pub seed: Option<u64>,
    /// Of its text, so that two runs are compared only on the same input. A bench's is of its recipe.
    pub digest: String,
    /// Of a bench's input itself, if the lab could look into it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skip {
    pub contender: String,
    pub reason: SkipReason,
}

fn one() -> usize {
    1
}

impl Record {
    /// Before format 3, a run left out its slow calls, and long runs took no turns.
    pub fn is_measured_the_older_way(&self) -> bool {
        self.format < 3
    }

    /// Whether the checker failed on every contender that got as far as an output.
    pub fn has_judged_nothing(&self) -> bool {
        let failures =
            || self.problems.iter().flat_map(|run| &run.contenders).map(|one| one.failure.as_ref());
        let is = |verdict| {
            move |failure: Option<&Failure>| failure.is_some_and(|failure| failure.verdict == verdict)
        };
        failures().any(is(Verdict::CheckerFailed))
            && !failures().any(|one| one.is_none() || is(Verdict::WrongAnswer)(one))
    }

    /// A failure that a package expects is none, and nor is an earlier revision's.
    pub fn has_failure(&self) -> bool {
        let counts = |one: &ContenderInfo| {
            one.failure.is_some() && !one.counterpart.as_ref().is_some_and(|other| other.is_older)
        };
        self.problems
            .iter()
            .any(|run| run.matrix.as_ref().map_or(run.contenders.iter().any(counts), Matrix::has_surprise))
    }
}

impl Machine {
    pub const UNKNOWN_CPU: &str = "unknown";
}

impl ProblemRun {
    /// Records with no `calling` know a bench by this title.
    pub const BENCH_TITLE: &str = "Each answer is checked against the first variant's";

    /// The `item` that makes a time a throughput.
    pub const BYTE: &str = "byte";

    pub fn is_bench(&self) -> bool {
        self.calling.map_or(self.title == Self::BENCH_TITLE, |calling| calling != Calling::AsOnAJudge)
    }

    pub fn has_one_layout(&self, contender: &str) -> bool {
        self.contender(contender).is_some_and(|info| info.layouts <= 1)
    }

    pub fn contender(&self, name: &str) -> Option<&ContenderInfo> {
        self.contenders.iter().find(|contender| contender.name == name)
    }

    pub fn sound(&self) -> impl Iterator<Item = &ContenderInfo> {
        self.contenders.iter().filter(|contender| contender.failure.is_none())
    }

    pub fn failed(&self) -> impl Iterator<Item = (&str, &Failure)> {
        self.contenders.iter().filter_map(|contender| Some((&*contender.name, contender.failure.as_ref()?)))
    }
}

impl Board {
    pub fn cells_of<'a>(&'a self, contender: &str) -> impl Iterator<Item = &'a Cell> {
        self.cells.iter().filter(move |cell| cell.contender == contender)
    }

    pub fn has(&self, contender: &str) -> bool {
        self.cells_of(contender).next().is_some()
    }

    /// A time on this input, for one of its items.
    pub fn per_item(&self, input: &str, time: Nanos) -> Option<Nanos> {
        let items = self.inputs.iter().find(|one| one.name == input)?.items?;
        Some(Nanos(time.0 / items.get() as f64))
    }

    /// Completes "the worst case …".
    pub fn place(&self) -> String {
        self.n.map_or("on these inputs".to_owned(), |n| format!("at n = {}", grouped(n as u64)))
    }
}
