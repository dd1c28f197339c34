//! Processes, files, compilers and Valgrind: all that is particular to the operating system.

pub mod callgrind;
pub mod cargo;
mod command;
mod compile;
pub mod console;
mod dependencies;
pub mod files;
pub mod heap;
#[cfg(feature = "iai")]
pub mod iai;
mod java;
pub mod layouts;
pub mod machine;
pub mod process;
pub mod sampler;
pub mod scratch;
#[cfg(feature = "cli")]
pub mod syntax;
pub mod toolchain;
pub mod users_files;
