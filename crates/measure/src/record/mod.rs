//! Plain data: the run record, verdicts, units, and random numbers.

pub mod average;
mod cell;
mod collect;
mod difference;
mod family;
pub mod fingerprint;
mod format_1;
mod json;
mod matrix;
mod order;
mod rng;
mod run;
mod stored;
pub mod text;
pub mod units;
mod verdict;

pub use cell::{Cell, Counts, Occupancy, Sample};
pub use collect::CollectVec;
pub use difference::{Difference, Moved};
pub use family::{Level, Whole};
pub use json::{from_json, parse_json};
pub use matrix::*;
pub use order::sort_by;
pub use rng::Rng;
pub use run::*;
pub use stored::FORMAT;
pub use verdict::{Failure, SkipReason, Verdict};
