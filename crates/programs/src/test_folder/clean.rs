//! Copies of text files as a judge would give them.

use anyhow::{Context, Result, ensure};
use constlab_format::LARGEST_FILE_BYTES;
use constlab_measure::os::files::decoded;
use constlab_measure::os::scratch::Stored;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

/// The text as a judge would give it: UTF-8 with no byte-order mark, plain spaces and line feeds.
pub fn clean_copy(path: &Path) -> Result<Stored> {
    let copy = || {
        let file = File::open(path)?;
        ensure!(file.metadata()?.len() <= LARGEST_FILE_BYTES, too_large());
        Stored::written(|clean| write_clean(decoded(file), clean))
    };
    copy().with_context(|| path.display().to_string())
}

fn too_large() -> String {
    format!("it is larger than {} MiB", LARGEST_FILE_BYTES >> 20)
}

/// Copies UTF-8 text with plain spaces and line feeds, and one at its end.
pub fn write_clean(mut text: impl Read, clean: &mut impl Write) -> Result<()> {
    const NOT_TEXT: &str = "it is not text in UTF-8, or in UTF-16 with a byte-order mark; save it as UTF-8";
    let mut pending = Vec::new();
    let mut total = 0;
    let mut ends_line = true;
    loop {
        let read = text.by_ref().take(1 << 16).read_to_end(&mut pending)?;
        total += read as u64;
        ensure!(total <= LARGEST_FILE_BYTES, too_large());
        // A character or a line ending that the chunk cuts off waits for the next.
        let mut whole = match str::from_utf8(&pending) {
            Err(error) if error.error_len().is_none() && read > 0 => {
                str::from_utf8(&pending[..error.valid_up_to()])?
            }
            whole => whole.ok().context(NOT_TEXT)?,
        };
        whole = whole.strip_suffix('\r').filter(|_| read > 0).unwrap_or(whole);
        ensure!(!whole.contains('\0'), NOT_TEXT);
        if whole.is_ascii() && !whole.contains('\r') {
            clean.write_all(whole.as_bytes())?;
        } else {
            clean.write_all(
                whole.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ").as_bytes(),
            )?;
        }
        ends_line = whole.chars().next_back().map_or(ends_line, |last| matches!(last, '\n' | '\r'));
        pending.drain(..whole.len());
        if read == 0 {
            clean.write_all(if ends_line { b"" } else { b"\n" })?;
            return Ok(());
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn line_endings_and_characters_are_whole_wherever_a_chunk_ends() {
        for lead in (1 << 16) - 8..1 << 16 {
            let lead = "x".repeat(lead);
            let mut clean = Vec::new();
            super::write_clean(format!("{lead}\r\n1\u{a0}é\r\r2").as_bytes(), &mut clean).unwrap();
            assert!(clean == format!("{lead}\n1 é\n\n2\n").as_bytes());
        }
    }
}
