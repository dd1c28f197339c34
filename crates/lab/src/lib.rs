//! Rust code as contenders: a `Bench` or a `Problem`, its workers, and the ranking of its variants.
//!
//! This is all that a bench target runs. Users take it through the `constlab` crate.
//!
//! ```
//! let bench = constlab_lab::Bench::new("double", 1000).input("n", |_, n| n);
//! assert_eq!(bench.variant("add", |x| x + x).variant("shift", |x| x << 1).check(), Ok(()));
//! ```
//!
//! | Module | Job |
//! |:--|:--|
//! | `bench`, `grid`, [`problem`] | What users declare, with its types erased once a case |
//! | `games`, `cores` | The two built-in problems, and their cores alone. They need the feature `games` |
//! | [`worker`], `heap` | The process in which a variant is checked, timed or counted |
//! | [`contender`], [`judges`], `hang` | A variant as the engine sees it, and whose answer is right |
//! | [`rank`], [`sweep`], `layouts`, `sides`, `baseline` | The main job: what is measured, and against what |
//! | `profiles` | The lines that take a variant's time. It needs the feature `profile` |
//! | [`cli`] | The flags of `cargo bench`, and how any command starts and ends |

#[macro_use]
mod grid;

mod baseline;
mod bench;
pub mod cli;
pub mod contender;
#[cfg(feature = "games")]
pub mod cores;
#[cfg(feature = "games")]
pub mod games;
mod hang;
mod heap;
pub mod judges;
mod layouts;
pub mod problem;
#[cfg(feature = "profile")]
pub mod profiles;
pub mod rank;
mod sides;
pub mod sweep;
pub mod worker;

pub use bench::{AnyType, Bench, OneType, drop_later};
pub use constlab_measure::record::Rng;
pub use constlab_variants::common::about::{About, Complexity};
pub use constlab_variants::common::solver::Solver;
pub use problem::{Generator, InputError, Lab, Problem, Reader, Spec, Variant};

/// For the macros only. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::bench::identity::{Opaque, Probe};
    pub use crate::cli::{bench_main, serve};
    pub use crate::heap::CountingAllocator;
    pub use constlab_revisions::cargo::BenchTarget;
}

/// Defines `main` for a bench target (`harness = false`) over the given [`Lab`], and
/// installs the global allocator that measures peak memory.
///
/// `cargo bench [-- FILTER] [--quick]` then verifies, times, counts and ranks every variant, and
/// writes `reports/latest/`. `cargo test --benches` checks them on small cases. `bench_main!([one, other])`
/// takes several benches.
///
/// `bench_main!(lab, allocator = mimalloc::MiMalloc)` measures with that allocator. If the program has a
/// `#[global_allocator]` already, write `bench_main!(lab, no_allocator)`; there are then no heap figures.
///
/// ```no_run
/// # use constlab_lab as constlab;
/// constlab::bench_main!(constlab::Bench::new("double", 1000).input("n", |_, n| n).variant("add", |x| x + x));
/// ```
#[macro_export]
macro_rules! bench_main {
    ([$($bench:expr),+ $(,)?] $($rest:tt)*) => {
        $crate::bench_main!($crate::Lab::new()$(.with_probed($crate::__probed!($bench)))+ $($rest)*);
    };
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
            if let ::std::option::Option::Some(status) = $crate::__private::serve() {
                return status;
            }
            let declared = $crate::__probed!($lab);
            $crate::__private::bench_main($crate::__private::Probe(&declared).lab(), $crate::__bench_target!())
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __probed {
    ($declared:expr) => {{
        #[allow(unused_imports)]
        use $crate::__private::Opaque as _;
        let declared = $declared;
        $crate::__private::Probe(&declared).fingerprint_inputs();
        $crate::__private::Probe(&declared).compare_answers();
        declared
    }};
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
