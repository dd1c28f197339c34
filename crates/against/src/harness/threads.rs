//! Keeps a target's runs to one core, unless it uses threads.
//!
//! On a shared machine each core has its own neighbours. Two runs that land on different cores then differ
//! about twice as much as two on the same one.

use constlab_measure::engine::Placement;
use constlab_measure::os::process::{Cores, Finished};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether any first run of a target's, on any side, has started a thread or a process.
#[derive(Clone, Default)]
pub struct Threads(Arc<AtomicBool>);

impl Threads {
    pub fn cores(&self, placement: Placement) -> Cores {
        if placement.round == 0 || self.0.load(Ordering::Relaxed) { Cores::All } else { Cores::One }
    }

    pub fn note(&self, placement: Placement, finished: &Finished) {
        self.0.fetch_or(placement.round == 0 && !finished.usage.had_one_thread, Ordering::Relaxed);
    }
}
