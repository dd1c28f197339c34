//! Messages and progress, on standard error.

use crate::record::text::printable;
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// One line, safe for a terminal. Unlike `eprintln!`, this does not panic on a closed pipe.
pub fn tell(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}{}", clear_line(), printable(&message.to_string()));
}

/// Tells of something that does not stop the command.
pub fn warn(message: impl Display) {
    tell(format_args!("Warning: {message}"));
}

/// Takes a progress bar off the line.
fn clear_line() -> &'static str {
    if std::io::stderr().is_terminal() { "\r\x1b[K" } else { "" }
}

/// Names a stage of the work. A terminal gets a bar under it, and a log a line now and then.
pub fn stage(title: impl Display, steps: usize) -> Progress {
    tell(title);
    Progress::new(Some(steps))
}

/// A bar of so many steps. It goes when it is dropped.
pub struct Progress {
    /// None if nothing is shown.
    steps: Option<usize>,
    done: AtomicUsize,
    started: Instant,
    /// The whole `LOG_INTERVAL`s that had passed at the last line in a log.
    logged_intervals: AtomicU64,
}

impl Progress {
    const WIDTH: usize = 40;
    const LOG_INTERVAL: Duration = Duration::from_secs(15);

    pub fn hidden() -> Self {
        Self::new(None)
    }

    fn new(steps: Option<usize>) -> Self {
        Self { steps, done: 0.into(), started: Instant::now(), logged_intervals: 0.into() }
    }

    pub fn step(&self) {
        self.draw(self.done.fetch_add(1, Ordering::Relaxed) + 1);
    }

    pub fn set(&self, done: usize) {
        self.done.store(done, Ordering::Relaxed);
        self.draw(done);
    }

    /// Each item is a step, which is done when the next is asked for.
    pub fn over<I: Iterator>(&self, items: I) -> impl Iterator<Item = I::Item> {
        items.inspect(|_| self.draw(self.done.fetch_add(1, Ordering::Relaxed)))
    }

    fn draw(&self, done: usize) {
        let Some(steps) = self.steps else { return };
        let percent = (100 * done / steps.max(1)).min(100);
        let seconds = self.started.elapsed().as_secs();
        let intervals = seconds / Self::LOG_INTERVAL.as_secs();
        if std::io::stderr().is_terminal() {
            let filled = Self::WIDTH * percent / 100;
            let bar = "█".repeat(filled) + &"░".repeat(Self::WIDTH - filled);
            let _ = write!(std::io::stderr(), "\r  {bar} {percent:>3}% after {seconds} s");
        } else if self.logged_intervals.fetch_max(intervals, Ordering::Relaxed) < intervals {
            tell(format_args!("  {percent}% after {seconds} s"));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.steps.is_some() {
            let _ = write!(std::io::stderr(), "{}", clear_line());
        }
    }
}
