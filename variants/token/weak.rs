//! The strengths below 64, one to a bit, decided together and without a branch.
//!
//! Strength k loses about once in k cells, so these few have about a third of all losing states.
//! A state depends on no weaker strength, so the sweep over the rest needs nothing from them.

/// The weakest strength that is not in the word.
pub const LIMIT: usize = u64::BITS as usize;

/// Word `j` holds bit `j` of each strength's number.
const STRENGTHS: [u64; 6] = [
    0xAAAA_AAAA_AAAA_AAAA,
    0xCCCC_CCCC_CCCC_CCCC,
    0xF0F0_F0F0_F0F0_F0F0,
    0xFF00_FF00_FF00_FF00,
    0xFFFF_0000_FFFF_0000,
    0xFFFF_FFFF_0000_0000,
];

pub struct WeakStrengths {
    /// For how many more cells each strength is blocked, sliced by bit like `STRENGTHS`.
    countdowns: [u64; 6],
    lost: u64,
}

impl WeakStrengths {
    /// At the goal, where every strength loses.
    pub fn new() -> Self {
        Self { countdowns: STRENGTHS, lost: u64::MAX }
    }

    /// Moves back one cell, on which `free_above` strengths in a row from `LIMIT` up are free.
    #[inline(always)]
    pub fn step(&mut self, raise: u32, free_above: u32) {
        let blocked = self.countdowns.iter().fold(0, |blocked, word| blocked | word);
        // A strength wins if a raise takes it to a blocked one, in the word or above it.
        let (mut wins, mut spread) = (blocked, raise.min(63));
        for _ in 0..LIMIT.ilog2() {
            wins |= wins >> (spread - spread / 2);
            spread /= 2;
        }
        self.lost = !wins & (u64::MAX >> raise.saturating_sub(free_above).min(63));
        // Take 1 from each running countdown, and start those of the strengths that lost.
        let mut borrow = blocked;
        for (word, strength) in self.countdowns.iter_mut().zip(STRENGTHS) {
            (*word, borrow) = ((*word ^ borrow) | (self.lost & strength), borrow & !*word);
        }
    }

    pub fn weakest_lost(&self) -> bool {
        self.lost & 2 != 0
    }
}
