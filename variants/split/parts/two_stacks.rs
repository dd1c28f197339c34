//! A sliding window as two stacks, with no branch that depends on a score.
//!
//! Plainly, a queue is a stack to push on and a stack to pop from, and each entry holds its score and
//! the least score under it. When the second is empty, the first is turned over into it.
//!
//! Nothing is read from the middle of the first, so one running minimum serves it. Nothing needs the
//! scores of the second, so the minima replace them where they lie. Popping is then an index.

use super::fill_by_length::Window;

/// Two stacks, of eight bytes an entry, which are turned over in place.
pub struct TwoStacks {
    /// Up to `turned`, each is the least score from its place up to there. The rest are as pushed.
    entries: Vec<i64>,
    /// The place of the first entry.
    start: usize,
    turned: usize,
    least_since_turn: i64,
}

impl Default for TwoStacks {
    fn default() -> Self {
        Self { entries: Vec::new(), start: 0, turned: 0, least_since_turn: i64::MAX }
    }
}

impl TwoStacks {
    #[inline]
    fn turn_over(&mut self, first: usize) {
        self.entries.drain(..first - self.start);
        let mut least = i64::MAX;
        for entry in self.entries.iter_mut().rev() {
            least = least.min(*entry);
            *entry = least;
        }
        (self.start, self.turned, self.least_since_turn) = (first, first + self.entries.len(), i64::MAX);
    }
}

impl Window for TwoStacks {
    #[inline(always)]
    fn push(&mut self, score: i64, _place: usize) {
        self.entries.push(score);
        self.least_since_turn = self.least_since_turn.min(score);
    }

    #[inline(always)]
    fn least_from(&mut self, first: usize) -> i64 {
        if first >= self.turned {
            self.turn_over(first);
        }
        self.entries.get(first - self.start).map_or(i64::MAX, |&least| least.min(self.least_since_turn))
    }
}
