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
        let (usage, limits) = (&self.usage, self.limits);
        let time = limits.cpu.and(usage.resources.cpu).unwrap_or(usage.wall.duration());
        let was_stopped = time > limits.time() || matches!(usage.stopped_for, Some(Stop::Cpu | Stop::Wall));
        Took { time: if was_stopped { limits.time() } else { time }.into(), was_stopped }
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

    fn broken_limit(&self) -> Option<Failure> {
        let (usage, limits) = (&self.usage, &self.limits);
        let size = |path: &Path| path.metadata().map_or(0, |metadata| metadata.len());
        let messages = size(&self.messages_path());
        let printed = size(&self.output).max(size(&self.folder.path().join(supervisor::OUTPUT)))
            + if limits.counts_messages { messages } else { 0 };
        let is_over =
            limits.resident_bytes().zip(usage.resources.peak).is_some_and(|(limit, peak)| peak.0 > limit)
                || usage.stopped_for == Some(Stop::Memory)
                || self.message_that(is_java_out_of_memory).is_some();
        let was_cut_off = usage.exit == Exit::FileTooLong || usage.stopped_for == Some(Stop::FileSize);
        let (verdict, detail) = if let Some(limit) = limits.memory.filter(|_| is_over) {
            (Verdict::MemoryLimit, format!("it used more than {}", limit.as_judge_limit()))
        } else if let Some(limit) = limits.output.filter(|limit| printed > limit.0) {
            let with = if limits.counts_messages && messages > 0 { ", standard error included" } else { "" };
            (Verdict::WrongAnswer, format!("it printed more than {}{with}", limit.as_judge_limit()))
        } else if let Some(limit) = limits.file_size().filter(|limit| messages > limit.0) {
            (
                Verdict::RuntimeError,
                format!("it wrote more than {} to standard error", limit.as_judge_limit()),
            )
        } else if let Some(limit) = limits.file_size().filter(|_| was_cut_off) {
            (Verdict::RuntimeError, format!("it wrote more than {} to a file", limit.as_judge_limit()))
        } else if limits.cpu.is_some() && usage.stopped_for == Some(Stop::Wall) {
            (
                Verdict::TimeLimit,
                format!("it slept or was blocked for more than {}", Nanos::from(limits.wall)),
            )
        } else if self.took().was_stopped {
            (Verdict::TimeLimit, format!("it ran for more than {}", Nanos::from(limits.time())))
        } else {
            return None;
        };
        Some(Failure::new(verdict, detail))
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
        let (mut messages, mut line) = (files::open(&self.messages_path()).ok()?, Vec::new());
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
