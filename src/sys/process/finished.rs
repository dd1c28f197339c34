//! What a process left behind, and whether it ended well.

use super::{Limits, Stop, Usage, supervisor};
use crate::model::text::{ending, excerpt};
use crate::model::units::{Bytes, Nanos};
use crate::model::{Failure, Verdict};
use crate::sys::files::{self, end_of, start_of};
use crate::sys::scratch::Stored;
use std::io::{BufRead, Read};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::Arc;
use tempfile::TempDir;

pub struct Finished {
    pub usage: Usage,
    pub(super) limits: Limits,
    pub(super) output: PathBuf,
    pub(super) folder: Arc<TempDir>,
}

impl Finished {
    pub fn output(&self) -> Stored {
        Stored::owned_by(self.folder.clone(), self.output.clone())
    }

    fn messages_path(&self) -> PathBuf {
        self.folder.path().join(supervisor::MESSAGES)
    }

    /// The start of standard error.
    pub fn messages(&self) -> String {
        start_of(&self.messages_path(), 1 << 16)
    }

    /// The end of standard error, on one line.
    pub fn last_words(&self) -> String {
        ending(&end_of(&self.messages_path(), 1 << 12), 400)
    }

    pub fn exit_code(&self) -> Option<i32> {
        ExitStatus::from_raw(self.usage.wait_status).code()
    }

    /// Why the process did not end well, whatever its answer was.
    pub fn failure(&self) -> Option<Failure> {
        if let Some(report) = self.sanitizer_report() {
            return Some(Failure::new(Verdict::RuntimeError, format!("a sanitizer reported: {report}")));
        }
        self.broken_limit()
            .or_else(|| self.bad_status())
            .map(|failure| failure.with_last_words(&self.last_words()))
    }

    fn broken_limit(&self) -> Option<Failure> {
        let (usage, limits) = (&self.usage, &self.limits);
        let is_full = |path: &Path| {
            limits.output.filter(|limit| path.metadata().is_ok_and(|metadata| metadata.len() >= limit.0))
        };
        let is_over =
            |limit: &Bytes| usage.resources.peak_bytes > limit.0 || usage.stopped_for == Some(Stop::Memory);
        let was_cut_off = ExitStatus::from_raw(usage.wait_status).signal() == Some(libc::SIGXFSZ);
        let (verdict, detail) = if let Some(limit) = limits.memory.filter(is_over) {
            (Verdict::MemoryLimit, format!("it used more than {}", limit.as_judge_limit()))
        } else if let Some(limit) = is_full(&self.output) {
            (Verdict::WrongAnswer, format!("it printed more than {}", limit.as_judge_limit()))
        } else if let Some(limit) = is_full(&self.messages_path()) {
            (
                Verdict::RuntimeError,
                format!("it wrote more than {} to standard error", limit.as_judge_limit()),
            )
        } else if let Some(limit) = limits.output.filter(|_| was_cut_off) {
            (Verdict::RuntimeError, format!("it wrote more than {} to a file", limit.as_judge_limit()))
        } else if usage.wall.duration() > limits.wall {
            (Verdict::TimeLimit, format!("it ran for more than {}", Nanos::from(limits.wall)))
        } else {
            return None;
        };
        Some(Failure::new(verdict, detail))
    }

    fn bad_status(&self) -> Option<Failure> {
        let status = ExitStatus::from_raw(self.usage.wait_status);
        (!status.success()).then(|| Failure::new(Verdict::RuntimeError, format!("it ended with {status}")))
    }

    /// The line that names the fault. Some sanitizers report one and let the program exit with 0.
    fn sanitizer_report(&self) -> Option<String> {
        let (mut messages, mut line) = (files::open(&self.messages_path()).ok()?, Vec::new());
        while messages.by_ref().take(1 << 12).read_until(b'\n', &mut line).ok()? > 0 {
            let text = String::from_utf8_lossy(&line);
            let is_undefined_behaviour = text
                .split_once(": runtime error: ")
                .is_some_and(|(place, _)| place.ends_with(|last: char| last.is_ascii_digit()));
            if is_undefined_behaviour || text.starts_with("SUMMARY: ") && text.contains("Sanitizer: ") {
                return Some(excerpt(&text, 400));
            }
            line.clear();
        }
        None
    }
}
