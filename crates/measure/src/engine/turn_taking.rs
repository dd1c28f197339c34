//! Who may take turns, and how long those are.

use super::Contender;
use crate::stats::{LogRatio, critical_value};
use std::collections::HashMap;
use std::time::Duration;

/// Short turns follow the machine most closely. The long ones are for a board on which they slow someone.
const SHORT_TURN: Duration = Duration::from_millis(6);
const LONG_TURN: Duration = Duration::from_millis(18);

/// Each turn starts with the caches that the others left. A first trial has turns this many times shorter,
/// which magnify most of that cost, so that one that passes it needs no other.
const MAGNIFICATION: u32 = 3;
const MOST_TRIALS: usize = 6;
/// The chance, both ways, that noise alone is taken for a slowdown.
const ERROR_RATE: f64 = 0.1;

/// What turns may cost a contender. A program's time is also read against a limit. A variant's is only read
/// against its rivals', which mostly pay alike, and without turns that takes ten times the rounds.
pub(super) fn most_slowdown(contender: &dyn Contender) -> f64 {
    if contender.has_a_time_limit() { 1.06 } else { 1.15 }
}

/// One contender's trials of one length of turn: the log of each time in turns over the next time alone.
#[derive(Default)]
pub(super) struct Evidence(Vec<f64>);

impl Evidence {
    /// Adds a trial. Says whether turns leave the contender's time as it is, unless that takes another.
    /// Where noise hides what they cost, they are worth the most, and so they stay.
    pub fn weigh(&mut self, slowdown: f64, most: f64) -> Option<bool> {
        if slowdown.is_infinite() {
            return Some(false);
        }
        self.0.push(slowdown.ln());
        let mean = LogRatio::of_sample(&self.0);
        let margin = mean.standard_error().map(|error| error * critical_value(ERROR_RATE, self.0.len() - 1));
        if mean.value < most.ln() {
            Some(true)
        } else if margin.is_some_and(|margin| mean.value - margin > most.ln() / 2.0) {
            Some(false)
        } else {
            (self.0.len() == MOST_TRIALS).then_some(true)
        }
    }
}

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

    pub fn magnified_turn(&self) -> Duration {
        self.turn / MAGNIFICATION
    }

    pub fn is_new(&self, contender: &str) -> bool {
        !self.effects.contains_key(contender)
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
    fn turns_are_given_up_for_a_steady_slowdown_and_not_for_noise() {
        let verdict = |slowdowns: &[f64]| {
            let mut evidence = Evidence::default();
            slowdowns.iter().find_map(|&slowdown| evidence.weigh(slowdown, 1.06))
        };
        assert_eq!([verdict(&[1.15, 1.12, 1.18]), verdict(&[f64::INFINITY])], [Some(false); 2]);
        assert_eq!(
            [verdict(&[1.04]), verdict(&[1.2, 0.9]), verdict(&[1.5, 0.9, 1.3, 0.85, 1.2, 1.0])],
            [Some(true); 3]
        );
        assert_eq!(verdict(&[1.5, 1.5]), None);
    }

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
