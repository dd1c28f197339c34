//! What every machine but x86-64 Linux does alike.

use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// As its maker calls it.
pub fn cpu_name() -> Option<String> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing())).ok()?;
    Some(system.cpus().first()?.brand().trim().to_owned()).filter(|name| !name.is_empty())
}

/// The command line of the process that started this one. Empty if it cannot be read.
#[cfg(not(target_os = "linux"))]
pub fn parents_arguments() -> Vec<String> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, UpdateKind};
    let read = |pid| {
        let (mut system, wanted) =
            (System::new().ok()?, ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always));
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
        system.process(pid).map(|process| (process.parent(), process.cmd().to_vec()))
    };
    let parent = sysinfo::get_current_pid().ok().and_then(|own| read(read(own)?.0?));
    parent.into_iter().flat_map(|(_, words)| words).map(|word| word.to_string_lossy().into_owned()).collect()
}

/// None are handed to a child, since the lab never keeps to one.
#[cfg(not(target_os = "linux"))]
pub fn all_cores() -> Vec<usize> {
    Vec::new()
}

/// Only on Linux can a child start on its parent's core.
#[cfg(not(target_os = "linux"))]
pub fn on_one_core<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Only on Linux do processes take turns, so elsewhere none is ever held.
#[cfg(not(target_os = "linux"))]
pub mod without_turns {
    use std::time::Duration;

    pub enum Held {}

    impl Held {
        pub fn is_supported() -> bool {
            false
        }

        pub fn hold_self() {}

        pub fn hold_child(_child: &std::process::Child) {}

        pub fn find(_pid: u32) -> Option<Self> {
            None
        }

        pub fn is_held(&self) -> bool {
            match *self {}
        }

        pub fn keep_to(&self, _cores: &[usize]) {}

        pub fn run_for(&self, _turn: Duration) -> bool {
            match *self {}
        }
    }

    pub fn this_core() -> Vec<usize> {
        Vec::new()
    }

    pub fn free_memory() -> Option<crate::record::units::Bytes> {
        None
    }
}
