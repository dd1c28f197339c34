//! How long a turn must be, so that it leaves a contender's time as it is.
//!
//! Each turn starts with the caches that the others left, so short turns cost more. But they also follow the
//! machine more closely.

use crate::record::Cell;
use crate::record::units::Bytes;
use std::collections::HashMap;
use std::time::Duration;

const SHORT_TURN: Duration = Duration::from_millis(10);
/// A turn that will not do is made this many times as long.
const LENGTHENING: u32 = 3;
/// Fetching this much from memory again takes about a tenth of a short turn. Trials on a noisy machine would
/// miss such a cost in one run and find it in the next, so those who hold more never get short turns.
const LARGE: Bytes = Bytes(10_000_000);

/// What the trials on one board have shown of each contender.
#[derive(Default)]
pub struct TurnLengths(HashMap<String, Finding>);

#[derive(Clone, Copy)]
enum Finding {
    UnchangedBy(Duration),
    /// Longer ones are yet to be tried, once.
    SlowedBy(Duration),
    TakesNoTurns,
}

impl TurnLengths {
    pub fn is_settled(&self, contender: &str) -> bool {
        matches!(self.0.get(contender), Some(Finding::UnchangedBy(_) | Finding::TakesNoTurns))
    }

    pub fn note(&mut self, contender: &str, turn: Duration, is_slowed: bool) {
        let finding = match is_slowed {
            false => Finding::UnchangedBy(turn),
            true if self.0.contains_key(contender) => Finding::TakesNoTurns,
            true => Finding::SlowedBy(turn),
        };
        self.0.insert(contender.to_owned(), finding);
    }

    pub fn refuse(&mut self, contender: &str) {
        self.0.insert(contender.to_owned(), Finding::TakesNoTurns);
    }

    /// None if any of them takes no turns. If only the others did, what that costs would be in their ratios.
    pub fn for_all(&self, cells: &[&Cell]) -> Option<Duration> {
        let has_a_large_one = cells.iter().any(|cell| cell.peak > Some(LARGE));
        let mut longest = if has_a_large_one { SHORT_TURN * LENGTHENING } else { SHORT_TURN };
        for finding in cells.iter().filter_map(|cell| self.0.get(&cell.contender)) {
            longest = longest.max(match *finding {
                Finding::UnchangedBy(turn) => turn,
                Finding::SlowedBy(turn) => turn * LENGTHENING,
                Finding::TakesNoTurns => return None,
            });
        }
        Some(longest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cell(contender: &str, megabytes: u64) -> Cell {
        Cell { contender: contender.to_owned(), peak: Some(Bytes(megabytes * 1_000_000)), ..Cell::default() }
    }

    #[test]
    fn turns_get_longer_once_before_a_whole_group_gives_them_up() {
        let [calm, chase, newcomer] = ["calm", "chase", "newcomer"].map(|name| cell(name, 2));
        let mut lengths = TurnLengths::default();
        lengths.note("calm", SHORT_TURN, false);
        lengths.note("chase", SHORT_TURN, true);
        assert_eq!(lengths.for_all(&[&calm, &chase]), Some(Duration::from_millis(30)));
        assert!(lengths.is_settled("calm") && !lengths.is_settled("chase"));

        lengths.note("chase", Duration::from_millis(30), true);
        assert_eq!(lengths.for_all(&[&calm, &chase]), None);
        assert_eq!(lengths.for_all(&[&calm, &newcomer]), Some(SHORT_TURN));
    }

    #[test]
    fn a_group_with_a_large_working_set_gets_no_short_turns_whatever_its_trials_showed() {
        let [small, large] = [cell("small", 8), cell("large", 33)];
        let mut lengths = TurnLengths::default();
        lengths.note("large", SHORT_TURN, false);
        assert_eq!(lengths.for_all(&[&small, &large]), Some(Duration::from_millis(30)));

        lengths.note("small", Duration::from_millis(30), true);
        assert_eq!(lengths.for_all(&[&small, &large]), Some(Duration::from_millis(90)));
    }
}
