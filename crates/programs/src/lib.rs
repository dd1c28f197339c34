//! Outside programs as contenders: languages, builds, checkers and packages, and racing and tuning them.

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
pub mod toolchain;
pub mod tune;
pub mod words;
