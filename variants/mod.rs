//! The contenders, and the parts that the two games share.
//!
//! Everything below pastes into a judge: one thread, `std` only, editions 2021 and 2024. A file
//! names the others as `super::FILE`, which is how `constlab export` finds what it needs.
// Indices are positions in the game, as in the docs.
#![allow(clippy::needless_range_loop)]

pub mod about;
mod bitset;
mod calendar;
pub mod cpu;
pub mod digits;
#[cfg(test)]
pub mod judge;
mod lanes;
pub mod memory;
pub mod solver;
pub mod split;
pub mod token;

#[clippy::msrv = "1.89"]
mod x86;
