//! Rust code as contenders: a `Bench` or a `Problem`, its workers, and the ranking of its variants.

#[macro_use]
mod grid;

pub mod baseline;
pub mod bench;
pub mod cargo;
#[cfg(feature = "cli")]
pub mod commands;
pub mod contender;
#[cfg(feature = "games")]
pub mod cores;
#[cfg(feature = "games")]
pub mod games;
mod hang;
pub mod heap;
pub mod judges;
#[cfg(any(feature = "criterion", all(feature = "iai", unix)))]
pub mod ordinary;
pub mod problem;
pub mod profiles;
pub mod rank;
pub mod sides;
mod sweep;
pub mod worker;
