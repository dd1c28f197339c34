//! What a record shows. Everything here is a pure function of it.

mod by_round;
mod causes;
pub mod compare;
mod doubts;
mod estimate;
mod factors;
mod findings;
mod fit;
mod growth;
mod head_to_head;
mod layout_luck;
pub mod ranking;
mod ratio;
mod student;
mod trimmed;

pub use causes::Explanation;
pub use doubts::{Doubt, FirstCall};
pub use estimate::Estimate;
pub(crate) use estimate::{ERROR_RATE, LogRatio};
pub use factors::{Grid, Interaction};
pub use findings::Findings;
pub use fit::Fit;
pub use growth::{Exponent, Lead};
pub use head_to_head::{HeadToHead, Measure};
pub use layout_luck::allowing_for_layouts;
pub use ranking::Standing;
pub use ratio::{Ratio, Reading, TIE};
pub(crate) use student::critical_value;
pub use trimmed::trimmed_ratio;
