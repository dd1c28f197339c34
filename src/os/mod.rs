//! Processes, limits, files and Valgrind: what the lab asks of the operating system.

pub mod callgrind;
pub mod console;
pub mod files;
pub mod layouts;
pub mod machine;
pub mod process;
pub mod scratch;
#[cfg_attr(not(feature = "cli"), expect(dead_code, unused_imports, reason = "some is only for programs"))]
pub mod system;
pub mod users_files;
pub mod words;
