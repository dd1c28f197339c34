//! The contenders. `README.md` has their family tree, and an index of their parts.
//!
//! Everything below pastes into a judge: one thread, `std` only, editions 2021 and 2024, and
//! nothing from `src/`.
// Indices are positions in the game, as in the docs.
#![allow(clippy::needless_range_loop)]

#[cfg_attr(
    not(feature = "cli"),
    allow(unused, reason = "the lab needs a few of these, and the games and `solve` the rest")
)]
pub mod common;
#[cfg(feature = "games")]
pub mod split;
#[cfg(test)]
mod tests;
#[cfg(feature = "games")]
pub mod token;
