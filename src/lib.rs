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

// Without a feature, what only it calls is unused, and so is never compiled to code.
#![cfg_attr(
    not(all(feature = "cli", feature = "criterion", feature = "iai")),
    allow(dead_code, unused_imports, unused_macros)
)]

// Each of these uses only those in the groups after its own, which tests/cli/layers.rs checks.
mod cli;

mod lab;
#[cfg(feature = "cli")]
mod programs;

mod profile;
#[cfg(feature = "cli")]
mod search;

#[cfg(feature = "games")]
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
    pub use crate::cli::bench_main;
    #[cfg(feature = "cli")]
    pub use crate::cli::commands::cli_main;
    #[cfg(feature = "criterion")]
    pub use crate::cli::ordinary::criterion::criterion_main;
    pub use crate::lab::bench::identity::{Opaque, Probe};
    pub use crate::lab::cargo::BenchTarget;
    pub use crate::lab::heap::CountingAllocator;
    #[cfg(feature = "iai")]
    pub use {
        crate::cli::ordinary::iai::iai_main, crate::lab::ordinary::iai_runner::add_pending_jobs,
        iai_callgrind,
    };
}

/// Defines `main` as the `constlab` command line over the given [`Lab`], and installs the global
/// allocator that measures peak memory.
///
/// ```standalone_crate
/// # mod target {
/// constlab::cli_main!(constlab::Lab::built_in());
/// # pub fn start() { main(); } }
/// # fn printed(words: &[&str]) -> String {
/// #     if std::env::args().len() > 1 { target::start(); std::process::exit(0); }
/// #     let output = std::process::Command::new(std::env::current_exe().unwrap()).args(words).output();
/// #     String::from_utf8(output.unwrap().stdout).unwrap()
/// # }
///
/// // What that program prints, given these arguments:
/// assert!(printed(&["list"]).contains("soa-fused"));
/// ```
#[cfg(feature = "cli")]
#[macro_export]
macro_rules! cli_main {
    ($lab:expr) => {
        #[global_allocator]
        static HEAP: $crate::__private::CountingAllocator<::std::alloc::System> =
            $crate::__private::CountingAllocator(::std::alloc::System);

        fn main() -> ::std::process::ExitCode {
            $crate::__private::cli_main($lab.as_ref())
        }
    };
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

/// Defines `main` for a bench target (`harness = false`) in which criterion runs every variant of
/// the given [`Lab`] on every generator, with its own flags, baselines and plots.
///
/// ```standalone_crate
/// # mod target {
/// constlab::criterion_main!(constlab::Lab::built_in());
/// # pub fn start() { main(); } }
/// # fn printed(words: &[&str]) -> String {
/// #     if std::env::args().len() > 1 { target::start(); std::process::exit(0); }
/// #     let output = std::process::Command::new(std::env::current_exe().unwrap()).args(words).output();
/// #     String::from_utf8(output.unwrap().stdout).unwrap()
/// # }
///
/// // What that program prints, given these arguments:
/// assert!(printed(&["--bench", "--list"]).contains("split/rising/soa-fused"));
/// ```
#[cfg(feature = "criterion")]
#[macro_export]
macro_rules! criterion_main {
    ($lab:expr) => {
        fn main() -> ::std::process::ExitCode {
            $crate::__private::criterion_main($lab.as_ref(), $crate::__bench_target!())
        }
    };
}

/// Defines `main` for a bench target (`harness = false`) in which iai-callgrind runs every variant
/// of the given [`Lab`] on every generator, with its own flags, baselines and limits.
///
/// ```standalone_crate
/// # mod target {
/// constlab::iai_main!(constlab::Lab::built_in());
/// # pub fn start() { main(); } }
/// # fn printed(words: &[&str]) -> String {
/// #     if std::env::args().len() > 1 { target::start(); std::process::exit(0); }
/// #     let output = std::process::Command::new(std::env::current_exe().unwrap()).args(words).output();
/// #     String::from_utf8(output.unwrap().stdout).unwrap()
/// # }
///
/// // What that program prints, given these arguments:
/// assert!(printed(&["--help"]).contains("--save-baseline"));
/// ```
#[cfg(feature = "iai")]
#[macro_export]
macro_rules! iai_main {
    ($lab:expr) => {
        // iai-callgrind's macros must expand in the bench target, whose package and file they look up.
        mod constlab_iai {
            use $crate::__private::iai_callgrind::{binary_benchmark_group, main};

            binary_benchmark_group!(
                name = lab;
                benchmarks = |group: &mut BinaryBenchmarkGroup| $crate::__private::add_pending_jobs(group)
            );
            main!(binary_benchmark_groups = lab);

            pub fn benchmark() {
                main();
            }
        }

        fn main() -> ::std::process::ExitCode {
            $crate::__private::iai_main($lab.as_ref(), $crate::__bench_target!(), constlab_iai::benchmark)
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
