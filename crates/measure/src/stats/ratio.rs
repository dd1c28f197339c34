//! One time over another, and what that shows.

use crate::record::units::{ratio_digits, times};
use std::fmt;

/// Two times tie if they are shown to be within this factor of each other.
pub const TIE: f64 = 1.02;
/// With too few runs for an interval, only a gap wider than this is believed.
const BEYOND_DOUBT: f64 = 2.0;

/// The least that a ratio is taken to move from one run of the lab to the next, beyond what its rounds show. Code that differs
/// in speed also differs in what a neighbour on the machine costs it. docs/method.md says what was seen.
const DRIFT_OF_EQUALS: f64 = 0.003;
const DRIFT_AT_TWICE: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub estimate: f64,
    /// The ends of its 99% interval. None if there were too few runs for one.
    pub interval: Option<(f64, f64)>,
}

/// What the second's time over the first's shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// With the index of the faster side.
    Win(usize),
    Tie,
    TooClose,
    TooFewRuns,
}

impl Ratio {
    pub const ONE: Self = Self { estimate: 1.0, interval: Some((1.0, 1.0)) };

    /// `half_width` is that of the rounds alone, in logarithms.
    pub(super) fn measured(estimate: f64, half_width: Option<f64>) -> Self {
        let factor = half_width.map(|half_width| (half_width + Self::drift(estimate)).exp());
        Self::within(estimate, factor.map(|factor| (estimate / factor, estimate * factor)))
    }

    /// What is added to the half-width of a ratio's interval.
    pub fn drift(ratio: f64) -> f64 {
        DRIFT_OF_EQUALS + (DRIFT_AT_TWICE - DRIFT_OF_EQUALS) * ratio.log2().abs().min(1.0)
    }

    pub fn within(estimate: f64, interval: Option<(f64, f64)>) -> Self {
        Self { estimate, interval }
    }

    pub fn inverse(self) -> Self {
        Self::within(1.0 / self.estimate, self.interval.map(|(low, high)| (1.0 / high, 1.0 / low)))
    }

    fn ends(self) -> (f64, f64) {
        self.interval.unwrap_or((self.estimate / BEYOND_DOUBT, self.estimate * BEYOND_DOUBT))
    }

    pub fn low(self) -> Option<f64> {
        self.interval.map(|ends| ends.0)
    }

    pub fn high(self) -> Option<f64> {
        self.interval.map(|ends| ends.1)
    }

    /// In logarithms, which is about a share.
    pub fn half_width(self) -> f64 {
        (self.ends().1 / self.ends().0).ln() / 2.0
    }

    pub fn is_above(self, bound: f64) -> bool {
        self.ends().0 > bound
    }

    pub fn is_below(self, bound: f64) -> bool {
        self.ends().1 < bound
    }

    pub fn is_above_one(self) -> bool {
        self.is_above(1.0)
    }

    pub fn is_below_one(self) -> bool {
        self.is_below(1.0)
    }

    /// For the second's time over the first's: the index of the side that is shown to be faster.
    pub fn winner(self) -> Option<usize> {
        (self.is_above_one() || self.is_below_one()).then(|| usize::from(self.is_below_one()))
    }

    pub fn is_tie(self) -> bool {
        self.reading() == Reading::Tie
    }

    pub fn reading(self) -> Reading {
        match self.winner() {
            Some(side) => Reading::Win(side),
            None if self.is_above(1.0 / TIE) && self.is_below(TIE) => Reading::Tie,
            None if self.half_width() < BEYOND_DOUBT.ln() / 2.0 => Reading::TooClose,
            None => Reading::TooFewRuns,
        }
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.interval {
            Some((low, high)) if low == high => f.write_str(&times(self.estimate)),
            Some((low, high)) => {
                write!(f, "{} ({}–{})", times(self.estimate), ratio_digits(low), ratio_digits(high))
            }
            None => write!(f, "{} (too few runs)", times(self.estimate)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Ratio, Reading};

    #[test]
    fn a_tie_is_shown_to_be_within_two_percent() {
        let reading = |estimate, interval| Ratio::within(estimate, interval).reading();
        assert_eq!(reading(1.0, Some((0.99, 1.01))), Reading::Tie);
        assert_eq!(reading(1.04, Some((0.97, 1.11))), Reading::TooClose);
        assert_eq!(reading(1.5, Some((0.6, 3.75))), Reading::TooFewRuns);
        assert_eq!(reading(1.5, None), Reading::TooFewRuns);
        assert_eq!(
            [reading(2.1, None), reading(0.99, Some((0.985, 0.995)))],
            [Reading::Win(0), Reading::Win(1)]
        );
    }
}
