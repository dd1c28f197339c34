//! Solves a game from its weakest strengths alone, and proves that the rest do not matter.
//!
//! A state looks at stronger ones only as far as the first blocked strength. So a sweep may leave
//! out all strengths above a *front*: while the front is blocked, everything below it is exact.
//! When it is free on a cell with a raise, the strengths that could be raised past it become
//! unknown, and the front falls below them. There it meets a blocked strength k, which holds it
//! for some k / 2 cells. A front that starts at a few times √n therefore tends to last n cells.

use super::reach::Reach;
use super::weak_strengths::Word;

/// The front fell into the weak word, after this many cells.
#[allow(dead_code, reason = "the tests read it, to end their cases just before a collapse")]
pub struct Collapse(pub usize);

pub trait FrontSweep {
    /// Follows at least the strengths up to each block's planned front, as far as they are exact.
    /// Those fronts are above the weak word. Returns that word as it is on the first cell.
    fn sweep(reach: &Reach, fronts: &[usize]) -> Result<Word, Collapse>;
}

/// Whether a raise, on a cell with `time` cells after it, can make a state unknown. With none, a
/// state looks at no stronger one. One that reaches the goal wins whatever they are.
#[inline(always)]
pub fn can_lower_front(raise: u32, time: usize) -> bool {
    raise != 0 && (raise as usize) < time
}
