//! The result of a game of `token`.

use std::fmt;

/// Who wins under best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    /// The player who starts.
    First,
    /// The other one.
    Second,
}

impl Winner {
    pub(crate) fn when_start_loses(loses: bool) -> Self {
        if loses { Self::Second } else { Self::First }
    }
}

impl fmt::Display for Winner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::First { "1" } else { "2" })
    }
}
