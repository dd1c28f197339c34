//! `constlab against`: times a cargo project's own benches, unchanged, beside those of a revision.
//!
//! Each benchmark is run for a moment, through its harness's own flags, on one side and then on the other.
//! That is one round of the lab's timing loop, and the result is a record like any other.
//!
//! ```no_run
//! use constlab_against::{Request, measure};
//!
//! let measured = measure(&Request { revision: "main".into(), ..Request::default() })?;
//! println!("{} bench targets were timed", measured.record.problems.len());
//! # anyhow::Ok(())
//! ```
//!
//! | Module | Job |
//! |:--|:--|
//! | `project` | Builds the sides, and finds each bench target's harness |
//! | `harness` | Lists and runs benchmarks: a file each for criterion, divan and `#[bench]` |
//! | `suite` | One target's benchmarks on every side, and a round of them |
//! | `stages` | Gives the time to the benchmarks that may have changed |
//! | `source` | Whether a benchmark's own source differs between two sides |
//! | `lab_benches` | The lab's own benches, which compare themselves |

mod harness;
mod lab_benches;
mod project;
mod source;
mod stages;
mod suite;

pub use project::measure;

use constlab_measure::stats::compare::Thresholds;
use constlab_revisions::Build;
use std::time::Duration;

#[derive(Default)]
pub struct Request {
    pub revision: String,
    /// What would stand between `cargo bench` and `--`.
    pub cargo_arguments: Vec<String>,
    /// Each harness reads these in its own way. A benchmark that matches any is timed.
    pub filters: Vec<String>,
    pub builds: Vec<Build>,
    pub has_one_layout: bool,
    /// For all the timing.
    pub budget: Option<Duration>,
    pub thresholds: Thresholds,
    /// The line that repeats the run.
    pub command: Option<String>,
}
