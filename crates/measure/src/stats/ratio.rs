//! One time over another.

use crate::record::units::{ratio_digits, times};
use std::fmt;

/// With too few runs for an interval, only a gap wider than this is believed.
const BEYOND_DOUBT: f64 = 2.0;
/// A few erratic runs give an interval that reaches further than this factor, and says nothing. It
/// counts as none, and the gap must then be this wide.
const BEYOND_ERRATIC: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub estimate: f64,
    /// The ends of its 99% interval. None if there were too few runs for one.
    pub interval: Option<(f64, f64)>,
    /// The gap that is believed when there is no interval.
    doubt: f64,
    /// The part of the reach that no more runs would take away, in logarithms.
    allowance: f64,
}

impl Ratio {
    pub const ONE: Self = Self { estimate: 1.0, interval: Some((1.0, 1.0)), doubt: 1.0, allowance: 0.0 };

    /// The interval reaches as far either way as the `noise` and the `allowance` together, in logarithms.
    pub fn new(estimate: f64, noise: Option<f64>, allowance: f64) -> Self {
        match noise.map(|noise| (noise + allowance).exp()) {
            Some(factor) if factor > BEYOND_ERRATIC => Self::within(estimate, None).among_many(),
            factor => {
                let interval = factor.map(|factor| (estimate / factor, estimate * factor));
                Self { allowance, ..Self::within(estimate, interval) }
            }
        }
    }

    pub fn within(estimate: f64, interval: Option<(f64, f64)>) -> Self {
        Self { estimate, interval, doubt: BEYOND_DOUBT, allowance: 0.0 }
    }

    fn ends(self) -> (f64, f64) {
        self.interval.unwrap_or((self.estimate / self.doubt, self.estimate * self.doubt))
    }

    pub fn low(self) -> Option<f64> {
        self.interval.map(|ends| ends.0)
    }

    pub fn high(self) -> Option<f64> {
        self.interval.map(|ends| ends.1)
    }

    pub fn is_above_one(self) -> bool {
        self.is_above(1.0)
    }

    pub fn is_above(self, bound: f64) -> bool {
        self.ends().0 > bound
    }

    pub fn is_below(self, bound: f64) -> bool {
        self.ends().1 < bound
    }

    pub fn is_below_one(self) -> bool {
        self.is_below(1.0)
    }

    pub fn is_tie(self) -> bool {
        !self.is_above_one() && !self.is_below_one()
    }

    /// For the second's time over the first's: the index of the side that is shown to be faster.
    pub fn winner(self) -> Option<usize> {
        (!self.is_tie()).then(|| usize::from(self.is_below_one()))
    }

    /// With an interval that reaches at least this far down and up, if it has one.
    pub fn stretched(self, low: f64, high: f64) -> Self {
        Self { interval: self.interval.map(|ends| (ends.0.min(low), ends.1.max(high))), ..self }
    }

    /// Among many ratios, one of a few runs may be far out by chance.
    pub fn among_many(self) -> Self {
        Self { doubt: self.doubt.max(BEYOND_ERRATIC), ..self }
    }

    /// Half the interval's width, in logarithms, which is about a share.
    pub fn reach(self) -> f64 {
        (self.ends().1 / self.ends().0).ln() / 2.0
    }

    /// The part of that which more runs would narrow.
    pub fn noise(self) -> f64 {
        self.reach() - self.allowance
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.interval {
            Some((low, high)) if low == high => f.write_str(&times(self.estimate)),
            Some((low, high)) => {
                write!(f, "{} ({}–{})", times(self.estimate), ratio_digits(low), ratio_digits(high))
            }
            None => write!(f, "{} (no interval)", times(self.estimate)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Ratio;

    #[test]
    fn an_interval_that_says_nothing_hides_no_wide_gap() {
        let [narrow, wide] = [3.0, 96.0].map(|estimate| Ratio::new(estimate, Some(12.0), 0.0));
        assert!(narrow.is_tie() && wide.is_above_one());
        assert_eq!(wide.to_string(), "96.0× (no interval)");
    }
}
