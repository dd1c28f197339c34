//! Who may take turns, and how long those are.

use std::collections::HashMap;
use std::time::Duration;

/// Short turns follow the machine most closely. The long ones are for a board on which they slow someone.
const SHORT_TURN: Duration = Duration::from_millis(6);
const LONG_TURN: Duration = Duration::from_millis(18);

/// Each turn starts with the caches that the others left. Turns this many times shorter magnify what that
/// costs, so that a single run shows it through the noise.
const MAGNIFICATION: u32 = 3;
/// A contender that is this much slower in those than alone would lose over 7% in the usual turns.
const MOST_MAGNIFIED_SLOWDOWN: f64 = 1.2;
/// Noise may slow a few trials, but not each of these.
const TRIALS: usize = 6;
/// Fewer will do once the factors by which they pass that bound multiply to this.
const BEYOND_NOISE: f64 = 2.0;

/// One contender's trials in a row: the factor by which each passed the bound.
#[derive(Default)]
pub(super) struct Evidence(Vec<f64>);

impl Evidence {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds a trial. Says whether turns leave the contender's time as it is, unless that takes another.
    pub fn weigh(&mut self, slowdown: f64) -> Option<bool> {
        if slowdown < MOST_MAGNIFIED_SLOWDOWN {
            return Some(true);
        }
        self.0.push(slowdown / MOST_MAGNIFIED_SLOWDOWN);
        let is_beyond_noise = self.0.len() >= TRIALS || self.0.iter().product::<f64>() > BEYOND_NOISE;
        is_beyond_noise.then_some(false)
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

    pub fn trial_turn(&self) -> Duration {
        self.turn / MAGNIFICATION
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
    fn one_quick_trial_clears_a_contender_and_only_several_slow_ones_refuse_it() {
        let verdict = |slowdowns: &[f64]| {
            let mut evidence = Evidence::default();
            slowdowns.iter().find_map(|&slowdown| evidence.weigh(slowdown))
        };
        assert_eq!([verdict(&[1.5, 1.5, 1.1]), verdict(&[1.3; 5])], [Some(true), None]);
        assert_eq!([verdict(&[1.3; 6]), verdict(&[1.8, 1.8]), verdict(&[f64::INFINITY])], [Some(false); 3]);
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
