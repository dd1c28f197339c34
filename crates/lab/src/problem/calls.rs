//! A variant that is ready to be called. Every timer, counter and sampler calls it through this.

use std::time::{Duration, Instant};

/// One call answers one case, and the cases take turns. The loop over calls is inside the
/// implementation, so that a call of a few nanoseconds pays for no dispatch.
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
pub struct InTurn<T, F> {
    items: Vec<T>,
    next: usize,
    call: F,
}

impl<T, F: Fn(&mut T)> InTurn<T, F> {
    pub fn new(items: Vec<T>, call: F) -> Self {
        Self { items, next: 0, call }
    }
}

impl<T, F: Fn(&mut T)> Calls for InTurn<T, F> {
    fn make(&mut self, mut calls: u64) {
        // Taking turns would show in a call of a nanosecond.
        if let [only] = &mut self.items[..] {
            return (0..calls).for_each(|_| (self.call)(only));
        }
        while calls > 0 {
            let end = self.items.len().min(self.next + calls as usize);
            self.items[self.next..end].iter_mut().for_each(&self.call);
            calls -= (end - self.next) as u64;
            self.next = end % self.items.len();
        }
    }
}
