//! What every machine but x86-64 Linux does alike.

use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// As its maker calls it.
pub fn cpu_name() -> Option<String> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing())).ok()?;
    Some(system.cpus().first()?.brand().trim().to_owned()).filter(|name| !name.is_empty())
}

/// The nearest process of that name among those that led to this one. None if it cannot be read.
#[cfg(not(target_os = "linux"))]
pub fn ancestor(name: &str) -> Option<super::Started> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, UpdateKind::Always};
    let mut system = System::new().ok()?;
    let wanted = ProcessRefreshKind::nothing().with_cmd(Always).with_cwd(Always).with_environ(Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, false, wanted);
    let own = system.process(sysinfo::get_current_pid().ok()?);
    // Windows uses a dead parent's number again, so the line may be a circle.
    let line = std::iter::successors(own, |one| system.process(one.parent()?)).take(system.processes().len());
    let process =
        line.skip(1).find(|one| std::path::Path::new(one.name()).file_stem() == Some(name.as_ref()))?;
    let variable = |entry: &std::ffi::OsString| {
        let (name, value) = entry.to_str()?.split_once('=').filter(|(name, _)| !name.is_empty())?;
        Some((name.into(), value.into()))
    };
    Some(super::Started {
        arguments: process.cmd().iter().map(|word| word.to_string_lossy().into_owned()).collect(),
        folder: process.cwd().filter(|_| !process.environ().is_empty())?.to_owned(),
        environment: process.environ().iter().filter_map(variable).collect(),
    })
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

/// Forks serve Valgrind, which runs only on Linux.
#[cfg(not(target_os = "linux"))]
pub fn in_a_fork(_work: impl FnOnce()) {}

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

        pub fn remains(_child: &std::process::Child) -> Option<crate::os::process::Remains> {
            None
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
