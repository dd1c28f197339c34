//! The set of problems that a program offers.

use super::games::{Split, Token};
use super::{AnyProblem, Problem, find_by_name};
use anyhow::Result;

/// The problems to verify, rank and report. Hand it to [`bench_main!`](crate::bench_main) or
/// [`cli_main!`](crate::cli_main).
#[derive(Default)]
pub struct Lab {
    pub(crate) problems: Vec<AnyProblem>,
}

impl Lab {
    /// A lab with no problems.
    pub fn new() -> Self {
        Self::default()
    }

    /// The lab of the two games, `split` and `token`.
    pub fn built_in() -> Self {
        Self::new().with::<Split>().with::<Token>()
    }

    /// Adds a problem.
    #[must_use]
    pub fn with<P: Problem>(mut self) -> Self {
        self.problems.push(AnyProblem::of::<P>());
        self
    }

    pub(crate) fn problem(&self, name: &str) -> Result<&AnyProblem> {
        find_by_name(&self.problems, |problem| problem.spec.name, "problem", name)
    }

    /// The problem of this name, or all of them.
    pub(crate) fn problems_or_all(&self, name: Option<&str>) -> Result<Vec<&AnyProblem>> {
        match name {
            Some(name) => Ok(vec![self.problem(name)?]),
            None => Ok(self.problems.iter().collect()),
        }
    }
}
