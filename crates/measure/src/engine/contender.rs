//! Anything that can be checked, timed and counted: a variant, a program, or a fake in tests.

use super::Test;
use crate::os::callgrind::Events;
use crate::os::process::Finished;
use crate::os::process::turns::Entrant;
use crate::os::scratch::Stored;
use crate::record::{CollectVec, ContenderInfo, Counts, Failure, Sample, SkipReason, Took};
use anyhow::Result;
use std::time::Duration;

/// An error from any method is the lab's or the machine's, or an interrupt: never the contender's.
pub trait Contender: Sync {
    fn info(&self) -> &ContenderInfo;

    /// Runs it once in a fresh process, and keeps what it printed.
    fn answer(&self, test: &Test, placement: Placement) -> Result<Attempt>;

    /// Runs it in a fresh process for its time. Any output is checked too.
    fn time(&self, test: &Test, placement: Placement) -> Result<Attempt> {
        self.answer(test, placement)
    }

    /// Times the contenders of these names, each on its test, in one process of this one's. None if they
    /// cannot share one, or if any failed.
    fn time_together(&self, _cells: &[(&str, &Test)], _placement: Placement) -> Result<Option<Vec<Sample>>> {
        Ok(None)
    }

    /// A run that may be stopped and continued, and whose time is its CPU time. Alone it takes about `time`.
    /// None if it has no such run.
    fn in_turns<'a>(
        &'a self,
        _test: &'a Test,
        _placement: Placement,
        _time: Duration,
    ) -> Result<Option<InTurns<'a>>> {
        Ok(None)
    }

    /// Callgrind's figures for each test.
    fn count(&self, tests: &[TimedTest<'_>], events: Events) -> Result<Vec<Counts>>;

    /// The same for the contenders of these names, with one start of Valgrind. Any that has none is yet to be
    /// counted alone, which also says what went wrong.
    fn count_together(&self, _all: &[(&str, &[TimedTest<'_>])], _events: Events) -> Vec<Option<Vec<Counts>>> {
        Vec::new()
    }

    /// Whether the time of its answer is part of its verdict, so that nothing may run beside it.
    fn has_a_time_limit(&self) -> bool {
        true
    }

    /// False if it only repeats another's answers, as `auto` does.
    fn is_independent(&self) -> bool {
        !self.info().is_auto
    }

    fn name(&self) -> &str {
        &self.info().name
    }
}

/// A test, and about how long it takes without Valgrind.
pub type TimedTest<'t> = (&'t Test, Duration);

/// What changes from run to run: where the code, stack and heap lie, and which inputs of a kind are drawn.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    /// Below the contender's number of layouts.
    pub layout: usize,
    /// How far the stack and the heap are shifted.
    pub padding_bytes: usize,
    /// All variants get the same inputs in a round.
    pub round: u32,
}

pub struct InTurns<'a> {
    pub entrant: Entrant<'a>,
    /// What the run comes to, once it has ended.
    pub read: Box<dyn FnOnce(Finished) -> Result<Attempt> + 'a>,
}

pub struct Attempt {
    pub outcome: Outcome,
    pub output: Option<Stored>,
    /// The end of its standard error.
    pub last_words: String,
    /// The wall time of a program, whether or not it failed.
    pub took: Option<Took>,
}

#[derive(Clone)]
pub enum Outcome {
    Done(Sample),
    /// The input is beyond it, which is no fault.
    Skipped(SkipReason),
    Failed(Failure),
}

impl From<Outcome> for Attempt {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, output: None, last_words: String::new(), took: None }
    }
}

pub fn borrowed<C: Contender>(contenders: &[C]) -> Vec<&dyn Contender> {
    contenders.iter().map(|contender| contender as _).collect_vec()
}
