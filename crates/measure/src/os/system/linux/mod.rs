//! Linux.

mod cores;
mod descendants;
mod held;

#[cfg(not(target_arch = "x86_64"))]
pub use super::generic::cpu_name;
pub use super::unix::*;
pub use cores::{all_cores, keeper_to, on_one_core, this_core};
pub use descendants::Descendants;
pub use held::Held;

use super::Traits;

pub const TRAITS: Traits = Traits {
    has_layouts: true,
    has_fine_cpu_clock: true,
    how_to_get_valgrind: "install it, for instance with: sudo apt-get install valgrind",
    temporary_variable: "TMPDIR",
    pythons: &["python3"],
    gcc_options: &[],
    rustc_options: &[],
};

/// The unit of `ru_maxrss`.
pub const RESIDENT_UNIT_BYTES: u64 = 1024;

/// The command line of the process that started this one. Empty if it cannot be read.
pub fn parents_arguments() -> Vec<String> {
    let line =
        std::fs::read(format!("/proc/{}/cmdline", std::os::unix::process::parent_id())).unwrap_or_default();
    String::from_utf8_lossy(&line).split_terminator('\0').map(str::to_owned).collect()
}

/// Virtual machines give many CPUs one name, so the family and model go with it.
#[cfg(target_arch = "x86_64")]
pub fn cpu_name() -> Option<String> {
    let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let field = |name| {
        info.lines()
            .filter_map(|line| line.split_once(':'))
            .find(|(key, _)| key.trim() == name)
            .map(|(_, value)| value.trim())
    };
    Some(format!("{} (family {}, model {})", field("model name")?, field("cpu family")?, field("model")?))
}

/// What new processes can have without swapping, within this one's control group too.
pub fn free_memory() -> Option<crate::record::units::Bytes> {
    let read = |path: &str| std::fs::read_to_string(path).ok();
    let info = read("/proc/meminfo")?;
    let line = info.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    let kilobytes: u64 = line.split_whitespace().next()?.parse().ok()?;
    let limit = read("/sys/fs/cgroup/memory.max").and_then(|text| text.trim().parse().ok());
    Some(crate::record::units::Bytes((1024 * kilobytes).min(limit.unwrap_or(u64::MAX))))
}
