//! Windows.

mod family;
mod files;
mod signals;

pub use super::generic::without_turns::{Held, free_memory, this_core};
pub use super::generic::{all_cores, ancestor, cpu_name, in_a_fork, on_one_core};
pub use family::{Family, exit_of, own_resources};
pub use files::{bytes_free, change_stamp, link, lock_folder, mend_line_ends, permissions};
pub use signals::{catch_signals, exit_at_once, is_told_to_stop, shield};

use super::Traits;
use std::io;

pub const TRAITS: Traits = Traits {
    has_layouts: false,
    // It moves in steps of 15.6 ms.
    has_fine_cpu_clock: false,
    how_to_get_valgrind: "run the lab on Linux, as under WSL, since Valgrind does not run on Windows",
    temporary_variable: "TMP",
    // `python` may be a stub that only opens the Store.
    pythons: &["py", "python"],
    // The stack is Codeforces's. `FOR_LINUX` makes testlib take the lab's line ends.
    gcc_options: &["-Wl,--stack=268435456", "-static", "-DFOR_LINUX"],
    rustc_options: &[if cfg!(target_env = "msvc") {
        "-Clink-arg=/STACK:268435456"
    } else {
        "-Clink-arg=-Wl,--stack=268435456"
    }],
};

/// Most calls return 0 when they fail.
fn checked(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
