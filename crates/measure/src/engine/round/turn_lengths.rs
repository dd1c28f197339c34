//! How long a turn must be, so that it leaves a contender's time as it is.
//!
//! Each turn starts with the caches that the others left, so short turns cost more. But they also follow the
//! machine more closely.

use std::collections::HashMap;
use std::time::Duration;

const SHORT_TURN: Duration = Duration::from_millis(10);
const LONG_TURN: Duration = Duration::from_millis(30);

/// What the trials on one board have shown of each contender.
#[derive(Default)]
pub struct TurnLengths(HashMap<String, Finding>);

#[derive(Clone, Copy)]
enum Finding {
    UnchangedBy(Duration),
    /// The long ones are yet to be tried.
    SlowedByShortTurns,
    TakesNoTurns,
}

impl TurnLengths {
    pub fn is_settled(&self, contender: &str) -> bool {
        matches!(self.0.get(contender), Some(Finding::UnchangedBy(_) | Finding::TakesNoTurns))
    }

    pub fn note(&mut self, contender: &str, turn: Duration, is_slowed: bool) {
        let finding = match is_slowed {
            false => Finding::UnchangedBy(turn),
            true if turn == SHORT_TURN => Finding::SlowedByShortTurns,
            true => Finding::TakesNoTurns,
        };
        self.0.insert(contender.to_owned(), finding);
    }

    pub fn refuse(&mut self, contender: &str) {
        self.0.insert(contender.to_owned(), Finding::TakesNoTurns);
    }

    /// None if any of them takes no turns. If only the others did, what that costs would be in their ratios.
    pub fn for_all(&self, contenders: &[&str]) -> Option<Duration> {
        let mut longest = SHORT_TURN;
        for finding in contenders.iter().filter_map(|&contender| self.0.get(contender)) {
            longest = longest.max(match finding {
                Finding::UnchangedBy(turn) => *turn,
                Finding::SlowedByShortTurns => LONG_TURN,
                Finding::TakesNoTurns => return None,
            });
        }
        Some(longest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_get_longer_before_a_whole_group_gives_them_up() {
        let mut lengths = TurnLengths::default();
        lengths.note("stream", SHORT_TURN, false);
        lengths.note("chase", SHORT_TURN, true);
        assert_eq!(lengths.for_all(&["stream", "chase"]), Some(LONG_TURN));
        assert!(lengths.is_settled("stream") && !lengths.is_settled("chase"));

        lengths.note("chase", LONG_TURN, true);
        assert_eq!(lengths.for_all(&["stream", "chase"]), None);
        assert_eq!(lengths.for_all(&["stream", "newcomer"]), Some(SHORT_TURN));
    }
}
