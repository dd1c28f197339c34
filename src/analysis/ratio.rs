//! One time over another.

use crate::model::units::{ratio_digits, times};
use std::fmt;

/// With too few runs for an interval, only a gap wider than this is believed.
const BEYOND_DOUBT: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub estimate: f64,
    /// The ends of its 99% interval. None if there were too few runs for one.
    pub interval: Option<(f64, f64)>,
}

impl Ratio {
    pub const ONE: Self = Self { estimate: 1.0, interval: Some((1.0, 1.0)) };

    /// `reach` is how far the interval goes either way, in logarithms.
    pub fn new(estimate: f64, reach: Option<f64>) -> Self {
        Self { estimate, interval: reach.map(|reach| (estimate * (-reach).exp(), estimate * reach.exp())) }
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

    pub fn is_above_one(self) -> bool {
        self.ends().0 > 1.0
    }

    pub fn is_below_one(self) -> bool {
        self.ends().1 < 1.0
    }

    pub fn is_tie(self) -> bool {
        !self.is_above_one() && !self.is_below_one()
    }

    pub fn may_exceed(self, bound: f64) -> bool {
        self.ends().1 > bound
    }

    /// Half the interval's width, in logarithms, which is about a share.
    pub fn reach(self) -> f64 {
        (self.ends().1 / self.ends().0).ln() / 2.0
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
