//! What the two games share.

pub mod about;
pub(super) mod bitset;
pub(super) mod calendar;
pub mod cpu;
pub mod digits;
#[cfg(test)]
pub mod judge;
pub(super) mod lanes;
pub mod memory;
pub mod registry;
pub mod solver;

#[clippy::msrv = "1.89"]
mod x86;
