//! All that differs between Linux, macOS and Windows. No other folder calls a system directly.
//!
//! Each system gives the names that are listed here. `unix` holds what the first two share.

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
compile_error!("constlab runs on Linux, macOS and Windows");

#[cfg(unix)]
mod unix;

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod this;

#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
mod generic;

// Processes.
pub use this::{
    Family, Held, catch_signals, exit_at_once, exit_of, in_a_fork, is_told_to_stop, own_resources, shield,
};
// Files.
pub use this::{bytes_free, change_stamp, link, lock_folder, mend_line_ends, permissions};
// The machine.
pub use this::{TRAITS, all_cores, ancestor, cpu_name, free_memory, on_one_core, this_core};

/// How another process was started.
pub struct Started {
    pub arguments: Vec<String>,
    pub folder: std::path::PathBuf,
    pub environment: Vec<(std::ffi::OsString, std::ffi::OsString)>,
}

/// What a system is like, as far as data can say.
pub struct Traits {
    /// Its linker takes the scripts that make code layouts.
    pub has_layouts: bool,
    /// It counts CPU time finely enough for a run of a millisecond.
    pub has_fine_cpu_clock: bool,
    /// Ends a message that Valgrind is missing.
    pub how_to_get_valgrind: &'static str,
    /// The environment variable that names the folder for temporary files.
    pub temporary_variable: &'static str,
    /// Python's commands. The first that is installed is used.
    pub pythons: &'static [&'static str],
    /// What GCC and rustc need to build a program that runs as at a judge.
    pub gcc_options: &'static [&'static str],
    pub rustc_options: &'static [&'static str],
}
