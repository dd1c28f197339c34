//! The set of problems that a program offers.

use super::{AnyProblem, Problem, find_by_name, suite};
use crate::bench::Bench;
use anyhow::Result;
use constlab_measure::record::CollectVec;

/// The problems to verify, rank and report. Hand it to [`bench_main!`](crate::bench_main) or
/// `cli_main!`.
///
/// ```
/// # use constlab_lab as constlab;
/// let lab = constlab::Lab::built_in();
/// assert!(lab.solve("chess", "").unwrap_err().ends_with("choose from split, token"));
/// ```
#[derive(Default)]
pub struct Lab {
    #[doc(hidden)]
    pub problems: Vec<AnyProblem>,
}

impl Lab {
    /// A lab with no problems.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// assert!(constlab::Lab::new().solve("split", "").unwrap_err().starts_with("there is no problem"));
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a problem, as in the example of [`Problem`].
    #[must_use]
    pub fn with<P: Problem>(mut self) -> Self {
        self.problems.push(AnyProblem::of::<P>());
        self
    }

    /// Adds a bench whose answers have `PartialEq`. `bench_main!([one, other])` takes any.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = |name| constlab::Bench::new(name, 100).input("n", |_, n| n).variant("add", |x| x + x);
    /// let lab = constlab::Lab::new().with_bench(bench("double")).with_bench(bench("twice"));
    /// assert_eq!(lab.check(), Ok(()));
    /// ```
    #[must_use]
    pub fn with_bench<I, A: PartialEq + 'static, M>(self, bench: Bench<I, A, M>) -> Self {
        bench.compare_with_equality();
        self.with_probed(bench)
    }

    /// For `bench_main!`, which has looked for `PartialEq` itself.
    #[doc(hidden)]
    #[must_use]
    pub fn with_probed<I, A, M>(mut self, bench: Bench<I, A, M>) -> Self {
        self.problems.extend(bench.lab.problems);
        self
    }

    /// Checks every variant on small cases, in this process, and describes the first fault. It is
    /// for a test: a run checks this and more by itself.
    ///
    /// ```
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
    /// assert_eq!(sum!().check(), Ok(()));
    /// ```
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

    /// The default variant's answers to a judge-format text, a line each, or why it was refused.
    /// It is for a test of a problem's reader.
    ///
    /// ```
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
    /// assert_eq!(sum!().solve("sum", "2\n3\n1 2 3\n1\n7\n").unwrap(), "6\n7\n");
    /// ```
    pub fn solve(&self, problem: &str, text: &str) -> Result<String, String> {
        let answers = || -> Result<String> {
            let problem = self.problem(problem)?;
            let variant = problem.variant_or_default(None)?;
            let cases = problem.read(text.as_bytes(), Some(variant))?;
            Ok(cases.iter().map(|case| variant.answer(case) + "\n").collect())
        };
        answers().map_err(|error| format!("{error:#}"))
    }

    #[doc(hidden)]
    pub fn check_registry(&self) -> Result<()> {
        let mut names = std::collections::HashSet::new();
        self.problems.iter().try_for_each(|problem| {
            anyhow::ensure!(
                names.insert(problem.spec.name),
                "two problems are named {:?}",
                problem.spec.name
            );
            problem.check_registry()
        })
    }

    #[doc(hidden)]
    pub fn problem(&self, name: &str) -> Result<&AnyProblem> {
        find_by_name(&self.problems, |problem| problem.spec.name, "problem", name)
    }

    /// The problem of this name, or all of them.
    #[doc(hidden)]
    pub fn problems_or_all(&self, name: Option<&str>) -> Result<Vec<&AnyProblem>> {
        match name {
            Some(name) => Ok(vec![self.problem(name)?]),
            None => Ok(self.problems.iter().collect_vec()),
        }
    }
}

impl AsRef<Lab> for Lab {
    fn as_ref(&self) -> &Lab {
        self
    }
}
