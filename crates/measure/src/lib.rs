//! Checks, times and counts contenders, keeps what it measured, and says what that shows.
//!
//! ```
//! use constlab_measure::record::{Board, Cell, Sample, units::Nanos};
//! use constlab_measure::stats::Fit;
//!
//! let cell = |name: &str, nanos| {
//!     let mut cell = Cell { contender: name.to_owned(), ..Cell::default() };
//!     (1..=8).for_each(|round| cell.add(round, 0, Sample { time: Nanos(nanos), ..Sample::default() }));
//!     cell
//! };
//! let board = Board { cells: vec![cell("slow", 30.0), cell("fast", 10.0)], ..Board::default() };
//! assert_eq!(Fit::of(&board).ranking()[0].name, "fast");
//! ```
//!
//! Each module uses only those below it.
//!
//! | Module | Job |
//! |:--|:--|
//! | [`engine`] | The `Contender` trait. It checks, times and counts; its tests script a fake machine |
//! | [`stats`] | Times, intervals, ranks, causes, growth and regressions: pure functions of a record |
//! | [`os`] | Processes, limits, files and Valgrind |
//! | [`record`] | The run record and its migrations, units and verdicts |

pub mod engine;
pub mod os;
pub mod record;
pub mod stats;
