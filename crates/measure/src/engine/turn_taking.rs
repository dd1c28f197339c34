//! Who may take turns, and how long those are.

use std::collections::HashMap;
use std::time::Duration;

/// Short turns follow the machine most closely. The long ones are for a board on which they slow someone.
const SHORT_TURN: Duration = Duration::from_millis(6);
const LONG_TURN: Duration = Duration::from_millis(18);

/// What the trials on one board have shown.
pub(super) struct TurnTaking {
    pub turn: Duration,
    effects: HashMap<String, Effect>,
}

/// What turns do to the time of a contender that has been tried in them.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    None,
    /// The long ones are yet to be tried.
    SlowerInShortTurns,
    Slower,
}

impl TurnTaking {
    pub fn new() -> Self {
        Self { turn: SHORT_TURN, effects: HashMap::new() }
    }

    pub fn is_known(&self, contender: &str) -> bool {
        matches!(self.effects.get(contender), Some(Effect::None | Effect::Slower))
    }

    pub fn is_refused(&self, contender: &str) -> bool {
        self.effects.get(contender) == Some(&Effect::Slower)
    }

    /// Turns cost everyone a few percent. If only some of a group took them, that would be in their ratios.
    pub fn suit_all<'n>(&self, mut group: impl Iterator<Item = &'n str>) -> bool {
        group.all(|contender| self.effects.get(contender).is_none_or(|&effect| effect == Effect::None))
    }

    /// Of a trial of turns of this length. One that short turns slow is tried again with long ones.
    pub fn note(&mut self, contender: &str, turn: Duration, is_unchanged: bool) {
        let effect = match is_unchanged {
            true => Effect::None,
            false if turn == SHORT_TURN => Effect::SlowerInShortTurns,
            false => Effect::Slower,
        };
        if effect == Effect::SlowerInShortTurns {
            self.turn = LONG_TURN;
        }
        self.effects.insert(contender.to_owned(), effect);
    }

    pub fn refuse(&mut self, contender: &str) {
        self.effects.insert(contender.to_owned(), Effect::Slower);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_get_longer_before_a_whole_group_gives_them_up() {
        let mut taking = TurnTaking::new();
        taking.note("sum", SHORT_TURN, true);
        taking.note("stream", SHORT_TURN, true);
        taking.note("chase", SHORT_TURN, false);
        assert!(taking.turn == LONG_TURN && !taking.is_known("chase"));
        assert!(!taking.suit_all(["stream", "chase"].into_iter()));

        taking.note("chase", LONG_TURN, false);
        assert!(taking.is_refused("chase") && !taking.suit_all(["stream", "chase"].into_iter()));
        assert!(taking.suit_all(["stream", "sum"].into_iter()));
    }
}
