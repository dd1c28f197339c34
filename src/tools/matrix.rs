//! Holds the runs of a race on a package against what the package expects.

use crate::analysis::Fit;
use crate::contender::{Overrunning, ProgramContender};
use crate::model::{LimitAdvice, Matrix, MatrixRow, NamedRun, ProblemRun, TestRun, Verdict};
use crate::problem::Test;
use crate::problem::package::expectation::{Expectation, Side};
use crate::problem::package::time_limit::{Margins, Suggestion};
use std::time::Duration;

pub struct Trial {
    tests: Vec<String>,
    /// In the order of the contenders.
    expectations: Vec<Expectation>,
    margins: Margins,
    cut_off: Duration,
}

impl Trial {
    pub fn new(tests: &[Test], margins: Margins, limit: Duration) -> Self {
        let tests = tests.iter().map(|test| test.about.name.clone()).collect();
        Self { tests, expectations: Vec::new(), margins, cut_off: limit.mul_f64(margins.overrun()) }
    }

    pub fn enter(&mut self, program: ProgramContender, expectation: Expectation) -> Overrunning {
        self.expectations.push(expectation);
        Overrunning::new(program, self.cut_off)
    }

    pub fn into_matrix(self, mut runs: Vec<Vec<TestRun>>, run: &ProblemRun) -> Matrix {
        // A program that is ranked shows the times that it is ranked by.
        let fit = run.boards.first().map(Fit::of);
        for (entrant, runs) in run.contenders.iter().zip(&mut runs) {
            for (test, run) in self.tests.iter().zip(runs) {
                run.took.time = fit
                    .as_ref()
                    .and_then(|fit| fit.get(&entrant.name, test))
                    .map_or(run.took.time, |fitted| fitted.time);
            }
        }
        let row = |index: usize| {
            let (entrant, expectation) = (&run.contenders[index], &self.expectations[index]);
            let failure = entrant.failure.as_ref().map(|failure| failure.verdict);
            let (contender, runs) = (entrant.name.clone(), runs[index].clone());
            MatrixRow {
                contender,
                expected: expectation.label(),
                surprise: self.surprise(expectation, &runs, failure),
                runs,
            }
        };
        let rows: Vec<_> = (0..run.contenders.len()).map(row).collect();
        Matrix { advice: self.advice(&rows), rows, tests: self.tests, cut_off: self.cut_off.into() }
    }

    fn surprise(
        &self,
        expectation: &Expectation,
        runs: &[TestRun],
        failure: Option<Verdict>,
    ) -> Option<String> {
        if failure == Some(Verdict::CompileError) {
            return Some("it does not compile".to_owned());
        }
        let mut outcomes: Vec<_> =
            self.tests.iter().zip(runs).map(|(test, run)| (&**test, run.verdict)).collect();
        if failure.is_some() && runs.iter().all(|run| run.verdict.is_none()) {
            outcomes.push(("a later run of a test that it had passed", failure));
        }
        let unfinished = (runs.len() < self.tests.len()).then(|| "it was not run on every test".to_owned());
        unfinished.or_else(|| expectation.breach(&outcomes))
    }

    fn advice(&self, rows: &[MatrixRow]) -> Option<LimitAdvice> {
        let by_time =
            |one: &NamedRun, other: &NamedRun| one.run.took.time.0.total_cmp(&other.run.took.time.0);
        let slowest_runs = |side| {
            rows.iter().zip(&self.expectations).filter_map(move |(row, expectation)| {
                let runs =
                    self.tests.iter().zip(&row.runs).filter(|(test, _)| expectation.puts_limit(side, test));
                let (test, &run) =
                    runs.max_by(|(_, one), (_, other)| one.took.time.0.total_cmp(&other.took.time.0))?;
                Some(NamedRun { contender: row.contender.clone(), test: test.clone(), run })
            })
        };
        let is_whole = rows.iter().all(|row| [0, self.tests.len()].contains(&row.runs.len()));
        let passing = slowest_runs(Side::Above).max_by(by_time).filter(|_| is_whole)?;
        let failing = slowest_runs(Side::Below).min_by(by_time);
        let suggestion = match passing.run.took.was_stopped {
            true => Suggestion::NoneSeparates,
            false => self.margins.suggest(
                passing.run.took.time.duration(),
                failing.as_ref().map(|own| own.run.took.time.duration()),
            ),
        };
        Some(LimitAdvice {
            limit: suggestion.limit().map(Into::into),
            is_tight: matches!(suggestion, Suggestion::Tight(_)),
            slowest_passing: passing,
            fastest_failing: failing,
        })
    }
}
