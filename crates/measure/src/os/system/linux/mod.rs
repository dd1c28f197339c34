//! Linux.

mod cores;
mod descendants;
mod fork;
mod held;

#[cfg(not(target_arch = "x86_64"))]
pub use super::generic::cpu_name;
pub use super::unix::*;
pub use cores::{all_cores, keeper_to, on_one_core, this_core};
pub use descendants::Descendants;
pub use fork::in_a_fork;
pub use held::Held;

use super::{Started, Traits};
use crate::record::CollectVec;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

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

/// The nearest process of that name among those that led to this one. None if it cannot be read.
pub fn ancestor(name: &str) -> Option<Started> {
    let parent = |process: &PathBuf| {
        let status = std::fs::read_to_string(process.join("status")).ok()?;
        Some(Path::new("/proc").join(status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim()))
    };
    let words =
        |path: PathBuf| Some(std::fs::read(path).ok()?.split(|&byte| byte == 0).map(Vec::from).collect_vec());
    let text = |bytes: &[u8]| OsStr::from_bytes(bytes).to_owned();
    let process = std::iter::successors(parent(&"/proc/self".into()), parent)
        .find(|process| process.join("exe").read_link().is_ok_and(|program| program.ends_with(name)))?;
    let mut arguments = words(process.join("cmdline"))?;
    // The last word ends with a zero too.
    arguments.pop();
    let variable = |entry: &Vec<u8>| {
        let at = entry.iter().position(|&byte| byte == b'=')?;
        Some((text(&entry[..at]), text(&entry[at + 1..])))
    };
    Some(Started {
        arguments: arguments.iter().map(|word| String::from_utf8_lossy(word).into_owned()).collect_vec(),
        folder: process.join("cwd").read_link().ok()?,
        environment: words(process.join("environ"))?.iter().filter_map(variable).collect_vec(),
    })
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
