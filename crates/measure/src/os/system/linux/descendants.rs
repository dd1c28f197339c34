//! What Linux's `/proc` says of a process's descendants.

use crate::record::CollectVec;
use rustix::process::Pid;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

/// Parents come before their children.
pub struct Descendants(pub Vec<Pid>);

impl Descendants {
    /// Makes orphans our children, even those that leave their process group.
    pub fn adopt_orphans() -> std::io::Result<()> {
        match rustix::process::set_child_subreaper(Some(rustix::process::getpid())) {
            // Older releases of qemu lack the call. The process group is still killed.
            Err(rustix::io::Errno::INVAL) => Ok(()),
            result => Ok(result?),
        }
    }

    /// Of this process, whichever group they are in.
    pub fn find(_group: Pid) -> Self {
        let mut found = vec![rustix::process::getpid()];
        let mut next = 0;
        while let Some(&parent) = found.get(next) {
            for thread in threads(parent) {
                let children = fs::read_to_string(thread.join("children")).unwrap_or_default();
                found.extend(
                    children.split_whitespace().filter_map(|child| Pid::from_raw(child.parse().ok()?)),
                );
            }
            next += 1;
        }
        Self(found.split_off(1))
    }

    /// A child that is reaped meanwhile is missed, and never counted twice: its parent was read first.
    pub fn cpu_time(&self) -> Duration {
        // `utime`, `stime`, `cutime` and `cstime` in proc_pid_stat(5).
        let fields = self.0.iter().flat_map(|&pid| stat(folder(pid)).into_iter().skip(11).take(4));
        let ticks: u64 = fields.filter_map(|field| field.parse::<u64>().ok()).sum();
        Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32
    }

    /// Whether any thread is on a core, or waits for one.
    pub fn is_runnable(&self) -> bool {
        let mut threads = self.0.iter().flat_map(|&pid| threads(pid));
        threads.any(|thread| stat(thread).first().is_some_and(|state| state == "R"))
    }

    /// A page that forked processes share counts once. Finding the shares is slow, so it comes second.
    pub fn holds_more_than(&self, bytes: u64) -> bool {
        let total = |file: &str, field: &str| {
            let kilobytes = |&pid: &Pid| {
                let text = fs::read_to_string(folder(pid).join(file)).ok()?;
                let line = text.lines().find_map(|line| line.strip_prefix(field))?;
                line.split_whitespace().next()?.parse::<u64>().ok()
            };
            1024 * self.0.iter().filter_map(kilobytes).sum::<u64>()
        };
        total("status", "VmRSS:") > bytes && (self.0.len() == 1 || total("smaps_rollup", "Pss:") > bytes)
    }
}

/// As `ps` shows it.
pub(super) fn state(pid: Pid) -> Option<String> {
    stat(folder(pid)).into_iter().next()
}

/// Any other thread has touched a stack, and so had a page fault. A child counts once it has run for a
/// tick, since criterion starts one to look for gnuplot.
pub(super) fn main_thread_did_it_all(pid: Pid) -> bool {
    let [process, thread] =
        [folder(pid), folder(pid).join(format!("task/{}", pid.as_raw_nonzero()))].map(stat);
    // `minflt`, and then `cutime` and `cstime`, in proc_pid_stat(5).
    process.get(7) == thread.get(7) && process.get(13..15).is_some_and(|ticks| ticks == ["0", "0"])
}

/// How long its main thread was ready to run and had no core: the second field of `schedstat`.
pub(super) fn time_queued(pid: Pid) -> Option<Duration> {
    let line = fs::read_to_string(folder(pid).join("schedstat")).ok()?;
    Some(Duration::from_nanos(line.split_whitespace().nth(1)?.parse().ok()?))
}

fn folder(pid: Pid) -> PathBuf {
    format!("/proc/{}", pid.as_raw_nonzero()).into()
}

fn threads(pid: Pid) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder(pid).join("task")).into_iter().flatten().flatten().map(|thread| thread.path())
}

/// The fields after the name, which may hold anything.
fn stat(folder: PathBuf) -> Vec<String> {
    let line = fs::read(folder.join("stat")).unwrap_or_default();
    let fields = String::from_utf8_lossy(line.rsplit(|&byte| byte == b')').next().unwrap_or_default());
    fields.split_whitespace().map(str::to_owned).collect_vec()
}
