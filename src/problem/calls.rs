//! A variant that is ready to be called. Every timer, counter and sampler calls it through this.

use std::time::{Duration, Instant};

/// One call answers all the cases of an input. The loop over calls is inside the implementation, so
/// that a call of a few nanoseconds pays for no dispatch.
pub trait Calls {
    /// Untimed. Gets ready for up to `wanted` calls, and says for how many: at least one.
    fn refill(&mut self, wanted: u64) -> u64 {
        wanted
    }

    /// Makes as many calls as `refill` has just allowed.
    fn make(&mut self, calls: u64);

    /// The time of this many calls, without that of refilling.
    fn time(&mut self, mut calls: u64) -> Duration {
        let mut total = Duration::ZERO;
        while calls > 0 {
            let (batch, start) = (self.refill(calls), Instant::now());
            self.make(batch);
            total += start.elapsed();
            calls -= batch;
        }
        total
    }
}

/// Calls that use nothing up.
pub struct Repeated<F>(pub F);

impl<F: FnMut()> Calls for Repeated<F> {
    fn make(&mut self, calls: u64) {
        (0..calls).for_each(|_| (self.0)());
    }
}
