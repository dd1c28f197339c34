//! Every program on every test of a package, held against what the package expects.

use super::Verdict;
use super::units::Nanos;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "details", derive(serde::Serialize, serde::Deserialize))]
pub struct Matrix {
    pub tests: Vec<String>,
    pub rows: Vec<MatrixRow>,
    /// A run was stopped at this time, which is past the limit.
    pub cut_off: Nanos,
    /// None if no solution had to pass, or the race was cut short.
    pub advice: Option<LimitAdvice>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "details", derive(serde::Serialize, serde::Deserialize))]
pub struct MatrixRow {
    pub contender: String,
    /// In the words of the verdicts, such as "ok" or "time-limit".
    pub expected: String,
    /// How it departs from that, if it does.
    pub surprise: Option<String>,
    /// In the order of the tests. It ends early after a compile error or an interrupt.
    pub runs: Vec<TestRun>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "details", derive(serde::Serialize, serde::Deserialize))]
pub struct TestRun {
    /// None if it passed.
    pub verdict: Option<Verdict>,
    #[cfg_attr(feature = "details", serde(flatten))]
    pub took: Took,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "details", derive(serde::Serialize, serde::Deserialize))]
pub struct Took {
    pub time: Nanos,
    /// It would have taken longer than `time`.
    pub was_stopped: bool,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "details", derive(serde::Serialize, serde::Deserialize))]
pub struct LimitAdvice {
    /// None if no limit is known to separate the two runs.
    pub limit: Option<Nanos>,
    /// It leaves less room than the package asks for.
    pub is_tight: bool,
    pub slowest_passing: NamedRun,
    /// The slowest run of the fastest solution that must be too slow.
    pub fastest_failing: Option<NamedRun>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "details", derive(serde::Serialize, serde::Deserialize))]
pub struct NamedRun {
    pub contender: String,
    pub test: String,
    pub run: TestRun,
}

impl LimitAdvice {
    /// The slow run was stopped, for time or for memory, so it may have needed any time at all.
    pub fn is_open_above(&self) -> bool {
        let run = self.fastest_failing.as_ref().map(|named| named.run);
        run.is_some_and(|run| run.took.was_stopped || run.verdict == Some(Verdict::MemoryLimit))
    }
}

impl Matrix {
    /// None if the row was cut short before anything unexpected happened.
    pub fn is_as_expected(&self, row: &MatrixRow) -> Option<bool> {
        (row.surprise.is_some() || row.runs.len() == self.tests.len()).then_some(row.surprise.is_none())
    }

    pub fn has_surprise(&self) -> bool {
        self.rows.iter().any(|row| row.surprise.is_some())
    }
}
