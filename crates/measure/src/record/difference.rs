//! What sampling shows of two contenders.

use super::units::Nanos;

/// Where the time moved between two contenders on one input.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "details", derive(serde::Serialize, serde::Deserialize))]
pub struct Difference {
    pub names: [String; 2],
    pub input: String,
    pub times: [Nanos; 2],
    /// The largest change first, without those that chance in the sampling could explain.
    pub lines: Vec<Moved>,
    pub functions: Vec<Moved>,
}

/// A line or a function, in both contenders.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "details", derive(serde::Serialize, serde::Deserialize))]
pub struct Moved {
    /// The line's text, or the function's name.
    pub text: String,
    /// A line's file and number, on each side that ran it.
    pub places: [Option<(String, u32)>; 2],
    pub times: [Nanos; 2],
}

impl Moved {
    /// Negative where the second is faster.
    pub fn change(&self) -> f64 {
        self.times[1].0 - self.times[0].0
    }
}
