//! What the two games share.

pub mod about;
pub(super) mod bitset;
/// An item waits for one step at a time, so its link lives at its own index and nothing is
/// allocated after the start.
pub mod calendar;
/// Vector logic is written once, against `Lanes`. `dispatch` builds it for each instruction set,
/// so one binary runs on every CPU and under Valgrind.
pub mod cpu;
/// A byte-by-byte loop mispredicts the end of nearly every number, and cannot start on a number
/// before the last one ends. Here one bit mask marks all the digits of a block, so the numbers in
/// it are independent, and each is converted eight digits at once in a 64-bit word.
pub mod digits;
pub mod judge;
pub(super) mod lanes;
pub mod memory;
pub mod registry;
pub mod solver;

/// The same logic left to the auto-vectoriser was no faster than scalar code, which is what earns
/// these intrinsics their `unsafe`.
#[clippy::msrv = "1.89"]
mod x86;
