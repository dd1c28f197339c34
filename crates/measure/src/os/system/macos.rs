//! macOS. The calls are those of Apple's `libproc.h`.

pub use super::generic::without_turns::{Held, free_memory, this_core};
pub use super::generic::{all_cores, ancestor, cpu_name, in_a_fork, on_one_core};
pub use super::unix::*;

use super::Traits;
use rustix::process::Pid;
use std::ffi::{c_int, c_void};
use std::time::Duration;

pub const TRAITS: Traits = Traits {
    has_layouts: false,
    has_fine_cpu_clock: true,
    how_to_get_valgrind: "run the lab on Linux, since Valgrind does not run on today's macOS",
    temporary_variable: "TMPDIR",
    pythons: &["python3"],
    // A limit can raise the stack only to 64 MB. This is the most that the linker allows on ARM.
    gcc_options: &["-Wl,-stack_size,0x20000000"],
    rustc_options: &["-Clink-arg=-Wl,-stack_size,0x20000000"],
};

/// The unit of `ru_maxrss`.
pub const RESIDENT_UNIT_BYTES: u64 = 1;
const MOST_LISTED: usize = 4096;

/// A thread cannot be kept to a core.
pub fn keeper_to(_cores: &[usize]) -> impl Fn() + use<> {
    || ()
}

/// A process group, and all below its members.
pub struct Descendants(pub Vec<Pid>);

impl Descendants {
    /// Orphans always go to launchd. So one that has also left its group is lost from sight.
    pub fn adopt_orphans() -> std::io::Result<()> {
        Ok(())
    }

    pub fn find(group: Pid) -> Self {
        let (mut found, mut next) = (listed(libc::proc_listpgrppids, group), 0);
        while let Some(&parent) = found.get(next) {
            let mut children = listed(libc::proc_listchildpids, parent);
            children.retain(|child| !found.contains(child));
            found.extend(children);
            next += 1;
        }
        Self(found)
    }

    /// With that of the children that they have reaped.
    pub fn cpu_time(&self) -> Duration {
        let ticks = self.usages().map(|used| {
            used.ri_user_time + used.ri_system_time + used.ri_child_user_time + used.ri_child_system_time
        });
        Duration::from_secs_f64(ticks.sum::<u64>() as f64 / ticks_a_second() as f64)
    }

    /// Whether any thread is on a core, or waits for one.
    pub fn is_runnable(&self) -> bool {
        self.0.iter().any(|pid| {
            let size = size_of::<libc::proc_taskinfo>() as c_int;
            // SAFETY: all zeros are a valid `proc_taskinfo`, and the call writes no more than its size.
            unsafe {
                let mut task: libc::proc_taskinfo = std::mem::zeroed();
                libc::proc_pidinfo(pid.as_raw_pid(), libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size);
                task.pti_numrunning > 0
            }
        })
    }

    /// The footprint has compressed pages too, and not those of shared libraries.
    pub fn holds_more_than(&self, bytes: u64) -> bool {
        self.usages().map(|used| used.ri_phys_footprint).sum::<u64>() > bytes
    }

    fn usages(&self) -> impl Iterator<Item = libc::rusage_info_v2> {
        // SAFETY: all zeros are a valid `rusage_info_v2`, which is what this flavour fills in.
        self.0.iter().filter_map(|pid| unsafe {
            let mut used: libc::rusage_info_v2 = std::mem::zeroed();
            let status =
                libc::proc_pid_rusage(pid.as_raw_pid(), libc::RUSAGE_INFO_V2, (&raw mut used).cast());
            (status == 0).then_some(used)
        })
    }
}

/// Such a function takes a size in bytes, and returns a number of processes.
fn listed(list: unsafe extern "C" fn(libc::pid_t, *mut c_void, c_int) -> c_int, of: Pid) -> Vec<Pid> {
    let mut ids: Vec<libc::pid_t> = vec![0; MOST_LISTED];
    // SAFETY: the call writes no more than the size that it is given.
    let count = unsafe { list(of.as_raw_pid(), ids.as_mut_ptr().cast(), size_of_val(&ids[..]) as c_int) };
    ids.into_iter().take(count.max(0) as usize).filter_map(Pid::from_raw).collect()
}

/// CPU times come in the hardware's ticks. Under Rosetta, `mach_timebase_info` misstates those.
fn ticks_a_second() -> u64 {
    let (mut rate, mut size, name) = (0u64, size_of::<u64>(), c"hw.tbfrequency");
    // SAFETY: the name ends with a zero, and the call writes no more than `size` bytes.
    unsafe { libc::sysctlbyname(name.as_ptr(), (&raw mut rate).cast(), &mut size, std::ptr::null_mut(), 0) };
    if rate == 0 { 1_000_000_000 } else { rate }
}
