//! Tells a fault of the source from one of the machine, when a build fails.

use anyhow::{Result, bail};
use constlab_measure::os::console::tell;
use constlab_measure::os::process::{Finished, Launch, Limits};
use constlab_measure::os::system;
use constlab_measure::record::text::excerpt;
use constlab_measure::record::units::Bytes;
use constlab_measure::record::{Failure, Verdict};
use std::ffi::OsString;
use std::path::Path;

const MOST_LINES_SHOWN: usize = 20;

/// What compilers and linkers say, in lower case, when the machine fails them.
const MACHINE_FAULTS: &[&str] = &[
    // The disk.
    "no space left on device",
    "not enough space on the disk",
    "disk quota exceeded",
    "read-only file system",
    "file too large",
    // Memory, processes and open files.
    "cannot allocate memory",
    "out of memory allocating",
    "memory exhausted",
    "llvm error: out of memory",
    "insufficient memory for the java runtime",
    "resource temporarily unavailable",
    "too many open files",
    // A tool was killed or never ran. A linker that maps its output gets SIGBUS from a full disk.
    "signal terminated program",
    "terminated with signal",
    "failed due to signal",
    "failed: signal: ",
    "it could not be started",
];

/// A run of a compiler, or of another step of a build. It speaks English, so that the lab can read it.
pub fn compiler<'a>(words: impl IntoIterator<Item = impl Into<OsString>>) -> Launch<'a> {
    Launch::new(words, Limits::COMPILER).with_variable("LANGUAGE", "en")
}

/// None if the compiler ended well. Otherwise its first messages are shown. `folder` is where it wrote.
pub fn compile_error(finished: &Finished, folder: &Path) -> Result<Option<Failure>> {
    let Some(failure) = finished.failure() else { return Ok(None) };
    ensure_fair(finished, folder)?;
    let messages = finished.messages();
    messages.lines().take(MOST_LINES_SHOWN).for_each(tell);
    let first_error = messages.lines().find(|line| line.to_lowercase().contains("error"));
    let detail = first_error.map_or(failure.detail, |line| excerpt(line, 300));
    Ok(Some(Failure::new(Verdict::CompileError, detail)))
}

/// Fails if the machine or one of the lab's limits ended a step that failed. The source is then not to blame.
pub fn ensure_fair(finished: &Finished, folder: &Path) -> Result<()> {
    if let Some(limit) = finished.broken_limit() {
        bail!("the compiler passed one of the lab's own limits: {}", limit.detail);
    }
    let messages = finished.end_of_messages();
    let cause = match machine_fault(&messages) {
        Some(line) => excerpt(line.trim(), 300),
        None if finished.exit_code().is_none() => "the compiler was killed".to_owned(),
        None => return Ok(()),
    };
    // The compiler has removed what it wrote, so a disk that was full no longer is.
    let room = |folder: &Path| {
        let free = system::bytes_free(folder).ok().flatten()?;
        Some(format!(" The disk of {} has {} free.", folder.display(), Bytes(free)))
    };
    let temporary = std::env::temp_dir();
    let mut rooms = room(&temporary).unwrap_or_default();
    if !folder.starts_with(&temporary) {
        rooms.extend(room(folder));
    }
    bail!("the machine failed the build, and the source is not to blame: {cause}.{rooms}")
}

fn machine_fault(messages: &str) -> Option<&str> {
    // GCC, Clang and rustc quote the source after its line's number and a bar.
    let is_quoted =
        |line: &str| line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with('|');
    let names_fault = |line: &str| MACHINE_FAULTS.iter().any(|fault| line.contains(fault));
    messages.lines().find(|line| !is_quoted(line) && names_fault(&line.to_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::machine_fault;

    #[test]
    fn only_the_tools_own_words_blame_the_machine() {
        for message in [
            "/usr/bin/ld: final link failed: No space left on device",
            "  = note: collect2: fatal error: ld terminated with signal 7 [Bus error]",
            "g++: fatal error: Killed signal terminated program cc1plus",
        ] {
            assert_eq!(machine_fault(&format!("In function main:\n{message}\n")), Some(message));
        }
        assert_eq!(
            machine_fault("a.c:3:9: error: expected ';'\n    3 |   puts(\"memory exhausted\")\n"),
            None
        );
    }
}
