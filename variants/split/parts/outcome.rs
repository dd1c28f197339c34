//! The result of a game of `split` under best play.

use std::fmt;

/// Whether the player to move wins, and the element that is left at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// Whether the player to move wins.
    pub wins: bool,
    /// The element that is left.
    pub element: u32,
}

impl Outcome {
    /// A single element: the player to move has lost.
    pub fn stuck(element: u32) -> Self {
        Self { wins: false, element }
    }

    /// One number that the mover wants high: `element + 1` for a win, its negative for a loss.
    /// A state's score is minus the least score among its children.
    #[inline(always)]
    pub fn score(self) -> i64 {
        let size = i64::from(self.element) + 1;
        if self.wins { size } else { -size }
    }

    /// The outcome that has this score.
    #[inline(always)]
    pub fn from_score(score: i64) -> Self {
        Self { wins: score > 0, element: (score.abs() - 1) as u32 }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.wins { "Alice" } else { "Bob" }, self.element)
    }
}
