//! A benchmarking and constant-factor optimization lab.
//!
//! Interchangeable implementations of an algorithm sit behind [`Solver`]. The lab checks them
//! against an oracle, times them with criterion, counts their instructions with iai-callgrind,
//! ranks them by their worst case, and writes a report that says which wins and why.
//!
//! To put your own problem in the lab, implement [`Problem`] and write a bench target
//! (`harness = false`) that holds only `constlab::bench_main!(Lab::new().with::<Yours>());`.
//! The crate in `examples/components` is a whole example.

mod analysis;
mod cli;
mod console;
mod files;
mod games;
mod hunt;
mod input;
mod lab;
mod measure;
mod problem;
mod process;
mod program;
mod race;
mod record;
mod report;
mod rng;
mod stats;
mod stress;
mod tools;
mod units;
#[clippy::msrv = "1.82"]
#[path = "../variants/mod.rs"]
mod variants;
mod verify;
mod worker;

pub use input::{InputError, Reader};
pub use lab::Lab;
pub use problem::{Generator, Problem, Spec, Variant};
pub use rng::Rng;
pub use variants::common::about::{About, Complexity};
pub use variants::common::solver::Solver;

/// For this crate's macros only. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::cli::{bench_main, cli_main};
    pub use crate::measure::iai::add_pending_job;
    pub use crate::worker::heap::CountingAllocator;
    pub use iai_callgrind;
}

/// Defines `main` as the `constlab` command line over the given [`Lab`], and installs the global
/// allocator that measures peak memory.
#[macro_export]
macro_rules! cli_main {
    ($lab:expr) => {
        #[global_allocator]
        static HEAP: $crate::__private::CountingAllocator = $crate::__private::CountingAllocator;

        fn main() -> ::std::process::ExitCode {
            $crate::__private::cli_main(&$lab)
        }
    };
}
