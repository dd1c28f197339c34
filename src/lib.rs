//! A benchmarking and constant-factor optimization lab.
//!
//! Interchangeable implementations of an algorithm sit behind [`Solver`]. The lab checks them
//! against an oracle, times them in shuffled rounds of fresh processes, ranks them by their worst
//! case, and writes a report that says which wins and why. Criterion samples their growth with the
//! size, and Callgrind counts their instructions. Criterion and iai-callgrind can also run them alone.
//!
//! Either way in is a bench target with `harness = false`, which `cargo bench` then runs:
//!
//! - [`Bench`] ranks a few functions over any types. See `examples/search`.
//! - [`Problem`] adds a judge's text format and an oracle, and with them programs, `stress` and
//!   `hunt`. See `examples/components`.
//!
//! The features `cli`, `criterion`, `games` and `iai` are on by default. A bench needs none of them, and
//! builds much sooner without.

// The unit tests need the features, and Cargo has no `required-features` for them.
#![cfg(any(not(test), feature = "cli"))]

// Each of these uses only those in the groups after its own, which tests/cli/layers.rs checks.
mod cli;

mod lab;
#[cfg(feature = "cli")]
mod programs;

mod profile;
#[cfg(feature = "cli")]
mod search;

#[cfg(feature = "cli")]
mod format;

mod report;

mod engine;

mod stats;

mod os;

mod record;

#[clippy::msrv = "1.82"]
#[path = "../variants/mod.rs"]
mod variants;

/// The text of `variants/`, for `export` and for profiles.
#[cfg(feature = "games")]
static VARIANT_SOURCES: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/variants");

pub use lab::bench::Bench;
#[cfg(feature = "games")]
pub use lab::cores;
pub use lab::problem::{Generator, InputError, Lab, Problem, Reader, Spec, Variant};
pub use record::Rng;
pub use variants::common::about::{About, Complexity};
/// See the example of [`Problem`].
pub use variants::common::solver::Solver;

/// For this crate's macros only. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::cli::*;
    pub use crate::lab::bench::identity::{Opaque, Probe};
    pub use crate::lab::cargo::BenchTarget;
    pub use crate::lab::heap::CountingAllocator;
}

/// Defines `main` for a bench target (`harness = false`) over the given [`Lab`], and
/// installs the global allocator that measures peak memory.
///
/// `cargo bench [-- FILTER] [--quick]` then verifies, times, counts and ranks every variant, and
/// writes `reports/latest/`.
///
/// `bench_main!(lab, allocator = mimalloc::MiMalloc)` measures with that allocator. If the program has a
/// `#[global_allocator]` already, write `bench_main!(lab, no_allocator)`; there are then no heap figures.
///
/// ```standalone_crate
/// # mod target {
/// constlab::bench_main!(constlab::Lab::built_in());
/// # pub fn start() { main(); } }
/// # fn printed(words: &[&str]) -> String {
/// #     if std::env::args().len() > 1 { target::start(); std::process::exit(0); }
/// #     let output = std::process::Command::new(std::env::current_exe().unwrap()).args(words).output();
/// #     String::from_utf8(output.unwrap().stdout).unwrap()
/// # }
///
/// // What that program prints, given these arguments:
/// assert!(printed(&["--bench", "--list"]).contains("split/soa-fused/rising"));
/// ```
#[macro_export]
macro_rules! bench_main {
    ($lab:expr $(,)?) => {
        $crate::bench_main!($lab, allocator = ::std::alloc::System);
    };
    ($lab:expr, allocator = $allocator:path $(,)?) => {
        #[global_allocator]
        static HEAP: $crate::__private::CountingAllocator<$allocator> =
            $crate::__private::CountingAllocator($allocator);

        $crate::bench_main!($lab, no_allocator);
    };
    ($lab:expr, no_allocator $(,)?) => {
        fn main() -> ::std::process::ExitCode {
            #[allow(unused_imports)]
            use $crate::__private::Opaque as _;
            match &$lab {
                lab => {
                    $crate::__private::Probe(lab).fingerprint_inputs();
                    $crate::__private::bench_main(lab.as_ref(), $crate::__bench_target!())
                }
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __bench_target {
    () => {
        $crate::__private::BenchTarget {
            manifest_folder: env!("CARGO_MANIFEST_DIR"),
            crate_name: env!("CARGO_CRATE_NAME"),
        }
    };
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
