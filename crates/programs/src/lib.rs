//! Builds, judges and measures whole programs in any of six languages: the work behind `race`, `stress`,
//! `hunt`, `profile` and `tune`.
//!
//! Each command opens a [`setup::Setup`], which turns what the user typed into tests, a judge and limits,
//! and hands its programs to the engine of `constlab-measure` as contenders.
//!
//! ```no_run
//! use constlab_measure::engine::input_source::Selection;
//! use constlab_programs::built_in::Catalog;
//! use constlab_programs::setup::{Setup, SetupRequest};
//!
//! fn list_tests(catalog: &dyn Catalog) -> anyhow::Result<()> {
//!     let request = SetupRequest { problem: Some("icpc/mean".to_owned()), ..SetupRequest::default() };
//!     let every = Selection { generators: Vec::new(), n: None, seed: 1, seeds: 1 };
//!     for test in Setup::open(catalog, &request)?.tests(&every)? {
//!         println!("{} is answered by {:?}", test.about.name, test.answer_from);
//!     }
//!     Ok(())
//! }
//! ```
//!
//! | Module | Job |
//! |:--|:--|
//! | [`race`], `matrix` | Ranks programs, and holds a package's solutions to the verdicts that it expects |
//! | [`searches`], [`search`] | `stress` looks for a failing input, and `hunt` for the costliest |
//! | [`profiles`], `remarks` | Samples programs, and adds what their source and compiler say |
//! | [`tune`] | Searches for a faster form of one source |
//! | [`calibrate`] | Races whose true result is known |
//! | [`setup`] | The tests, the judge and the limits, wherever they came from |
//! | [`built_in`] | What programs need of a problem that is written in Rust |
//! | `package` | Library Checker, ICPC and Polygon packages, and their cache |
//! | `test_folder`, `generators`, `distinct` | Tests from `--input` and `--gen`, and those that are repeats |
//! | `checker`, `words`, `reference_audit` | Whether an output is right, and whether the reference is |
//! | `contender` | A built program under its limits |
//! | [`parameters`], `syntax` | One source in many forms, and the parser that finds its constants |
//! | `toolchain` | The languages, and from what the user typed to something that runs |

pub mod built_in;
pub mod calibrate;
mod checker;
mod contender;
mod distinct;
mod generators;
mod matrix;
mod package;
pub mod parameters;
pub mod profiles;
pub mod race;
mod reference_audit;
mod remarks;
pub mod search;
pub mod searches;
pub mod setup;
mod syntax;
mod test_folder;
mod toolchain;
pub mod tune;
mod words;

pub use toolchain::{Language, Toolchain};
pub use words::Leniency;
