//! What a record shows. Everything here is a pure function of it.

pub mod compare;
pub mod effects;
mod growth;
mod ranking;
mod referee;
#[cfg(test)]
mod tests;

pub use growth::{exponent, lead_changes, leader, sweep_points};
pub use ranking::{Standing, ranking, standings};
pub use referee::{Referee, worst_case_ratio};
