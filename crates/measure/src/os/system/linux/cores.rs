//! Starts successive runs on the same core.
//!
//! On a shared machine each core has its own neighbours, so runs that hop between cores share less
//! of their noise, and less of it cancels. A child only starts there: it may then use
//! every core that the lab could.

use crate::record::CollectVec;
use std::sync::OnceLock;

/// The cores that the lab had before any of its threads kept to one.
static ALL: OnceLock<Vec<usize>> = OnceLock::new();

/// Those that a child takes back. Empty unless the lab has ever kept to one.
pub fn all_cores() -> Vec<usize> {
    ALL.get().cloned().unwrap_or_default()
}

/// Keeps this thread to its current core during `work`. If the system refuses, this only runs `work`.
pub fn on_one_core<T>(work: impl FnOnce() -> T) -> T {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
    let Ok(before) = sched_getaffinity(None) else { return work() };
    ALL.get_or_init(|| (0..CpuSet::MAX_CPU).filter(|&core| before.is_set(core)).collect_vec());
    keeper_to(&[sched_getcpu()])();
    let result = work();
    let _ = sched_setaffinity(None, &before);
    result
}

/// A function that keeps its thread to these cores, unless there are none. It makes only one system
/// call, so it may run between `fork` and `exec`.
pub fn keeper_to(cores: &[usize]) -> impl Fn() + use<> {
    let set = set_of(cores);
    move || _ = rustix::thread::sched_setaffinity(None, &set)
}

pub(super) fn set_of(cores: &[usize]) -> rustix::thread::CpuSet {
    let mut set = rustix::thread::CpuSet::new();
    cores.iter().for_each(|&core| set.set(core));
    set
}

/// The one that this thread is on.
pub fn this_core() -> Vec<usize> {
    vec![rustix::thread::sched_getcpu()]
}
