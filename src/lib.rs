//! A benchmarking and constant-factor optimization lab.
//!
//! Interchangeable implementations of an algorithm sit behind [`Solver`]. The lab checks them
//! against an oracle, times them with criterion, counts their instructions with iai-callgrind,
//! ranks them by their worst case, and writes a report that says which wins and why.
//!
//! To put your own problem in the lab, implement [`Problem`] and write a bench target
//! (`harness = false`) that holds only `constlab::bench_main!(Lab::new().with::<Yours>());`.
//! The crate in `examples/components` is a whole example.

// Each of these uses only those after it, which tests/cli/layers.rs checks.
mod cli;

mod tools;

mod report;

mod engine;

mod analysis;

mod contender;

mod problem;

mod sys;

mod model;

#[clippy::msrv = "1.82"]
#[path = "../variants/mod.rs"]
mod variants;

pub use model::Rng;
pub use problem::{Bench, Generator, InputError, Lab, Problem, Reader, Spec, Variant};
pub use variants::common::about::{About, Complexity};
pub use variants::common::solver::Solver;

/// For this crate's macros only. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::cli::ordinary::{criterion_main, iai_main};
    pub use crate::cli::{bench_main, cli_main};
    pub use crate::sys::cargo::BenchTarget;
    pub use crate::sys::heap::CountingAllocator;
    pub use crate::sys::iai::add_pending_jobs;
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
            $crate::__private::cli_main($lab.as_ref())
        }
    };
}

/// Defines `main` for a bench target (`harness = false`) over the given [`Lab`], and
/// installs the global allocator that measures peak memory.
///
/// `cargo bench [-- FILTER] [--quick]` then verifies, times, counts and ranks every variant, and
/// writes `reports/latest/`.
#[macro_export]
macro_rules! bench_main {
    ($lab:expr) => {
        #[global_allocator]
        static HEAP: $crate::__private::CountingAllocator = $crate::__private::CountingAllocator;

        $crate::__iai_benchmark!();

        fn main() -> ::std::process::ExitCode {
            $crate::__private::bench_main($lab.as_ref(), $crate::__bench_target!(), constlab_iai::benchmark)
        }
    };
}

/// Defines `main` for a bench target (`harness = false`) in which criterion runs every variant of
/// the given [`Lab`] on every generator, with its own flags, baselines and plots.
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
#[macro_export]
macro_rules! iai_main {
    ($lab:expr) => {
        $crate::__iai_benchmark!();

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

/// iai-callgrind's macros must expand in the bench target, whose package and file they look up.
#[doc(hidden)]
#[macro_export]
macro_rules! __iai_benchmark {
    () => {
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
    };
}
