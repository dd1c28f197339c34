//! Holds the runs of a race on a package against what the package expects.

use super::package::expectation::{Expectation, Side};
use super::package::time_limit::{Margins, Suggestion};
use constlab_measure::record::{LimitAdvice, Matrix, MatrixRow, NamedRun, ProblemRun, TestRun, Verdict};
use std::time::Duration;

/// What a package expects of one race.
pub struct Expected {
    /// Their names.
    pub tests: Vec<String>,
    /// In the order of the contenders.
    pub expectations: Vec<Expectation>,
    pub margins: Margins,
    /// How long a slow program may run on.
    pub cut_off: Duration,
}

impl Expected {
    /// `runs` has each contender's run on each test, as far as the race came.
    pub fn into_matrix(self, runs: Vec<Vec<TestRun>>, run: &ProblemRun) -> Matrix {
        let row = |index: usize| {
            let (info, expectation) = (&run.contenders[index], &self.expectations[index]);
            let failure = info.failure.as_ref().map(|failure| failure.verdict);
            let (contender, runs) = (info.name.clone(), runs[index].clone());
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
        // A failure that is required may be on a test that was not reached.
        match runs.len() < self.tests.len() {
            true => expectation.on_other_tests().breach(&outcomes),
            false => expectation.breach(&outcomes),
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::package::expectation::{Rule, SLOW};
    use constlab_measure::record::{ContenderInfo, Took};

    /// A solution that must pass, and one that must be too slow, on two tests.
    fn matrix(passing: &[TestRun], slow: &[TestRun]) -> Matrix {
        let expected = Expected {
            tests: vec!["1".to_owned(), "2".to_owned()],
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
        let (ok, wrong) = (run(None, 0.1, false), run(Some(Verdict::WrongAnswer), 0.1, false));
        for (first, expected) in [(ok, None), (wrong, Some(false))] {
            let matrix = matrix(&[first], &[first]);
            assert!(matrix.rows.iter().all(|row| matrix.is_as_expected(row) == expected));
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
