//! Where a contender's time went. Every share is of its whole time, from 0 to 1.

use constlab_measure::record::Failure;
use constlab_measure::record::units::Nanos;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Profile {
    pub name: String,
    pub input: String,
    /// Of one run.
    pub time: Nanos,
    pub runs: u64,
    pub samples: u64,
    /// The user's lines, hottest first.
    pub lines: Vec<Line>,
    /// The share that is under no line of the user's, such as starting and ending the process.
    pub outside: f64,
    /// Hottest first.
    pub functions: Vec<Function>,
    /// The kernel's work by name, largest first. It is also part of the lines that caused it.
    pub kernel: Vec<Part>,
    pub stacks: Vec<Stack>,
    pub sources: Vec<Source>,
    /// The machine code that takes the time, hottest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loops: Vec<Loop>,
    /// What `tune` would try first.
    pub edits: Vec<String>,
    /// Edits that it cannot show to be safe, each with its doubt.
    pub suggestions: Vec<String>,
    /// A contender that fails on the input is profiled all the same.
    pub failure: Option<Failure>,
    /// What this profile cannot show, and why.
    pub missing: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Line {
    pub file: String,
    pub line: u32,
    pub text: String,
    pub function: String,
    /// With all that the line calls in libraries and the kernel.
    pub share: f64,
    /// With the user's own functions that it calls, too.
    pub total_share: f64,
    /// The library function that takes most of the line's share, if one does.
    pub mostly_in: Option<String>,
    pub instructions: Option<u64>,
    pub first_level_misses: Option<u64>,
    pub last_level_misses: Option<u64>,
    pub branch_misses: Option<u64>,
    pub causes: Vec<Finding>,
}

/// An innermost loop, or a short function that has none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loop {
    pub function: String,
    pub is_loop: bool,
    pub instructions: Vec<Instruction>,
}

/// One instruction of a `Loop`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Instruction {
    /// In its file.
    pub address: u64,
    /// In Intel's syntax.
    pub text: String,
    pub share: f64,
    /// None unless it works on a whole vector.
    pub vector_bits: Option<u32>,
    /// The file, number and text of the user's line.
    pub line: Option<(String, u32, String)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    /// The share of its own lines.
    pub share: f64,
    /// The share in which it was running or waiting for a call to return.
    pub total_share: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub share: f64,
}

/// A chain of calls, outermost first, with recursion folded away.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stack {
    pub calls: Vec<Call>,
    pub share: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    Own(String),
    Line(String, u32),
    Library(String),
    Kernel(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub file: String,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub cause: Cause,
    /// What was measured that points to it.
    pub evidence: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Flushing,
    StreamSynchronisation,
    TreeContainer,
    HashContainer,
    /// The shifts and masks of a `vector<bool>`.
    PackedBits,
    Allocation,
    Copying,
    Division,
    SystemCalls,
    PageFaults,
    CacheMisses,
    BranchMisses,
    NotVectorised,
}

/// Callgrind's instructions, first-level misses, last-level misses and branch misses.
/// They are fractions while a call's cost is shared among its callers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Events(pub [f64; 4]);

impl Loop {
    /// Without what it calls.
    pub fn share(&self) -> f64 {
        self.instructions.iter().map(|one| one.share).sum()
    }

    /// The widest vector that it loads or stores. Scalar code uses vector registers too.
    pub fn vector_bits(&self) -> Option<u32> {
        self.instructions.iter().filter(|one| one.text.contains('[')).filter_map(|one| one.vector_bits).max()
    }
}

impl Events {
    pub fn instructions(self) -> f64 {
        self.0[0]
    }

    pub fn first_level_misses(self) -> f64 {
        self.0[1]
    }

    pub fn last_level_misses(self) -> f64 {
        self.0[2]
    }

    pub fn branch_misses(self) -> f64 {
        self.0[3]
    }

    pub fn combine(self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        Self(std::array::from_fn(|kind| combine(self.0[kind], other.0[kind])))
    }
}

impl std::ops::AddAssign for Events {
    fn add_assign(&mut self, other: Self) {
        *self = self.combine(other, |ours, theirs| ours + theirs);
    }
}
