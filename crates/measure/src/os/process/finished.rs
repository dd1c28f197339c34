//! What a process left behind, and whether it ended well.

use super::Limits;
use super::supervisor::{self, Exit, Stop, Usage};
use crate::os::files::{self, end_of};
use crate::os::scratch::Stored;
use crate::record::text::{ending, excerpt};
use crate::record::units::Nanos;
use crate::record::{Failure, Took, Verdict};
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use tempfile::TempDir;

/// A run that has ended. Its files last as long as this does, or its output.
pub struct Finished {
    pub usage: Usage,
    pub(super) limits: Limits,
    pub(super) output: PathBuf,
    pub(super) folder: Arc<TempDir>,
}

impl Finished {
    /// The start of standard error.
    pub fn messages(&self) -> String {
        files::start_of(&self.messages_path(), 1 << 16)
    }

    /// None if it crashed.
    pub fn exit_code(&self) -> Option<i32> {
        if let Exit::Status(code) = self.usage.exit { Some(code) } else { None }
    }

    /// What it printed, where it wrote no file that it had to.
    pub fn output(&self) -> Stored {
        let printed = || self.folder.path().join(supervisor::OUTPUT);
        Stored::owned_by(
            self.folder.clone(),
            if self.output.is_file() { self.output.clone() } else { printed() },
        )
    }

    /// The time that its limit counts, and no more than that limit.
    pub fn took(&self) -> Took {
        if self.is_out_of_time() {
            return Took { time: self.limits.time().into(), was_stopped: true };
        }
        let was_stopped = self.usage.stopped_for.is_some() || self.usage.exit == Exit::FileTooLong;
        Took { time: self.counted_time().into(), was_stopped }
    }

    fn counted_time(&self) -> Duration {
        self.limits.cpu.and(self.usage.resources.cpu).unwrap_or(self.usage.wall.duration())
    }

    fn is_out_of_time(&self) -> bool {
        self.counted_time() > self.limits.time()
            || matches!(self.usage.stopped_for, Some(Stop::Cpu | Stop::Wall))
    }

    /// Where its standard error is.
    pub fn messages_path(&self) -> PathBuf {
        self.folder.path().join(supervisor::MESSAGES)
    }

    /// The end of standard error.
    pub fn end_of_messages(&self) -> String {
        end_of(&self.messages_path(), 1 << 20)
    }

    /// The end of standard error, on one line.
    pub fn last_words(&self) -> String {
        ending(&end_of(&self.messages_path(), 1 << 12), 400)
    }

    /// Why the process did not end well, whatever its answer was.
    pub fn failure(&self) -> Option<Failure> {
        // Some sanitizers report a fault and let the program exit with 0.
        if let Some(report) = self.message_that(is_sanitizers_report) {
            return Some(Failure::new(Verdict::RuntimeError, format!("a sanitizer reported: {report}")));
        }
        self.broken_limit()
            .or_else(|| self.bad_status())
            .or_else(|| self.missing_output())
            .map(|failure| failure.with_last_words(&self.last_words()))
    }

    /// The first of its limits that it passed, if any.
    pub fn broken_limit(&self) -> Option<Failure> {
        self.too_much_memory().or_else(|| self.too_much_output()).or_else(|| self.too_much_time())
    }

    fn too_much_memory(&self) -> Option<Failure> {
        let limit = self.limits.memory?;
        let is_over = self.usage.resources.peak.map(|peak| peak.0) > self.limits.resident_bytes()
            || self.usage.stopped_for == Some(Stop::Memory)
            || self.message_that(is_java_out_of_memory).is_some();
        is_over.then(|| {
            Failure::new(Verdict::MemoryLimit, format!("it used more than {}", limit.as_judge_limit()))
        })
    }

    fn too_much_output(&self) -> Option<Failure> {
        let output_limit = self.limits.output?;
        let file_limit = self.limits.file_size()?;
        let size = |path: &Path| path.metadata().map_or(0, |metadata| metadata.len());
        let printed = size(&self.output).max(size(&self.folder.path().join(supervisor::OUTPUT)));
        let messages = size(&self.messages_path());
        let counted_messages = if self.limits.counts_messages { messages } else { 0 };
        if printed + counted_messages > output_limit.0 {
            let with = if counted_messages > 0 { ", standard error included" } else { "" };
            let detail = format!("it printed more than {}{with}", output_limit.as_judge_limit());
            return Some(Failure::new(Verdict::WrongAnswer, detail));
        }
        let place = if messages > file_limit.0 {
            "standard error"
        } else if self.usage.exit == Exit::FileTooLong || self.usage.stopped_for == Some(Stop::FileSize) {
            "a file"
        } else {
            return None;
        };
        let detail = format!("it wrote more than {} to {place}", file_limit.as_judge_limit());
        Some(Failure::new(Verdict::RuntimeError, detail))
    }

    fn too_much_time(&self) -> Option<Failure> {
        let detail = if self.limits.cpu.is_some() && self.usage.stopped_for == Some(Stop::Wall) {
            format!("it slept or was blocked for more than {}", Nanos::from(self.limits.wall))
        } else if self.is_out_of_time() {
            format!("it ran for more than {}", Nanos::from(self.limits.time()))
        } else {
            return None;
        };
        Some(Failure::new(Verdict::TimeLimit, detail))
    }

    fn bad_status(&self) -> Option<Failure> {
        let end = match &self.usage.exit {
            Exit::Status(0) => return None,
            Exit::Status(code) => &format!("exit status: {code}"),
            Exit::Crash(name) => name,
            Exit::FileTooLong => "a file that was too long",
        };
        Some(Failure::new(Verdict::RuntimeError, format!("it ended with {end}")))
    }

    fn missing_output(&self) -> Option<Failure> {
        let name = self.output.file_name().filter(|_| !self.output.is_file())?.display();
        Some(Failure::new(
            Verdict::WrongAnswer,
            format!("it wrote no file {name}, and only that is the answer"),
        ))
    }

    /// The first such line of standard error.
    fn message_that(&self, is_wanted: fn(&str) -> bool) -> Option<String> {
        let mut messages = files::open(&self.messages_path()).ok()?;
        let mut line = Vec::new();
        while messages.by_ref().take(1 << 12).read_until(b'\n', &mut line).ok()? > 0 {
            let text = String::from_utf8_lossy(&line);
            if is_wanted(&text) {
                return Some(excerpt(&text, 400));
            }
            line.clear();
        }
        None
    }
}

fn is_sanitizers_report(line: &str) -> bool {
    let is_undefined_behaviour = line
        .split_once(": runtime error: ")
        .is_some_and(|(place, _)| place.ends_with(|last: char| last.is_ascii_digit()));
    is_undefined_behaviour || line.starts_with("SUMMARY: ") && line.contains("Sanitizer: ")
}

/// In any thread but the main one, that too ends with status 0.
fn is_java_out_of_memory(line: &str) -> bool {
    line.starts_with("Exception") && line.contains("java.lang.OutOfMemoryError")
}
