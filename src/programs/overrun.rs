//! A program that may run on past its time limit, to show how slow it is.

use super::contender::ProgramContender;
use crate::engine::{Attempt, Contender, Outcome, Placement, Test};
use crate::record::units::Nanos;
use crate::record::{ContenderInfo, Counts, Failure, Verdict};
use anyhow::Result;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub struct Overrunning {
    strict: ProgramContender,
    patient: ProgramContender,
    /// After that its slowest run is known to be very slow, and waiting again would show nothing.
    was_cut_off: AtomicBool,
}

impl Overrunning {
    pub fn new(strict: ProgramContender, cut_off: Duration) -> Self {
        let mut patient = strict.clone();
        patient.limits = strict.limits.with_time(cut_off);
        Self { strict, patient, was_cut_off: AtomicBool::new(false) }
    }
}

impl Contender for Overrunning {
    fn info(&self) -> &ContenderInfo {
        self.strict.info()
    }

    fn answer(&self, test: &Test, placement: Placement) -> Result<Attempt> {
        let program = if self.was_cut_off.load(Ordering::Relaxed) { &self.strict } else { &self.patient };
        let mut attempt = program.answer(test, placement)?;
        let limit = Nanos::from(self.strict.limits.time());
        // A judge would have stopped it before anything else could go wrong.
        if let Some(took) = attempt.took.filter(|took| took.time > limit) {
            self.was_cut_off.fetch_or(took.was_stopped, Ordering::Relaxed);
            let failure = Failure::new(Verdict::TimeLimit, format!("it ran for more than {limit}"));
            attempt.outcome = Outcome::Failed(failure.with_last_words(&attempt.last_words));
        }
        Ok(attempt)
    }

    fn time(&self, test: &Test, placement: Placement) -> Result<Attempt> {
        self.strict.time(test, placement)
    }

    fn count(&self, tests: &[&Test], native: Duration) -> Result<Vec<Counts>> {
        self.strict.count(tests, native)
    }
}
