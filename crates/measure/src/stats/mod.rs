//! What a record shows. Everything here is a pure function of it.

mod causes;
pub mod compare;
mod factors;
mod findings;
mod fit;
mod growth;
mod head_to_head;
pub mod ranking;
mod ratio;
mod reversals;

pub use causes::Explanation;
pub use factors::{Grid, Interaction};
pub use findings::Findings;
pub use fit::{Estimate, Fit};
pub use growth::Exponent;
pub use head_to_head::{HeadToHead, Measure};
pub use ranking::Standing;
pub use ratio::Ratio;
pub use reversals::{LEVEL, Place, Reading};
