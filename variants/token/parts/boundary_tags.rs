//! An index of the runs by place in which each end of a run names the other.

use super::run_finder::Places;
use std::ops::Range;

/// A run's length at both its ends, and 0 for a blocked strength. Insides of runs are never read.
pub struct BoundaryTags(Vec<u32>);

impl BoundaryTags {
    #[inline]
    fn tag(&mut self, run: &Range<usize>) {
        self.0[run.start] = run.len() as u32;
        self.0[run.end - 1] = run.len() as u32;
    }
}

impl Places for BoundaryTags {
    fn new(strongest: usize) -> Self {
        Self(vec![0; strongest + 2])
    }

    #[inline]
    fn free(&mut self, strength: usize) -> Range<usize> {
        let run = strength - self.0[strength - 1] as usize..strength + 1 + self.0[strength + 1] as usize;
        self.tag(&run);
        run
    }

    #[inline]
    fn block(&mut self, run: Range<usize>, kept: usize) {
        // If nothing is kept, this writes zeros on two blocked strengths.
        self.tag(&(kept..run.end));
        self.0[run.start] = 0;
        self.0[kept - 1] = 0;
        // Most cuts are too short to be worth a call to memset.
        if kept - run.start > 2 {
            self.0[run.start..kept].fill(0);
        }
    }
}
