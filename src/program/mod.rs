//! Outside programs: building them, feeding them, and judging what they print.

mod build;
mod checker;
mod inputs;

pub use build::{Program, Toolchain};
pub use checker::{CheckOptions, Checker};
pub use inputs::{GeneratorCommand, TestFile, TestFolder};

use crate::problem::AnyProblem;
use crate::process::{self, Finished, Limits};
use crate::record::Failure;
use crate::units::Bytes;
use anyhow::{Result, ensure};
use std::path::Path;
use std::time::Duration;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);
const DEFAULT_MEMORY_LIMIT: Bytes = Bytes::from_judge_megabytes(1024);
const OUTPUT_LIMIT: Bytes = Bytes::from_judge_megabytes(128);
/// For compilers, generators, checkers and reference solutions, which are not in the race.
pub const HELPER_LIMITS: Limits = Limits {
    wall: Duration::from_secs(60),
    memory: Some(Bytes::from_judge_megabytes(4096)),
    output: Some(Bytes::from_judge_megabytes(512)),
};

#[derive(clap::Args)]
pub struct LimitOptions {
    /// Wall time for one run [default: the judge's, or else 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Resident memory and stack for one run, in MiB [default: the judge's, or else 1024]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u64).range(1..=1 << 24))]
    memory_limit: Option<u64>,
}

impl LimitOptions {
    pub fn limits(&self, problem: Option<&AnyProblem>) -> Limits {
        let judge = problem.and_then(|problem| problem.spec.judge_limits);
        let memory = self.memory_limit.map(Bytes::from_judge_megabytes).or(judge.map(|judge| judge.memory));
        Limits {
            wall: self.time_limit.or(judge.map(|judge| judge.time.duration())).unwrap_or(DEFAULT_TIME_LIMIT),
            memory: Some(memory.unwrap_or(DEFAULT_MEMORY_LIMIT)),
            output: Some(OUTPUT_LIMIT),
        }
    }
}

pub fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().unwrap_or(f64::NAN);
    ensure!((0.001..=1e6).contains(&seconds), "give a number of seconds from 0.001 to 1000000, such as 2.5");
    Ok(Duration::from_secs_f64(seconds))
}

impl Program {
    /// The inner error is the program's fault.
    pub fn run(&self, input: &Path, limits: Limits) -> Result<Result<Finished, Failure>> {
        let finished = process::run(&self.words, &[], Some(input), limits)?;
        Ok(finished.failure().map_or(Ok(finished), Err))
    }

    /// Runs it, and checks its output if the test has an answer.
    pub fn judge(
        &self,
        test: &TestFile,
        checker: &Checker,
        limits: Limits,
    ) -> Result<Result<Finished, Failure>> {
        Ok(match (self.run(&test.input, limits)?, &test.answer) {
            (Ok(finished), Some(answer)) => {
                checker.check(&test.input, &finished.output_path(), answer)?.map(|()| finished)
            }
            (ran, _) => ran,
        })
    }
}
