//! The result of a game of `token`.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    First,
    Second,
}

impl Winner {
    pub fn when_start_loses(loses: bool) -> Self {
        if loses { Self::Second } else { Self::First }
    }
}

impl fmt::Display for Winner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::First { "1" } else { "2" })
    }
}
