//! The time limit of a package that states none.

use super::cache::Key;
use super::expectation::Side;
use super::{Package, Solution};
use crate::model::units::Nanos;
use crate::problem::Test;
use crate::sys::console::tell;
use crate::sys::machine;
use crate::sys::process::Limits;
use crate::sys::toolchain::Layouts;
use anyhow::Result;
use std::time::Duration;

/// Where the limit follows from the solutions, one that takes longer than this does not count.
const LONGEST_PASSING: Duration = Duration::from_secs(20);

impl Package {
    /// The stated limit, or else one from the solutions' times, with a note that says so.
    pub fn time_limit(&self, notes: &mut Vec<String>) -> Result<Option<Duration>> {
        if self.description.time_limit.is_some() {
            return Ok(self.description.time_limit);
        }
        let slowest = self.solutions().iter().map(|solution| self.slowest_passing_run(solution));
        let Some(slowest) = slowest.collect::<Result<Vec<_>>>()?.into_iter().flatten().max() else {
            return Ok(None);
        };
        let limit = self.margins().limit_above(slowest);
        notes.push(format!(
            "The package states no time limit. It is {}: {} times the slowest run that must be in time, rounded up.",
            Nanos::from(limit),
            self.margins().above_passing
        ));
        Ok(Some(limit))
    }

    fn slowest_passing_run(&self, solution: &Solution) -> Result<Option<Duration>> {
        let counts = |test: &&Test| solution.expectation.puts_limit(Side::Above, &test.about.name);
        let tests: Vec<_> = self.tests.iter().filter(counts).collect();
        if tests.is_empty() {
            return Ok(None);
        }
        let (key, Ok(executable)) =
            self.builder.build(&solution.program, &self.builder.toolchain, Layouts::Balanced)?
        else {
            return Ok(None);
        };
        let digests: Vec<_> = tests.iter().map(|test| &test.about.digest).collect();
        let limits = Limits { memory: self.memory_limit(), ..Limits::HELPER }.with_time(LONGEST_PASSING);
        let time = |test: &Test| {
            anyhow::Ok(executable.launch(0, limits).reading(test.input.path()).run()?.took().time.duration())
        };
        self.builder.cache.entry(&Key::of(&("slowest", key, digests, machine::describe().cpu))?, |_| {
            tell(format_args!("timing {} to set the time limit", solution.program.name));
            let mut slowest = Duration::ZERO;
            for test in tests {
                let mut took = time(test)?;
                if took >= LONGEST_PASSING {
                    return Ok(None);
                }
                // The figure is kept, so one disturbed run must not raise the limit for good.
                if self.margins().limit_above(took) > self.margins().limit_above(slowest) {
                    took = took.min(time(test)?);
                }
                slowest = slowest.max(took);
            }
            Ok(Some(slowest))
        })
    }
}
