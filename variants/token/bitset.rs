//! The ends of a run are the nearest set bits, and are nearly always in the same word.

use super::parts::plain_sweep;
use super::parts::run_finder::{Places, Runs};
use super::parts::runs_by_length::LengthBuckets;
use super::parts::winner::Winner;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::bitset::Bitset;
use crate::variants::common::calendar::Calendar;
use crate::variants::common::solver::Solver;
use std::ops::Range;

pub struct LayeredBitset;

impl Solver for LayeredBitset {
    type Case = [u32];
    type Answer = Winner;
    const ABOUT: About = About::new(
        "bitset",
        "A layered bitset of blocked strengths, searched a word at a time",
        Complexity::N_LOG_N,
    )
    .parent("btree-buckets", "layered bitset for the set by place");

    fn solve(raises: &[u32]) -> Winner {
        plain_sweep::solve::<Runs<Blocked, LengthBuckets>, Calendar>(raises)
    }
}

/// Four layers hold 2^24 strengths under one word.
struct Blocked(Bitset<4>);

impl Places for Blocked {
    fn new(strongest: usize) -> Self {
        let mut blocked = Bitset::new(strongest + 1);
        (0..=strongest + 1).for_each(|strength| blocked.insert(strength));
        Self(blocked)
    }

    #[inline]
    fn free(&mut self, strength: usize) -> Range<usize> {
        self.0.remove(strength);
        self.0.at_or_before(strength) + 1..self.0.at_or_after(strength)
    }

    #[inline]
    fn block(&mut self, run: Range<usize>, kept: usize) {
        (run.start..kept).for_each(|strength| self.0.insert(strength));
    }
}
