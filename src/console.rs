//! Messages and progress, on standard error.

use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::Write;

/// Unlike `eprintln!`, this does not panic on a closed pipe.
pub fn tell(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

/// Names a stage of the work. The bar under it is drawn only on a terminal.
pub fn stage(title: impl Display, steps: usize) -> ProgressBar {
    tell(title);
    let style = ProgressStyle::with_template("  {bar:40} {pos}/{len} {wide_msg}");
    ProgressBar::new(steps as u64).with_style(style.expect("the template is valid"))
}

/// The start of a text from outside, on one line and with its control characters made visible.
pub fn excerpt(text: &str, most_chars: usize) -> String {
    let mut shown = printable(&text.trim().chars().take(most_chars).collect::<String>());
    if text.trim().chars().nth(most_chars).is_some() {
        shown.push('…');
    }
    shown
}

/// Text that cannot start a new line or steer a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\r' | '\t' => shown.push(' '),
            '\u{fffe}' | '\u{ffff}' => shown.extend(character.escape_unicode()),
            _ if character.is_control() => shown.extend(character.escape_unicode()),
            _ => shown.push(character),
        }
    }
    shown
}

/// "1 case", "2 cases".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", crate::units::grouped(count as u64), if count == 1 { "" } else { "s" })
}
