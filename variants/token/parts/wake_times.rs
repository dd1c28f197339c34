//! When each strength of a vector wakes, sliced by bit.
//!
//! Plainly, `wakes[k] = time + k + 1` when k loses, and k wakes when `wakes[k] == time`.
//!
//! Time counts cells from the last. A strength of 64 or more that loses in a block of 64 cells does
//! not wake in it, so the times are read and written only between blocks.

use super::weak_strengths::STRENGTHS;
use super::words::Words;

pub const BLOCK: usize = 1 << BLOCK_BITS;
const BLOCK_BITS: usize = 6;
/// Times wrap around.
const TIME_BITS: usize = 16;
/// Any longer, and a strength could seem due a whole turn early.
pub const LONGEST_WAIT: usize = (1 << TIME_BITS) - 2 * BLOCK;

/// Vector `j` of each array holds bit `j` of the numbers.
pub struct WakeTimes<W> {
    strengths: [W; TIME_BITS],
    times: [W; TIME_BITS],
}

impl<W: Words> WakeTimes<W> {
    /// At the goal, where every strength loses. `weakest` is a multiple of 64.
    #[inline(always)]
    pub fn new(weakest: usize) -> Self {
        let mut strengths = [W::all(0); TIME_BITS];
        for bit in 0..STRENGTHS.len() {
            strengths[bit] = W::all(STRENGTHS[bit]);
        }
        let weakest_in_word = W::from_fn(|index| (weakest + 64 * index) as u64);
        for bit in STRENGTHS.len()..TIME_BITS {
            strengths[bit] = W::all(0).wrapping_sub(weakest_in_word.shift_down(bit as u32).and(W::all(1)));
        }
        Self { strengths, times: strengths }
    }

    /// Sets `rows[i]` to those of `blocked` that wake at time `start + i`, and returns them all.
    #[inline(always)]
    pub fn wake(&self, start: usize, blocked: W, rows: &mut [W; BLOCK]) -> W {
        let mut due = blocked;
        for bit in BLOCK_BITS..TIME_BITS {
            due = due.without(self.times[bit].xor(W::all(spread_bit(start, bit))));
        }
        let by_low_bits = split_by_three_bits(due, &self.times[..3]);
        let by_high_bits = split_by_three_bits(W::all(u64::MAX), &self.times[3..]);
        for high in 0..8 {
            for low in 0..8 {
                rows[8 * high + low] = by_high_bits[high].and(by_low_bits[low]);
            }
        }
        due
    }

    /// Books the wake-ups of `rows[i]`, which lost at time `start + i`.
    #[inline(always)]
    pub fn book(&mut self, start: usize, rows: &[W; BLOCK]) {
        let (mut by_low_bits, mut by_high_bits) = ([W::all(0); 8], [W::all(0); 8]);
        for high in 0..8 {
            for low in 0..8 {
                by_low_bits[low] = by_low_bits[low].or(rows[8 * high + low]);
                by_high_bits[high] = by_high_bits[high].or(rows[8 * high + low]);
            }
        }
        let (mut lost, mut lost_at) = (W::all(0), [W::all(0); TIME_BITS]);
        for value in 0..8 {
            lost = lost.or(by_low_bits[value]);
            for bit in 0..3 {
                if value >> bit & 1 != 0 {
                    lost_at[bit] = lost_at[bit].or(by_low_bits[value]);
                    lost_at[bit + 3] = lost_at[bit + 3].or(by_high_bits[value]);
                }
            }
        }
        for bit in BLOCK_BITS..TIME_BITS {
            lost_at[bit] = W::all(spread_bit(start, bit));
        }
        // A ripple adder: the time of the loss, plus the strength, plus 1.
        let mut carry = W::all(u64::MAX);
        for bit in 0..TIME_BITS {
            let differ = lost_at[bit].xor(self.strengths[bit]);
            self.times[bit] = self.times[bit].without(lost).or(differ.xor(carry).and(lost));
            carry = carry.and(differ).or(self.strengths[bit].without(differ));
        }
    }
}

/// A word full of one bit of `number`.
#[inline(always)]
fn spread_bit(number: usize, bit: usize) -> u64 {
    ((number >> bit & 1) as u64).wrapping_neg()
}

/// The members of `set` for each value of the first three `slices`.
#[inline(always)]
fn split_by_three_bits<W: Words>(set: W, slices: &[W]) -> [W; 8] {
    let mut parts = [set; 8];
    for value in 0..8 {
        for bit in 0..3 {
            let part = parts[value];
            parts[value] =
                if value >> bit & 1 != 0 { part.and(slices[bit]) } else { part.without(slices[bit]) };
        }
    }
    parts
}
