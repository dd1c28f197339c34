//! Which strengths lose on a cell, when each has a bit.
//!
//! A strength wins if a raise takes it to a blocked one, so the blocked bits are spread downwards
//! by the raise. Four shifts spread them by 15. That settles a longer raise too, unless some run
//! is longer than 15, which is rare for most inputs.

use super::wake_times::{BLOCK, WakeTimes};
use super::words::Words;

const SHORT_RAISE: u32 = 15;

/// One vector of strengths.
pub struct Group<W> {
    pub blocked: W,
    /// For each cell of a block, the strengths that wake on it. Once it is swept, those that lost.
    pub rows: [W; BLOCK],
    wake_times: WakeTimes<W>,
}

impl<W: Words> Group<W> {
    /// At the goal, where every strength loses.
    #[inline(always)]
    pub fn new(weakest: usize) -> Self {
        Self { blocked: W::all(u64::MAX), rows: [W::all(0); BLOCK], wake_times: WakeTimes::new(weakest) }
    }

    /// Returns the strengths that are free on some cell of the block.
    #[inline(always)]
    pub fn begin_block(&mut self, start: usize) -> W {
        let due = self.wake_times.wake(start, self.blocked, &mut self.rows);
        W::all(u64::MAX).without(self.blocked).or(due)
    }

    #[inline(always)]
    pub fn end_block(&mut self, start: usize) {
        self.wake_times.book(start, &self.rows);
    }

    /// Sweeps a block with no raise, where a strength loses as soon as it is free.
    #[inline(always)]
    pub fn lose_all(&mut self, start: usize) {
        self.begin_block(start);
        self.rows[0] = self.rows[0].or(W::all(u64::MAX).without(self.blocked));
        self.blocked = W::all(u64::MAX);
        self.end_block(start);
    }
}

/// The cut by a raise, or by its first 15.
#[derive(Clone, Copy)]
pub struct ShortCut {
    /// They add up to the raise.
    shifts: [u32; 4],
    /// 63 less the raise.
    shift_from_above: u32,
    may_lose: u64,
    may_be_spared: u64,
}

/// For each short raise, then for a long one, then for one that spans every strength.
const SHORT_CUTS: [ShortCut; SHORT_RAISE as usize + 3] = {
    let long = ShortCut { may_be_spared: u64::MAX, ..ShortCut::new(SHORT_RAISE) };
    let mut cuts = [long; SHORT_RAISE as usize + 3];
    cuts[SHORT_RAISE as usize + 2].may_lose = 0;
    let mut raise = 0;
    while raise <= SHORT_RAISE {
        cuts[raise as usize] = ShortCut::new(raise);
        raise += 1;
    }
    cuts
};

impl ShortCut {
    const fn new(raise: u32) -> Self {
        let shifts = [raise - raise / 2, raise / 2 - raise / 4, raise / 4 - raise / 8, raise / 8];
        Self { shifts, shift_from_above: 63 - raise, may_lose: u64::MAX, may_be_spared: 0 }
    }

    #[inline(always)]
    pub fn of<const SHIFTS: usize>(raise: u32, strengths: usize) -> &'static Self {
        if SHIFTS == 1 {
            return &SHORT_CUTS[raise as usize % 2];
        }
        &SHORT_CUTS[raise.min(SHORT_RAISE + 1) as usize + usize::from(raise as usize >= strengths)]
    }

    /// `above` holds the blocked strengths of the next vector.
    #[inline(always)]
    pub fn losses<W: Words, const SHIFTS: usize>(&self, blocked: W, above: W) -> W {
        let mut wins = blocked;
        for index in 0..SHIFTS {
            wins = wins.or(wins.shift_down(self.shifts[index]));
        }
        // Of the next word only the weakest blocked strength counts, so all above it may be set.
        let next = blocked.next_words(above);
        let past_weakest = next.xor(W::all(0).wrapping_sub(next));
        W::all(self.may_lose).without(past_weakest.shift_up(self.shift_from_above)).without(wins)
    }

    /// Whether the rest of the raise could spare some of `lost`.
    #[inline(always)]
    pub fn is_unfinished<W: Words>(&self, lost: W) -> bool {
        lost.overlaps(W::all(self.may_be_spared))
    }
}

/// Finishes a short cut: takes back the losses from which the rest of `raise` escapes.
#[inline(always)]
pub fn spare_for_long_raise<W: Words>(groups: &mut [Group<W>], row: usize, raise: u32) {
    let mut spread = SHORT_RAISE;
    while spread < raise {
        let shift = (raise - spread).min(spread + 1).min(63);
        let (mut above, mut any_lost) = (W::all(0), W::all(0));
        for group in groups.iter_mut().rev() {
            let before = group.rows[row];
            let lost = before.and(before.shift_down(shift).or(before.next_words(above).shift_up(64 - shift)));
            (group.blocked, group.rows[row]) = (group.blocked.without(before).or(lost), lost);
            (above, any_lost) = (before, any_lost.or(lost));
        }
        if !any_lost.overlaps(any_lost) {
            break;
        }
        spread += shift;
    }
}
