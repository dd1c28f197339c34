//! The sweep below a front with a bit for every strength, so that no branch depends on one. Plainly:
//!
//! ```text
//! for each cell, from the last:
//!     the strengths that are due on it wake
//!     for each strength k up to the front:
//!         k loses if none of k..=k + raise is blocked
//!     each k that lost is blocked for the next k cells
//! ```
//!
//! `bit_cut` does the inner loop by shifts, and `wake_times` the waking, 64 cells at a time.

use super::bit_cut::{Group, ShortCut, spare_for_long_raise};
use super::front::{Collapse, FrontSweep, can_lower_front};
use super::reach::Reach;
use super::wake_times::{BLOCK, LONGEST_WAIT};
use super::weak_strengths::Word;
use super::words::{WordKernel, Words, dispatch_words};

pub struct BitSweep;

impl FrontSweep for BitSweep {
    fn sweep(reach: &Reach, fronts: &[usize]) -> Result<Word, Collapse> {
        dispatch_words(Attempt { reach, fronts })
    }
}

struct Attempt<'a> {
    reach: &'a Reach<'a>,
    fronts: &'a [usize],
}

impl WordKernel for Attempt<'_> {
    type Output = Result<Word, Collapse>;

    #[inline(always)]
    fn run<W: Words>(self) -> Self::Output {
        let mut weak = Word::new();
        // Halved, to leave room for rounding up to whole vectors.
        let mut sweep = Sweep::<W>::new(self.fronts[0].min(LONGEST_WAIT / 2), self.reach.strongest());
        for (index, raises) in self.reach.raises.rchunks(BLOCK).enumerate() {
            let start = index * BLOCK;
            sweep.drop_groups_above(self.fronts[index]);
            match raises.iter().fold(0, |bits, raise| bits | raise) {
                0 => sweep.block_of_zeros(&mut weak, start, raises.len()),
                1 => sweep.block::<1>(&mut weak, start, raises)?,
                _ => sweep.block::<4>(&mut weak, start, raises)?,
            }
        }
        Ok(weak)
    }
}

struct Sweep<W> {
    /// The strengths above the weak word, weakest first. A block begins with the front in the last
    /// group. The bits above the front are guesses.
    groups: Vec<Group<W>>,
    /// None if the groups hold every strength in reach.
    front: Option<usize>,
}

impl<W: Words> Sweep<W> {
    #[inline(always)]
    fn new(front: usize, strongest: usize) -> Self {
        let count = Self::groups_up_to(front);
        let mut groups = Vec::with_capacity(count);
        for index in 0..count {
            groups.push(Group::new(Self::strengths_in(index)));
        }
        let front = Some(Self::strengths_in(count) - 1).filter(|&front| front < strongest);
        Self { groups, front }
    }

    #[inline(always)]
    fn groups_up_to(strength: usize) -> usize {
        (strength - Word::LIMIT) / (64 * W::COUNT) + 1
    }

    /// In the weak word and so many groups.
    #[inline(always)]
    fn strengths_in(groups: usize) -> usize {
        Word::LIMIT + groups * 64 * W::COUNT
    }

    #[inline(always)]
    fn drop_groups_above(&mut self, strength: usize) {
        let front = self.front.unwrap_or(usize::MAX);
        let count = Self::groups_up_to(strength.min(front));
        if count < self.groups.len() {
            self.groups.truncate(count);
            self.front = Some(front.min(Self::strengths_in(count) - 1));
        }
    }

    /// The other groups stay blocked by the goal throughout the block from time `start`.
    #[inline(always)]
    fn groups_awake(&self, start: usize) -> usize {
        start.div_ceil(64 * W::COUNT).min(self.groups.len())
    }

    #[inline(always)]
    fn block_of_zeros(&mut self, weak: &mut Word, start: usize, cells: usize) {
        let awake = self.groups_awake(start);
        for group in &mut self.groups[..awake] {
            group.lose_all(start);
        }
        for _ in 0..cells {
            weak.lose(!weak.blocked());
        }
    }

    /// Sweeps the cells from time `start`. One shift a cell is enough for raises up to 1.
    #[inline(always)]
    fn block<const SHIFTS: usize>(
        &mut self,
        weak: &mut Word,
        start: usize,
        raises: &[u32],
    ) -> Result<(), Collapse> {
        let awake = self.groups_awake(start);
        let front = self.front.as_mut().filter(|_| awake == self.groups.len());
        // Where the number of groups is known when compiling, their state stays in registers.
        match &mut self.groups[..awake] {
            [] => sweep_block::<W, SHIFTS>(weak, &mut [], None, start, raises),
            groups @ [_] => sweep_block::<W, SHIFTS>(weak, &mut groups[..1], front, start, raises),
            groups => sweep_block::<W, SHIFTS>(weak, groups, front, start, raises),
        }
    }
}

#[inline(always)]
fn sweep_block<W: Words, const SHIFTS: usize>(
    weak: &mut Word,
    groups: &mut [Group<W>],
    front: Option<&mut usize>,
    start: usize,
    raises: &[u32],
) -> Result<(), Collapse> {
    let strengths = Sweep::<W>::strengths_in(groups.len());
    let mut free_in_last_group = W::all(0);
    for group in groups.iter_mut() {
        free_in_last_group = group.begin_block(start);
    }
    // In most blocks the front stays blocked, and needs no look.
    let mut watched_front = front.filter(|front| {
        let bit = **front - Word::LIMIT;
        free_in_last_group.words()[bit / 64 % W::COUNT] >> (bit % 64) & 1 != 0
    });
    for (row, &raise) in (0..BLOCK).zip(raises.iter().rev()) {
        let cut = ShortCut::of::<SHIFTS>(raise, strengths);
        let (mut above, mut any_lost) = (W::all(u64::MAX), W::all(0));
        for group in groups.iter_mut().rev() {
            let blocked = group.blocked.without(group.rows[row]);
            let lost = cut.losses::<W, SHIFTS>(blocked, above);
            (group.blocked, group.rows[row]) = (blocked.or(lost), lost);
            (above, any_lost) = (blocked, any_lost.or(lost));
        }
        let weak_lost = cut.losses::<u64, SHIFTS>(weak.blocked(), above.words()[0]);
        if SHIFTS > 1 && (cut.is_unfinished(any_lost) || cut.is_unfinished(weak_lost)) {
            spare_for_long_raise(groups, row, raise);
            weak.step(raise, free_from_weakest(groups, row));
        } else {
            weak.lose(weak_lost);
        }
        if let Some(front) = watched_front.as_deref_mut().filter(|_| can_lower_front(raise, start + row)) {
            *front = lower_front(groups, row, *front, raise).ok_or(Collapse(start + row))?;
        }
    }
    for group in groups {
        group.end_block(start);
    }
    Ok(())
}

/// Word `index` of the groups' blocked strengths, before the losses of the current cell.
#[inline(always)]
fn blocked_word<W: Words>(groups: &[Group<W>], row: usize, index: usize) -> u64 {
    let group = &groups[index / W::COUNT];
    group.blocked.words()[index % W::COUNT] & !group.rows[row].words()[index % W::COUNT]
}

#[inline(always)]
fn free_from_weakest<W: Words>(groups: &[Group<W>], row: usize) -> u32 {
    let mut free = 0;
    for index in 0..groups.len() * W::COUNT {
        let blocked = blocked_word(groups, row, index);
        free += blocked.trailing_zeros();
        if blocked != 0 {
            break;
        }
    }
    free
}

/// Passes the free strengths that `raise` could take beyond `front`. None if it leaves the groups.
#[inline(always)]
fn lower_front<W: Words>(groups: &[Group<W>], row: usize, front: usize, raise: u32) -> Option<usize> {
    let mut bit = front - Word::LIMIT;
    for _ in 0..raise {
        if blocked_word(groups, row, bit / 64) >> (bit % 64) & 1 != 0 {
            break;
        }
        bit = bit.checked_sub(1)?;
    }
    Some(Word::LIMIT + bit)
}
