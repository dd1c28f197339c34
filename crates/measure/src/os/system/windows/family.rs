//! A supervisor's child on Windows, and all that it starts, held in a job object.

use super::checked;
use crate::os::process::{Exit, Limits, Look, Order, Resources};
use crate::record::units::Bytes;
use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrInvalid, HandleOrNull, OwnedHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use windows_sys::Win32::Foundation as codes;
use windows_sys::Win32::System::Diagnostics::{Debug as debug, ToolHelp as snapshots};
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::{JobObjects as jobs, Threading as threads};

const MOST_LISTED: usize = 1024;
/// How long killed processes are given to let go of their files.
const DYING_TIME: Duration = Duration::from_secs(5);
const EXCEPTIONS: [(i32, &str); 9] = [
    (codes::STATUS_ACCESS_VIOLATION, "access violation"),
    (codes::STATUS_STACK_OVERFLOW, "stack overflow"),
    (codes::STATUS_INTEGER_DIVIDE_BY_ZERO, "division by zero"),
    (codes::STATUS_INTEGER_OVERFLOW, "integer overflow"),
    (codes::STATUS_ILLEGAL_INSTRUCTION, "illegal instruction"),
    (codes::STATUS_HEAP_CORRUPTION, "heap corruption"),
    (codes::STATUS_STACK_BUFFER_OVERRUN, "abort, or a buffer overrun"),
    (codes::STATUS_DLL_NOT_FOUND, "a DLL was not found"),
    (codes::STATUS_CONTROL_C_EXIT, "Ctrl-C"),
];

/// If the supervisor dies, the job closes, and that kills them all.
pub struct Family {
    job: OwnedHandle,
    limits: Limits,
    folder: PathBuf,
    /// In bytes.
    longest_input: u64,
    /// At the last look, in the job's ticks.
    cpu_seen: AtomicU64,
    most_bytes_seen: AtomicU64,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for the list.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_LISTED],
}

impl Family {
    pub fn prepare(command: &mut Command, order: &Order) -> io::Result<Self> {
        let mut rules = jobs::JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        rules.BasicLimitInformation.LimitFlags =
            jobs::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | jobs::JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // SAFETY: the first call returns a new handle or null, and the second reads only the size that it is given.
        let job = unsafe {
            let job = owned(HandleOrNull::from_raw_handle(jobs::CreateJobObjectW(null(), null())))?;
            let (class, size) = (jobs::JobObjectExtendedLimitInformation, size_of_val(&rules) as u32);
            checked(jobs::SetInformationJobObject(
                job.as_raw_handle(),
                class,
                (&raw const rules).cast(),
                size,
            ))?;
            // The child inherits this, so that a crash opens no dialog.
            debug::SetErrorMode(debug::SEM_FAILCRITICALERRORS | debug::SEM_NOGPFAULTERRORBOX);
            job
        };
        // It must be in the job before it can start anything.
        command.creation_flags(threads::CREATE_SUSPENDED);
        let (limits, folder) = (order.limits, order.folder.clone());
        Ok(Self {
            job,
            limits,
            longest_input: longest_file(&folder),
            folder,
            cpu_seen: 0.into(),
            most_bytes_seen: 0.into(),
        })
    }

    /// With the time at which it started.
    pub fn start(&self, command: &mut Command) -> io::Result<(Child, Instant)> {
        let mut child = command.spawn()?;
        // SAFETY: both handles are open.
        let assigned =
            unsafe { jobs::AssignProcessToJobObject(self.job.as_raw_handle(), child.as_raw_handle()) };
        let thread =
            checked(assigned).and_then(|()| first_thread(child.id())).inspect_err(|_| _ = child.kill())?;
        let start = Instant::now();
        // SAFETY: the handle is open.
        unsafe { threads::ResumeThread(thread.as_raw_handle()) };
        Ok((child, start))
    }

    pub fn look(&self) -> Look {
        let ticks = self.account().map(|account| cpu_ticks(&account));
        let bytes =
            self.members().filter_map(|one| memory(one.as_raw_handle())).map(|one| one.WorkingSetSize);
        let bytes = bytes.sum::<usize>() as u64;
        self.most_bytes_seen.fetch_max(bytes, Ordering::Relaxed);
        Look {
            cpu: ticks.map(duration),
            // Whether a thread waits for a core cannot be asked, but one that has run was runnable.
            is_runnable: ticks.is_some_and(|ticks| self.cpu_seen.swap(ticks, Ordering::Relaxed) < ticks),
            is_over_memory: self.limits.resident_bytes().is_some_and(|limit| bytes > limit),
            is_over_file_size: self
                .limits
                .file_size()
                .is_some_and(|limit| longest_file(&self.folder) > limit.0.max(self.longest_input)),
        }
    }

    /// Makes the child end.
    pub fn stop(&self) {
        // SAFETY: the handle is open.
        unsafe { jobs::TerminateJobObject(self.job.as_raw_handle(), 1) };
    }

    /// Kills all that the child has left, and says what they used together.
    pub fn end(&self, child: &Child) -> Resources {
        let left = Vec::from_iter(self.members());
        self.stop();
        for process in left {
            // SAFETY: the handle is open.
            unsafe { threads::WaitForSingleObject(process.as_raw_handle(), DYING_TIME.as_millis() as u32) };
        }
        let account = self.account();
        let peak = memory(child.as_raw_handle()).map(|memory| memory.PeakWorkingSetSize as u64);
        let seen = self.most_bytes_seen.load(Ordering::Relaxed);
        Resources {
            cpu: account.map(|account| duration(cpu_ticks(&account))),
            system: None,
            waits: None,
            page_faults: account.map(|account| account.TotalPageFaultCount.into()),
            peak: peak.filter(|&peak| peak > 0).map(|peak| Bytes(peak.max(seen))),
        }
    }

    /// None where the job's account is left blank, as under Wine: every process has page faults.
    fn account(&self) -> Option<jobs::JOBOBJECT_BASIC_ACCOUNTING_INFORMATION> {
        let mut account = jobs::JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: that is this class's type.
        unsafe { self.ask(jobs::JobObjectBasicAccountingInformation, &mut account) };
        (account.TotalPageFaultCount > 0).then_some(account)
    }

    fn members(&self) -> impl Iterator<Item = OwnedHandle> + use<> {
        let mut members = Members { assigned: 0, listed: 0, ids: [0; MOST_LISTED] };
        // SAFETY: that is laid out as this class's type.
        unsafe { self.ask(jobs::JobObjectBasicProcessIdList, &mut members) };
        let rights = threads::PROCESS_QUERY_INFORMATION | threads::PROCESS_SYNCHRONIZE;
        members.ids.into_iter().take(members.listed as usize).filter_map(move |id| {
            // SAFETY: the call returns a new handle or null.
            owned(unsafe { HandleOrNull::from_raw_handle(threads::OpenProcess(rights, 0, id as u32)) }).ok()
        })
    }

    /// # Safety
    /// `answer` must have the type that goes with `class`.
    unsafe fn ask<T>(&self, class: jobs::JOBOBJECTINFOCLASS, answer: &mut T) {
        let (job, size) = (self.job.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: the call writes no more than that size, of a type that the caller vouches for.
        unsafe {
            jobs::QueryInformationJobObject(job, class, std::ptr::from_mut(answer).cast(), size, null_mut())
        };
    }
}

fn owned(handle: impl TryInto<OwnedHandle>) -> io::Result<OwnedHandle> {
    handle.try_into().map_err(|_| io::Error::last_os_error())
}

/// Rust's `Child` keeps this handle to itself.
fn first_thread(process: u32) -> io::Result<OwnedHandle> {
    let mut entry = snapshots::THREADENTRY32::default();
    entry.dwSize = size_of_val(&entry) as u32;
    // SAFETY: each handle is new or marks a failure, and `entry` says how large it is.
    unsafe {
        let all = snapshots::CreateToolhelp32Snapshot(snapshots::TH32CS_SNAPTHREAD, 0);
        let all = owned(HandleOrInvalid::from_raw_handle(all))?;
        checked(snapshots::Thread32First(all.as_raw_handle(), &mut entry))?;
        while entry.th32OwnerProcessID != process {
            checked(snapshots::Thread32Next(all.as_raw_handle(), &mut entry))?;
        }
        let thread = threads::OpenThread(threads::THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID);
        owned(HandleOrNull::from_raw_handle(thread))
    }
}

fn memory(process: RawHandle) -> Option<PROCESS_MEMORY_COUNTERS> {
    let mut memory = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the call writes no more than the size that it is given, and refuses a bad handle.
    let done =
        unsafe { GetProcessMemoryInfo(process, &mut memory, size_of::<PROCESS_MEMORY_COUNTERS>() as u32) };
    checked(done).ok().map(|()| memory)
}

/// No limit holds a file's size, so the run's folder is watched.
fn longest_file(folder: &Path) -> u64 {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten();
    // A folder's listing has stale sizes, so each file is asked.
    files.filter_map(|file| file.path().metadata().ok()).map(|file| file.len()).max().unwrap_or(0)
}

fn cpu_ticks(account: &jobs::JOBOBJECT_BASIC_ACCOUNTING_INFORMATION) -> u64 {
    (account.TotalUserTime + account.TotalKernelTime) as u64
}

fn duration(ticks: u64) -> Duration {
    Duration::from_nanos(100 * ticks)
}

/// A crash ends a process with its exception's code. A program's own -1 is not one of those.
pub fn exit_of(status: ExitStatus) -> Exit {
    let code = status.code().unwrap_or_default();
    match EXCEPTIONS.iter().find(|(known, _)| *known == code) {
        Some((_, name)) => Exit::Crash(format!("exception: {code:#X} ({name})")),
        None if code as u32 >> 16 == 0xC000 => Exit::Crash(format!("exception: {code:#X}")),
        None => Exit::Status(code),
    }
}

/// Nothing is counted finely enough for a single call.
pub fn own_resources() -> Resources {
    Resources::default()
}
