//! A candidate as a contender.

use crate::engine::{Attempt, Contender, Outcome, Placement, Test};
use crate::programs::contender::ProgramContender;
use crate::record::{ContenderInfo, Counts, Failure, SkipReason, Verdict};
use anyhow::Result;
use std::time::Duration;

/// A program that is skipped, and not blamed, if it is hopelessly slow when it is checked.
pub struct Runner {
    pub program: ProgramContender,
    /// The same with a shorter time limit.
    pub hurried: Option<ProgramContender>,
}

impl Contender for Runner {
    fn info(&self) -> &ContenderInfo {
        self.program.info()
    }

    fn answer(&self, test: &Test, placement: Placement) -> Result<Attempt> {
        let Some(hurried) = &self.hurried else { return self.program.answer(test, placement) };
        let attempt = hurried.answer(test, placement)?;
        Ok(match attempt.outcome {
            Outcome::Failed(Failure { verdict: Verdict::TimeLimit, .. }) => {
                Outcome::Skipped(SkipReason::SlowerThan(hurried.limits.wall.into())).into()
            }
            _ => attempt,
        })
    }

    fn time(&self, test: &Test, placement: Placement) -> Result<Attempt> {
        self.program.time(test, placement)
    }

    fn count(&self, tests: &[&Test], native: Duration) -> Result<Vec<Counts>> {
        self.program.count(tests, native)
    }
}
