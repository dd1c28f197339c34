//! One tree answers both questions: is any run too long, and where does it start?

use super::plain_sweep::Finder;
use std::ops::Range;

/// Lengths of the free runs under a node: at its low end, at its high end, and the longest.
#[derive(Clone, Copy, Default, PartialEq)]
struct Summary {
    low: u32,
    high: u32,
    longest: u32,
}

/// A segment tree of the longest free run under each node. Node 1 is the root, and the second half
/// holds the strengths.
pub struct LongestRuns(Vec<Summary>);

impl LongestRuns {
    fn leaves(&self) -> usize {
        self.0.len() / 2
    }

    /// Sets a range of leaves, and mends their ancestors until a level stays as it was.
    #[inline]
    fn set(&mut self, strengths: Range<usize>, free: bool) {
        let (mut first, mut last) = (self.leaves() + strengths.start, self.leaves() + strengths.end - 1);
        let length = u32::from(free);
        self.0[first..=last].fill(Summary { low: length, high: length, longest: length });
        let (mut child_width, mut changed) = (1, true);
        while changed && first > 1 {
            (first, last, changed) = (first / 2, last / 2, false);
            for node in first..last + 1 {
                let (left, right) = (self.0[2 * node], self.0[2 * node + 1]);
                let joined = Summary {
                    low: left.low + if left.low == child_width { right.low } else { 0 },
                    high: right.high + if right.high == child_width { left.high } else { 0 },
                    longest: left.longest.max(right.longest).max(left.high + right.low),
                };
                changed |= std::mem::replace(&mut self.0[node], joined) != joined;
            }
            child_width *= 2;
        }
    }

    /// The start of a run of `length`, which is the longest.
    #[inline]
    fn start_of(&self, length: u32) -> usize {
        let (mut node, mut start, mut width) = (1, 0, self.leaves());
        while width > 1 {
            width /= 2;
            let (left, right) = (self.0[2 * node], self.0[2 * node + 1]);
            if left.high + right.low == length {
                return start + width - left.high as usize;
            }
            let go_right = usize::from(left.longest != length);
            (node, start) = (2 * node + go_right, start + go_right * width);
        }
        start
    }
}

impl Finder for LongestRuns {
    fn new(strongest: usize) -> Self {
        Self(vec![Summary::default(); 2 * (strongest + 1).next_power_of_two()])
    }

    #[inline]
    fn free(&mut self, strength: usize) {
        self.set(strength..strength + 1, true);
    }

    #[inline]
    fn cut(&mut self, keep: usize, mut lose: impl FnMut(Range<usize>)) {
        while self.0[1].longest as usize > keep {
            let length = self.0[1].longest;
            let start = self.start_of(length);
            let losing = start..start + length as usize - keep;
            self.set(losing.clone(), false);
            lose(losing);
        }
    }
}
