//! A benchmarking and constant-factor optimization lab.
//!
//! Interchangeable implementations of an algorithm sit behind [`Solver`]. The lab checks them
//! against an oracle, times them in shuffled rounds of fresh processes, ranks them by their worst
//! case, and writes a report that says which wins and why.
//! Callgrind counts their instructions. Criterion and iai-callgrind can also run them alone.
//!
//! Either way in is a bench target with `harness = false`, which `cargo bench` then runs:
//!
//! - [`Bench`] ranks a few functions over any types. See `examples/search`.
//! - [`Problem`] adds a judge's text format and an oracle, and with them programs, `stress` and
//!   `hunt`. See `examples/components`.
//!
//! ```
//! let bench = constlab::Bench::new("largest", 100_000)
//!     .input("random", |rng, n| Vec::from_iter((0..n).map(|_| rng.bits())))
//!     .variant("max", |values| values.iter().copied().max())
//!     .variant("reduce", |values| values.iter().copied().reduce(u64::max));
//! assert_eq!(bench.check(), Ok(())); // In a bench target: constlab::bench_main!(bench);
//! ```
//!
//! A bench needs none of the default features, and builds much sooner without them.
//!
//! | Module | Job | Feature |
//! |:--|:--|:--|
//! | `commands` | The `constlab` command: arguments in, one call, text out | `cli` |
//! | `problems` | What only the command does with a lab: `list`, `verify`, `scale`, `export` | `cli` |
//! | `ordinary` | The variants as criterion's or iai-callgrind's own benchmarks | `criterion`, `iai` |
#![warn(missing_docs)]

#[cfg(feature = "cli")]
mod commands;
#[cfg(any(feature = "criterion", all(feature = "iai", unix)))]
mod ordinary;
#[cfg(feature = "cli")]
mod problems;

#[cfg(feature = "games")]
#[doc(inline)]
pub use constlab_lab::cores;
#[doc(inline)]
pub use constlab_lab::{
    About, AnyType, Bench, Complexity, Generator, InputError, Lab, OneType, Problem, Reader, Rng, Solver,
    Spec, Variant, bench_main, drop_later, grid,
};

#[cfg(doctest)]
#[doc = include_str!("../docs/rust-functions.md")]
struct Recipes;

/// For this crate's macros only. It may change in any release.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "cli")]
    pub use crate::commands::cli_main;
    #[cfg(feature = "criterion")]
    pub use crate::ordinary::criterion_main::criterion_main;
    #[cfg(all(feature = "iai", unix))]
    pub use crate::ordinary::iai_main::{add_pending_jobs, iai_callgrind, iai_main};
    pub use constlab_lab::__bench_target as bench_target;
    pub use constlab_lab::__private::{CountingAllocator, serve};
}

/// iai-callgrind does not build for Windows, so there this defines a `main` that says so.
#[cfg(all(feature = "iai", windows))]
#[macro_export]
macro_rules! iai_main {
    ($lab:expr) => {
        fn main() -> ::std::process::ExitCode {
            let _unused = || $lab;
            ::std::eprintln!("constlab: iai-callgrind needs Valgrind, which does not run on Windows");
            ::std::process::ExitCode::from(2)
        }
    };
}
