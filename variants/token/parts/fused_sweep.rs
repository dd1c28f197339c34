//! The sweep, boundary tags and length buckets as one loop that avoids filing runs.
//!
//! The plain sweep files every run under its length, and unfiles it at the next merge. Those
//! steps are cheap, but their branches are unpredictable. Three facts spare most of them:
//!
//! - A cell's wake-ups come weakest first, since stronger ones were booked earlier. A later one
//!   can only extend a run upwards, so what is too long now may be cut now, before it is filed.
//! - On a cell with no raise every free strength loses. A log of woken strengths finds them all.
//! - Until the next such cell, a run no longer than every raise on the way cannot be cut.

use super::front::{Collapse, can_lower_front};
use super::reach::Reach;
use super::runs_by_length::{LengthBuckets, Lengths};
use super::winner::Winner;
use crate::variants::common::calendar::Calendar;
use std::ops::Range;

/// `LOOK_AHEAD` uses the third fact.
pub fn solve<const LOOK_AHEAD: bool>(raises: &[u32]) -> Winner {
    let mut start_loses = false;
    sweep::<LOOK_AHEAD, 1>(&Reach::new(raises), |raise, free| start_loses = free > raise);
    Winner::when_start_loses(start_loses)
}

/// Decides the strengths from `WEAKEST` up. On each cell, from the last, `visit` gets the raise
/// and how many strengths in a row from `WEAKEST` are free: `u32::MAX` if more than the raise.
#[inline(always)]
pub fn sweep<const LOOK_AHEAD: bool, const WEAKEST: usize>(reach: &Reach, mut visit: impl FnMut(u32, u32)) {
    let mut sweep = Sweep::new(reach.raises.len(), WEAKEST, reach.strongest());
    let mut floors = Vec::new();
    for ((index, &raise), limit) in reach.raises.iter().enumerate().rev().zip(reach.limits()) {
        sweep.step::<LOOK_AHEAD, WEAKEST>(reach.raises, index + 1, raise, limit, &mut floors, &mut visit);
    }
}

/// Like `sweep` with look-ahead, but only below a front, which must not fall under `WEAKEST`.
#[inline(always)]
pub fn sweep_below_front<const WEAKEST: usize>(
    reach: &Reach,
    mut front: usize,
    mut visit: impl FnMut(u32, u32),
) -> Result<(), Collapse> {
    let raises = reach.raises;
    let mut sweep = Sweep::new(raises.len(), WEAKEST, front);
    let mut floors = Vec::new();
    for ((index, &raise), in_reach) in raises.iter().enumerate().rev().zip(reach.limits()) {
        let (time, limit) = (raises.len() - 1 - index, in_reach.min(front));
        let floor = sweep.step::<true, WEAKEST>(raises, index + 1, raise, limit, &mut floors, &mut visit);
        // What the cut left of the front's run could have been raised past the front.
        let unknown = sweep.tags[front] as usize;
        if unknown != 0 && front < in_reach && can_lower_front(raise, time) {
            if unknown > floor {
                sweep.lengths.remove(front + 1 - unknown..front + 1);
            }
            front -= unknown;
            sweep.tags[front + 1] = 0;
            if front < WEAKEST {
                return Err(Collapse(time));
            }
        }
    }
    Ok(())
}

/// For each cell after the last zero in `raises`, the least raise between that zero and it.
#[inline]
fn least_raises_ahead(raises: &[u32], floors: &mut Vec<u32>) {
    let after_zero = raises.iter().rposition(|&raise| raise == 0).map_or(0, |zero| zero + 1);
    let mut least = u32::MAX;
    floors.extend(raises[after_zero..].iter().map(|&raise| {
        least = least.min(raise);
        least
    }));
}

struct Sweep {
    /// Cell 0 collects the strengths that never wake again.
    wake_ups: Calendar,
    /// 0 for a blocked strength. A run's length at its ends, and not 0 between them.
    tags: Vec<u32>,
    /// The runs longer than the floor. The floor only rises until a zero clears the buckets, so
    /// what is left in lower ones is never read.
    lengths: LengthBuckets,
    /// The strengths woken since the last zero, unless it is full.
    woken: Vec<u32>,
}

impl Sweep {
    fn new(cells: usize, weakest: usize, strongest: usize) -> Self {
        let mut wake_ups = Calendar::new(cells + 1, strongest + 1);
        (weakest..strongest + 1).for_each(|strength| wake_ups.book(cells - strength, strength));
        Self {
            wake_ups,
            tags: vec![0; strongest.max(weakest) + 2],
            lengths: LengthBuckets::new(strongest),
            woken: Vec::with_capacity(strongest),
        }
    }

    /// Sweeps one cell, and returns its floor.
    #[inline(always)]
    fn step<const LOOK_AHEAD: bool, const WEAKEST: usize>(
        &mut self,
        raises: &[u32],
        cell: usize,
        raise: u32,
        limit: usize,
        floors: &mut Vec<u32>,
        visit: &mut impl FnMut(u32, u32),
    ) -> usize {
        let wakes = (self.wake_ups.first(cell) == WEAKEST) & (WEAKEST <= limit);
        let is_free = wakes | (self.tags[WEAKEST] != 0);
        if raise == 0 {
            self.lose_all(cell, limit);
            // Its own call, so that the visitor is compiled for a raise of 0.
            visit(0, u32::from(is_free).wrapping_neg());
            return 0;
        }
        if LOOK_AHEAD && floors.is_empty() {
            least_raises_ahead(&raises[..cell], floors);
        }
        let floor = floors.pop().unwrap_or(0) as usize;
        self.wake_and_cut(cell, limit, raise as usize, floor);
        // A run is cut from its lower end, so `WEAKEST` has either lost or still starts its run.
        let kept = self.tags[WEAKEST];
        visit(raise, kept | u32::from(is_free & (kept == 0)).wrapping_neg());
        floor
    }

    #[inline(always)]
    fn lose(&mut self, cell: usize, strength: usize) {
        self.wake_ups.book(cell.saturating_sub(strength + 1), strength);
    }

    #[inline(always)]
    fn lose_if_free(&mut self, cell: usize, strength: usize) {
        // Without a branch: strength 0 is booked on cell 0 in place of a blocked one.
        let if_free = usize::from(std::mem::take(&mut self.tags[strength]) != 0).wrapping_neg();
        self.lose(cell & if_free, strength & if_free);
    }

    #[inline(always)]
    fn lose_all(&mut self, cell: usize, limit: usize) {
        let mut strength = self.wake_ups.first(cell);
        while strength <= limit {
            let next = self.wake_ups.after(strength);
            self.lose(cell, strength);
            strength = next;
        }
        if self.woken.len() < self.woken.capacity() {
            for entry in 0..self.woken.len() {
                self.lose_if_free(cell, self.woken[entry] as usize);
            }
        } else {
            // The wake-ups that filled the log pay for this scan.
            (1..self.tags.len() - 1).for_each(|strength| self.lose_if_free(cell, strength));
        }
        self.woken.clear();
        self.lengths.clear();
    }

    #[inline(always)]
    fn wake_and_cut(&mut self, cell: usize, limit: usize, keep: usize, floor: usize) {
        let mut strength = self.wake_ups.first(cell);
        while strength <= limit {
            let next = self.wake_ups.after(strength);
            if self.woken.len() < self.woken.capacity() {
                self.woken.push(strength as u32);
            }
            let (below, above) = (self.tags[strength - 1] as usize, self.tags[strength + 1] as usize);
            let run = strength - below..strength + 1 + above;
            if below > floor {
                self.lengths.remove(run.start..strength);
            }
            if above > floor {
                self.lengths.remove(strength + 1..run.end);
            }
            self.tags[strength] = 1;
            self.settle(cell, run, keep, floor);
            strength = next;
        }
        while let Some(run) = self.lengths.pop_longer_than(keep) {
            self.settle(cell, run, keep, floor);
        }
    }

    /// Cuts an unfiled run down to `keep` strengths, which is not 0, and tags and files the rest.
    #[inline(always)]
    fn settle(&mut self, cell: usize, run: Range<usize>, keep: usize, floor: usize) {
        let Range { mut start, end } = run;
        while end - start > keep {
            self.tags[start] = 0;
            self.lose(cell, start);
            start += 1;
        }
        self.tags[start] = (end - start) as u32;
        self.tags[end - 1] = (end - start) as u32;
        if end - start > floor {
            self.lengths.insert(start..end);
        }
    }
}
