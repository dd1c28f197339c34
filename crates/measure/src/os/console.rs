//! Messages and progress, on standard error.

use crate::record::text::printable;
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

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

/// Names a stage of the work. The bar under it is drawn only on a terminal.
pub fn stage(title: impl Display, steps: usize) -> Progress {
    tell(title);
    Progress { steps: std::io::stderr().is_terminal().then_some(steps), done: AtomicUsize::new(0) }
}

/// A bar of so many steps. It goes when it is dropped.
pub struct Progress {
    /// None if nothing is drawn.
    steps: Option<usize>,
    done: AtomicUsize,
}

impl Progress {
    const WIDTH: usize = 40;

    pub fn hidden() -> Self {
        Self { steps: None, done: AtomicUsize::new(0) }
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
        let filled = Self::WIDTH * percent / 100;
        let bar = "█".repeat(filled) + &"░".repeat(Self::WIDTH - filled);
        let _ = write!(std::io::stderr(), "\r  {bar} {percent:>3}%");
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.steps.is_some() {
            let _ = write!(std::io::stderr(), "{}", clear_line());
        }
    }
}
