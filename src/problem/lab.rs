//! The set of problems that a program offers.

use super::games::{Split, Token};
use super::{AnyProblem, Bench, Problem, find_by_name, suite};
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

    /// Adds a bench.
    #[must_use]
    pub fn with_bench<I, A>(mut self, bench: Bench<I, A>) -> Self {
        self.problems.extend(bench.lab.problems);
        self
    }

    /// Checks every variant on small cases, in this process, and describes the first fault. It is
    /// for a test: a run checks this and more by itself.
    pub fn check(&self) -> Result<(), String> {
        self.check_registry().map_err(|error| format!("{error:#}"))?;
        for problem in &self.problems {
            for variant in &problem.variants {
                suite::run(problem, variant)
                    .map_err(|failure| format!("{}/{}: {failure}", problem.spec.name, variant.name()))?;
            }
        }
        Ok(())
    }

    pub(crate) fn check_registry(&self) -> Result<()> {
        let mut names = std::collections::HashSet::new();
        self.problems.iter().try_for_each(|problem| {
            anyhow::ensure!(names.insert(problem.spec.name), "two problems are named {:?}", problem.spec.name);
            problem.check_registry()
        })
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

impl AsRef<Lab> for Lab {
    fn as_ref(&self) -> &Lab {
        self
    }
}
