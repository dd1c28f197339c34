//! What only the `constlab` command does with a lab.

pub mod export;
#[cfg(test)]
mod hunt_tests;
pub mod inputs;
pub mod list;
pub mod scale;
pub mod verify;
