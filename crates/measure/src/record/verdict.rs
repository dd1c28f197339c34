//! Why a contender has no time.

use super::units::{Nanos, grouped};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub verdict: Verdict,
    pub detail: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.verdict, self.detail)
    }
}

impl std::error::Error for Failure {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    RuntimeError,
    CompileError,
    /// The output could not be judged. It is neither cleared nor blamed.
    CheckerFailed,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    MaxN(usize),
    SlowerThan(Nanos),
}

impl Failure {
    pub fn new(verdict: Verdict, detail: impl Into<String>) -> Self {
        Self { verdict, detail: detail.into() }
    }

    /// Adds where it happened.
    pub fn on(self, place: impl fmt::Display) -> Self {
        Self { detail: format!("on {place}: {}", self.detail), ..self }
    }

    /// Adds the end of standard error, if there is any.
    pub fn with_last_words(self, said: &str) -> Self {
        if said.is_empty() { self } else { self.and(format_args!("it said: {said}")) }
    }

    /// Adds a remark at the end.
    pub fn and(self, remark: impl fmt::Display) -> Self {
        Self { detail: format!("{}; {remark}", self.detail), ..self }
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
            Self::CheckerFailed => "not judged",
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
