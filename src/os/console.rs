//! Messages and progress, on standard error.

use crate::record::text::printable;
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::Write;

/// One line, safe for a terminal. Unlike `eprintln!`, this does not panic on a closed pipe.
pub fn tell(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", printable(&message.to_string()));
}

/// Tells of something that does not stop the command.
pub fn warn(message: impl Display) {
    tell(format_args!("Warning: {message}"));
}

/// Names a stage of the work. The bar under it is drawn only on a terminal.
pub fn stage(title: impl Display, steps: usize) -> ProgressBar {
    tell(title);
    let style = ProgressStyle::with_template("  {bar:40} {percent:>3}% {wide_msg}");
    ProgressBar::new(steps as u64).with_style(style.expect("the template is valid"))
}
