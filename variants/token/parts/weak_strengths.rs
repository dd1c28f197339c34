//! The strengths below 64, one to a bit, decided together and without a branch.
//!
//! Plainly, on each cell: k loses if no countdown of k..=k + raise is running; then the running ones
//! fall by 1, and each k that lost starts its own at k.
//!
//! Strength k loses about once in k cells, so these few have about a third of all losing states.
//! A state depends on no weaker strength, so the sweep over the rest needs nothing from them.

use super::reach::Reach;
use super::winner::Winner;

/// Word `j` holds bit `j` of each strength's number.
pub const STRENGTHS: [u64; 6] = [
    0xAAAA_AAAA_AAAA_AAAA,
    0xCCCC_CCCC_CCCC_CCCC,
    0xF0F0_F0F0_F0F0_F0F0,
    0xFF00_FF00_FF00_FF00,
    0xFFFF_0000_FFFF_0000,
    0xFFFF_FFFF_0000_0000,
];

pub type Word = WeakStrengths<6>;

/// The strengths whose numbers have `BITS` bits, which is at most 6.
pub struct WeakStrengths<const BITS: usize> {
    /// For how many more cells each strength is blocked, sliced by bit like `STRENGTHS`.
    countdowns: [u64; BITS],
    /// The strengths whose countdowns run. Kept on its own, it is ready sooner after a loss.
    blocked: u64,
    lost: u64,
}

impl<const BITS: usize> WeakStrengths<BITS> {
    /// The weakest strength that is not in the word.
    pub const LIMIT: usize = 1 << BITS;
    const STRONGEST: u32 = Self::LIMIT as u32 - 1;
    const ALL: u64 = u64::MAX >> (63 - Self::STRONGEST);

    /// The whole game, when no strength from `LIMIT` up matters.
    #[inline]
    pub fn solve_alone(reach: &Reach) -> Winner {
        let mut weak = Self::new();
        reach.raises.iter().rev().for_each(|&raise| weak.step(raise, 0));
        weak.winner()
    }

    /// At the goal, where every strength loses.
    pub(crate) fn new() -> Self {
        let countdowns = std::array::from_fn(|bit| STRENGTHS[bit] & Self::ALL);
        Self { countdowns, blocked: Self::ALL, lost: Self::ALL }
    }

    /// Moves back one cell, on which `free_above` strengths in a row from `LIMIT` up are free.
    #[inline(always)]
    pub fn step(&mut self, raise: u32, free_above: u32) {
        // A strength wins if a raise takes it to a blocked one, in the word or above it.
        let (mut wins, mut spread) = (self.blocked, raise.min(Self::STRONGEST));
        for _ in 0..BITS {
            wins |= wins >> (spread - spread / 2);
            spread /= 2;
        }
        self.lose(!wins & (Self::ALL >> raise.saturating_sub(free_above).min(Self::STRONGEST)));
    }

    /// On the cell to which the next step moves.
    #[inline(always)]
    pub fn blocked(&self) -> u64 {
        self.blocked
    }

    /// Moves back one cell, on which the strengths in `lost` lose.
    #[inline(always)]
    pub fn lose(&mut self, lost: u64) {
        self.lost = lost;
        // Take 1 from each running countdown, and start those of the strengths that lost.
        let mut borrow = self.blocked;
        self.blocked = self.countdowns[1..].iter().fold(0, |above_one, word| above_one | word) | lost;
        for (word, strength) in self.countdowns.iter_mut().zip(STRENGTHS) {
            (*word, borrow) = ((*word ^ borrow) | (lost & strength), borrow & !*word);
        }
    }

    /// Of the game that starts on the current cell.
    pub fn winner(&self) -> Winner {
        Winner::when_start_loses(self.lost & 2 != 0)
    }
}
