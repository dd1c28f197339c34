//! Processes, limits, files and Valgrind: what the lab asks of the operating system.

pub mod callgrind;
pub mod console;
pub mod files;
pub mod layouts;
pub mod machine;
pub mod process;
pub mod scratch;
pub mod system;
pub mod users_files;
pub mod words;
