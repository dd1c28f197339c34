//! The installed command, used as people use it.

#[path = "../support/desk.rs"]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only races use some of it"))]
mod desk;

mod compare;
mod export;
mod input;
mod report;
mod solve;
mod support;

// These need a shell, GCC or Valgrind. `tests/portable` runs programs on every system.
#[cfg(target_os = "linux")]
mod as_a_judge;
#[cfg(target_os = "linux")]
mod format;
#[cfg(target_os = "linux")]
mod hunt;
#[cfg(target_os = "linux")]
mod judging;
#[cfg(target_os = "linux")]
mod package_rules;
#[cfg(target_os = "linux")]
mod packages;
#[cfg(target_os = "linux")]
mod page;
#[cfg(target_os = "linux")]
mod profile;
#[cfg(target_os = "linux")]
mod race;
#[cfg(target_os = "linux")]
mod stress;
#[cfg(target_os = "linux")]
mod tune;
#[cfg(target_os = "linux")]
mod users_files;
