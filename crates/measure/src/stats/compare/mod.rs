//! What changed between two runs, or between the sides of one.

mod likeness;
mod runs;
mod sides;

pub use runs::compare;
pub use sides::compare_sides;

use super::Ratio;
use crate::record::units::Nanos;
use crate::record::{ContenderInfo, Skip, SkipReason};

/// A variant that is now skipped has regressed if the limit is this far above its old time.
const SKIP_FACTOR: f64 = 3.0;

/// Shares, such as 0.02 for 2%. None for the default.
#[derive(Clone, Copy, Default)]
pub struct Thresholds {
    pub instructions: Option<f64>,
    pub time: Option<f64>,
    /// Only the sides of one run are compared in their peak heap.
    pub memory: Option<f64>,
}

#[derive(Default)]
pub struct Comparison {
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
    pub regressions: Vec<String>,
    pub improvements: Vec<String>,
    /// What was not judged, since the runs may have done different jobs.
    pub unjudged: Vec<String>,
    /// One of those would otherwise be a regression.
    pub may_hide_a_regression: bool,
    pub other: Vec<String>,
    pub times_compared: usize,
    pub counts_compared: usize,
    /// Between sides: the highest end of any interval of the new time over the old.
    pub highest_ratio: Option<f64>,
    /// The sides differ in their build settings, and in no source.
    pub is_of_builds: bool,
}

/// One contender's figures on the new side, over those on the old.
pub struct Change {
    pub problem: String,
    pub name: String,
    /// The input or the size that the figures are of.
    pub place: String,
    /// The old and the new, and their ratio.
    pub times: Option<([Nanos; 2], Ratio)>,
    pub instruction_ratio: Option<f64>,
    pub is_regression: bool,
    /// The benchmark's own source has changed, so it may measure another job.
    pub source_differs: bool,
}

/// How lines about a contender start, and whether the two sides may have done different jobs.
type Subject<'a> = (&'a str, bool);

fn push_once(lines: &mut Vec<String>, line: String) {
    if !lines.contains(&line) {
        lines.push(line);
    }
}

impl Comparison {
    pub fn compared_nothing(&self) -> bool {
        self.times_compared + self.counts_compared == 0
    }

    fn has_regressed(&self, label: &str) -> bool {
        self.regressions.iter().any(|line| line.starts_with(&format!("{label}: ")))
    }

    /// Files a change under its verdict, if it can have one.
    fn judge(&mut self, (label, is_in_doubt): Subject<'_>, is_worse: bool, change: String) {
        let lines = match (is_in_doubt, is_worse) {
            (true, _) => &mut self.unjudged,
            (false, true) => &mut self.regressions,
            (false, false) => &mut self.improvements,
        };
        lines.push(format!("{label}: {change}"));
        self.may_hide_a_regression |= is_worse && is_in_doubt;
    }

    fn compare_failures(&mut self, label: &str, old: Option<&ContenderInfo>, new: &ContenderInfo) {
        match (old.is_some_and(|old| old.failure.is_some()), &new.failure) {
            (false, Some(failure)) => self.regressions.push(format!("{label}: now fails: {failure}")),
            (true, Some(failure)) => self.other.push(format!("{label}: still fails: {failure}")),
            (true, None) => self.improvements.push(format!("{label}: no longer fails")),
            (false, None) => {}
        }
    }

    fn compare_skip(&mut self, subject: Subject<'_>, skip: &Skip, old_worst: Nanos) {
        let change = format!("took {old_worst}, and is now skipped: {}", skip.reason);
        match skip.reason {
            SkipReason::SlowerThan(limit) if limit.0 > SKIP_FACTOR * old_worst.0 => {
                self.judge(subject, true, change)
            }
            _ => self.other.push(format!("{}: {change}", subject.0)),
        }
    }
}
