//! Holds the runs of a race on a package against what the package expects.

use super::distinct::ListedTest;
use super::package::expectation::{Expectation, Side};
use super::package::time_limit::{Margins, Suggestion};
use constlab_measure::record::{LimitAdvice, Matrix, MatrixRow, NamedRun, ProblemRun, TestRun, Verdict};
use std::cmp::Ordering;
use std::time::Duration;

/// What a package expects of one race.
pub struct Expected {
    pub tests: Vec<ListedTest>,
    /// In the order of the contenders.
    pub expectations: Vec<Expectation>,
    pub margins: Margins,
    /// How long a slow program may run on.
    pub cut_off: Duration,
}

impl Expected {
    /// `runs` has each contender's run on each distinct test, as far as the race came.
    pub fn into_matrix(self, runs: Vec<Vec<TestRun>>, run: &ProblemRun) -> Matrix {
        let row = |index: usize| {
            let info = &run.contenders[index];
            let expectation = &self.expectations[index];
            let failure = info.failure.as_ref().map(|failure| failure.verdict);
            let runs: Vec<_> =
                self.tests.iter().map_while(|test| runs[index].get(test.run_as).copied()).collect();
            MatrixRow {
                contender: info.name.clone(),
                expected: expectation.label(),
                surprise: self.surprise(expectation, &runs, failure),
                runs,
            }
        };
        let rows: Vec<_> = (0..run.contenders.len()).map(row).collect();
        let tests = self.tests.iter().map(|test| test.name.clone()).collect();
        Matrix { advice: self.advice(&rows), rows, tests, cut_off: self.cut_off.into() }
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
            self.tests.iter().zip(runs).map(|(test, run)| (&*test.name, run.verdict)).collect();
        if failure.is_some() && runs.iter().all(|run| run.verdict.is_none()) {
            outcomes.push(("a later run of a test that it had passed", failure));
        }
        // A failure that is required may be on a test that was not reached.
        if runs.len() < self.tests.len() {
            expectation.on_other_tests().breach(&outcomes)
        } else {
            expectation.breach(&outcomes)
        }
    }

    /// The slowest run of each solution that the limit must lie on this side of.
    fn slowest_runs(&self, rows: &[MatrixRow], side: Side) -> Vec<NamedRun> {
        let mut slowest_runs = Vec::new();
        for (row, expectation) in rows.iter().zip(&self.expectations) {
            let runs =
                self.tests.iter().zip(&row.runs).filter(|(test, _)| expectation.puts_limit(side, &test.name));
            let runs = runs.map(|(test, &run)| NamedRun {
                contender: row.contender.clone(),
                test: test.name.clone(),
                run,
            });
            let Some(slowest) = runs.clone().max_by(by_time) else { continue };
            // What the limit on memory or output stopped early might have taken any time.
            let is_unknown = slowest.run.verdict != Some(Verdict::TimeLimit)
                && runs.clone().any(|named| named.run.took.was_stopped);
            if side == Side::Above || !is_unknown {
                slowest_runs.push(slowest);
            }
        }
        slowest_runs
    }

    fn advice(&self, rows: &[MatrixRow]) -> Option<LimitAdvice> {
        let is_whole = rows.iter().all(|row| [0, self.tests.len()].contains(&row.runs.len()));
        let passing =
            self.slowest_runs(rows, Side::Above).into_iter().max_by(by_time).filter(|_| is_whole)?;
        let failing = self.slowest_runs(rows, Side::Below).into_iter().min_by(by_time);
        let time = |named: &NamedRun| named.run.took.time.duration();
        let suggestion = if passing.run.took.was_stopped {
            Suggestion::NoneSeparates
        } else {
            self.margins.suggest(time(&passing), failing.as_ref().map(time))
        };
        Some(LimitAdvice {
            limit: suggestion.limit().map(Into::into),
            is_tight: matches!(suggestion, Suggestion::Tight(_)),
            slowest_passing: passing,
            fastest_failing: failing,
        })
    }
}

fn by_time(one: &NamedRun, other: &NamedRun) -> Ordering {
    one.run.took.time.0.total_cmp(&other.run.took.time.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::package::expectation::{Rule, SLOW};
    use constlab_measure::record::{ContenderInfo, Took};

    /// A solution that must pass, and one that must be too slow, on two tests.
    fn matrix(passing: &[TestRun], slow: &[TestRun]) -> Matrix {
        let expected = Expected {
            tests: Vec::from_iter((0..2).map(|run_as| ListedTest { name: (run_as + 1).to_string(), run_as })),
            expectations: vec![Expectation::to_pass(), Rule::new(SLOW, &[]).into()],
            margins: Margins::default(),
            cut_off: Duration::from_secs(2),
        };
        let run = ProblemRun { contenders: vec![ContenderInfo::default(); 2], ..ProblemRun::default() };
        expected.into_matrix(vec![passing.to_vec(), slow.to_vec()], &run)
    }

    fn run(verdict: Option<Verdict>, seconds: f64, was_stopped: bool) -> TestRun {
        TestRun { verdict, took: Took { time: Duration::from_secs_f64(seconds).into(), was_stopped } }
    }

    #[test]
    fn a_row_that_was_cut_short_is_unexpected_only_for_what_has_happened() {
        let ok = run(None, 0.1, false);
        let wrong = run(Some(Verdict::WrongAnswer), 0.1, false);
        for (first, expected) in [(ok, None), (wrong, Some(false))] {
            let matrix = matrix(&[first], &[first]);
            assert!(matrix.rows.iter().all(|row| matrix.is_as_expected(row) == expected));
        }
    }

    #[test]
    fn a_run_that_another_limit_stopped_does_not_bound_the_time_limit() {
        let passing = [run(None, 0.1, false); 2];
        for verdict in [Verdict::WrongAnswer, Verdict::MemoryLimit] {
            let stopped = run(Some(verdict), 0.01, true);
            let advice = matrix(&passing, &[stopped, passing[0]]).advice.unwrap();
            assert!(advice.fastest_failing.is_none() && advice.limit.unwrap().duration().as_secs() == 1);
            let advice = matrix(&passing, &[stopped, run(SLOW[0], 1.2, false)]).advice.unwrap();
            assert_eq!(advice.fastest_failing.unwrap().test, "2");
        }
    }

    #[test]
    fn only_a_run_that_ended_shows_that_no_limit_separates() {
        for was_stopped in [true, false] {
            let matrix = matrix(&[run(SLOW[0], 1.4, false); 2], &[run(SLOW[0], 2.0, was_stopped); 2]);
            let advice = matrix.advice.unwrap();
            assert!(advice.limit.is_none());
            assert_eq!(advice.is_open_above(), was_stopped);
        }
    }
}
