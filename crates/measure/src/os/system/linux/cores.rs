//! Starts successive runs on the same core.
//!
//! On a shared machine each core has its own neighbours, so runs that hop between cores share less
//! of their noise, and less of it cancels. A child only starts there: it may then use
//! every core that the lab could.

use crate::record::CollectVec;
use libc::{cpu_set_t, pid_t};
use std::sync::OnceLock;

const THIS_THREAD: pid_t = 0;
const MOST_CORES: usize = 8 * size_of::<cpu_set_t>();

/// The cores that the lab had before any of its threads kept to one.
static ALL: OnceLock<Vec<usize>> = OnceLock::new();

/// Those that a child takes back. Empty unless the lab has ever kept to one.
pub fn all_cores() -> Vec<usize> {
    ALL.get().cloned().unwrap_or_default()
}

/// Keeps this thread to its current core during `work`. If the system refuses, this only runs `work`.
pub fn on_one_core<T>(work: impl FnOnce() -> T) -> T {
    let Some(before) = Cores::of_this_thread() else { return work() };
    ALL.get_or_init(|| before.numbers());
    Cores::of(&this_core()).keep(THIS_THREAD);
    let result = work();
    before.keep(THIS_THREAD);
    result
}

/// A function that keeps its thread to these cores, unless there are none. It makes only one system
/// call, so it may run between `fork` and `exec`.
pub fn keeper_to(cores: &[usize]) -> impl Fn() + use<> {
    let cores = Cores::of(cores);
    move || cores.keep(THIS_THREAD)
}

/// The one that this thread is on, if the system says.
pub fn this_core() -> Vec<usize> {
    // SAFETY: it takes no arguments.
    usize::try_from(unsafe { libc::sched_getcpu() }).into_iter().collect_vec()
}

/// rustix has these calls too, in a feature that adds a second to a user's first build.
pub(super) struct Cores(cpu_set_t);

impl Cores {
    pub fn of(numbers: &[usize]) -> Self {
        // SAFETY: all zeros are the empty set.
        let mut set = unsafe { std::mem::zeroed() };
        for &core in numbers.iter().filter(|&&core| core < MOST_CORES) {
            // SAFETY: the set has a bit for it.
            unsafe { libc::CPU_SET(core, &mut set) };
        }
        Self(set)
    }

    fn of_this_thread() -> Option<Self> {
        let mut cores = Self::of(&[]);
        // SAFETY: the call fills in a set of the size that it is given.
        let status = unsafe { libc::sched_getaffinity(THIS_THREAD, size_of::<cpu_set_t>(), &mut cores.0) };
        (status == 0).then_some(cores)
    }

    fn numbers(&self) -> Vec<usize> {
        // SAFETY: the set has a bit for each.
        (0..MOST_CORES).filter(|&core| unsafe { libc::CPU_ISSET(core, &self.0) }).collect_vec()
    }

    /// The system refuses an empty set, and the thread then stays as it is.
    pub fn keep(&self, thread: pid_t) {
        // SAFETY: the call reads a set of the size that it is given.
        unsafe { libc::sched_setaffinity(thread, size_of::<cpu_set_t>(), &self.0) };
    }
}
