//! Starts successive runs on the same core.
//!
//! On a shared machine each core has its own neighbours, so runs that hop between cores share less
//! of their noise, and the fit can take less of it out. A child only starts there: it may then use
//! every core that the lab could.

use serde::{Deserialize, Serialize};
use std::cell::RefCell;

#[derive(Clone, Serialize, Deserialize)]
pub struct Cores(Vec<usize>);

thread_local! {
    /// While this thread keeps to one core, those that it had before.
    static GIVEN_UP: RefCell<Option<Cores>> = const { RefCell::new(None) };
}

/// Where the system cannot keep a thread to a core, this only runs `work`.
pub fn on_one_core<T>(work: impl FnOnce() -> T) -> T {
    let Some((all, current)) = Cores::of_this_thread() else { return work() };
    let outer =
        GIVEN_UP.with_borrow_mut(|given_up| given_up.replace(given_up.clone().unwrap_or(all.clone())));
    current.take();
    let result = work();
    all.take();
    GIVEN_UP.set(outer);
    result
}

impl Cores {
    /// What a child of this thread must take back, if anything.
    pub(super) fn given_up() -> Option<Self> {
        GIVEN_UP.with_borrow(Clone::clone)
    }
}

#[cfg(target_os = "linux")]
impl Cores {
    /// Those that it may use, and the one that it is on.
    fn of_this_thread() -> Option<(Self, Self)> {
        // SAFETY: all zeros are an empty set, the call fills in no more than its size, and every
        // index is within it.
        unsafe {
            let mut set: libc::cpu_set_t = std::mem::zeroed();
            (libc::sched_getaffinity(0, size_of_val(&set), &mut set) == 0).then_some(())?;
            let all =
                Vec::from_iter((0..libc::CPU_SETSIZE as usize).filter(|&core| libc::CPU_ISSET(core, &set)));
            let current = usize::try_from(libc::sched_getcpu()).ok().filter(|core| all.contains(core))?;
            Some((Self(all), Self(vec![current])))
        }
    }

    /// Keeps this thread to these. It does not allocate, so it may run between `fork` and `exec`.
    pub(super) fn take(&self) {
        // SAFETY: as above. A refusal leaves the thread as it was.
        unsafe {
            let mut set: libc::cpu_set_t = std::mem::zeroed();
            self.0.iter().for_each(|&core| libc::CPU_SET(core, &mut set));
            libc::sched_setaffinity(0, size_of_val(&set), &set);
        }
    }
}

#[cfg(not(target_os = "linux"))]
impl Cores {
    fn of_this_thread() -> Option<(Self, Self)> {
        None
    }

    pub(super) fn take(&self) {}
}
