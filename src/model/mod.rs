//! Plain data: the run record, verdicts, units, and random numbers.

pub mod average;
pub mod fingerprint;
mod matrix;
pub mod profile;
mod record;
mod rng;
mod stored;
pub mod text;
pub mod trace;
pub mod units;
mod verdict;

pub use matrix::*;
pub use record::*;
pub use rng::Rng;
pub use stored::FORMAT;
pub use verdict::{Failure, SkipReason, Verdict};
