//! Solves a game from its weakest strengths alone, and proves that the rest do not matter.
//!
//! A state looks at stronger ones only as far as the first blocked strength. So a sweep may leave
//! out all strengths above a *front*: while the front is blocked, everything below it is exact.
//! When it is free on a cell with a raise, the strengths that could be raised past it become
//! unknown, and the front falls below them. There it meets a blocked strength k, which holds it
//! for some k / 2 cells. A front that starts at a few times √n therefore tends to last n cells.
//!
//! The constants here decide only the speed: a sweep that ends with an answer has proved it.

use super::reach::Reach;
use super::weak_strengths::Word;
use super::winner::Winner;

/// The first front, in units of √n. Random raises with frequent small ones need 1 to 2.5.
const FIRST_FRONT: f64 = 2.75;
/// Past this front, in the same units, a second failure would cost too much.
const LAST_FRONT: f64 = 12.0;
/// How far the second front starts above the one that the first failure predicts.
const MARGIN: f64 = 1.4;
/// Raises of this size alone would need a front of about 6 √n.
const LARGE_RAISE: u32 = 16;

/// The front fell into the weak word, after this many cells.
pub struct Collapse(pub usize);

pub trait FrontSweep {
    /// Starts with at least the strengths up to `front`, which is above the weak word. Returns that
    /// word as it is on the first cell.
    fn sweep(reach: &Reach, front: usize) -> Result<Word, Collapse>;
}

/// Tries up to two fronts. None if neither lasts.
pub fn solve<S: FrontSweep>(reach: &Reach) -> Option<Winner> {
    if reach.strongest() < Word::LIMIT {
        return Some(Word::solve_alone(reach));
    }
    let cells = reach.raises.len() as f64;
    let front_at = |height: f64| reach.strongest().min(Word::LIMIT + (height * cells.sqrt()) as usize);
    let front = front_at(FIRST_FRONT);
    if front < reach.strongest() && has_long_runs(reach.raises, front) {
        return None;
    }
    let Collapse(lasted) = match S::sweep(reach, front) {
        Ok(weak) => return Some(weak.winner()),
        Err(collapse) => collapse,
    };
    // The cells that a front lasts grow as its square.
    let height = FIRST_FRONT * MARGIN * (cells / lasted as f64).sqrt();
    if height <= LAST_FRONT { S::sweep(reach, front_at(height)).ok().map(|weak| weak.winner()) } else { None }
}

/// Whether a raise, on a cell with `time` cells after it, can make a state unknown. With none, a
/// state looks at no stronger one. One that reaches the goal wins whatever they are.
#[inline(always)]
pub fn can_lower_front(raise: u32, time: usize) -> bool {
    raise != 0 && (raise as usize) < time
}

/// In a long stretch of large raises nearly every strength comes free, so the front falls far.
/// Finding that out by a sweep could waste most of one.
fn has_long_runs(raises: &[u32], front: usize) -> bool {
    raises.rchunks_exact(front).enumerate().any(|(index, stretch)| {
        stretch.iter().all(|&raise| raise >= LARGE_RAISE)
            && stretch.iter().any(|&raise| can_lower_front(raise, index * front))
    })
}
