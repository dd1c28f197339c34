//! The user's own test files: finding them, pairing them with answers, and copying them clean.

use anyhow::{Context, Result, bail, ensure};
use constlab_format::LARGEST_FILE_BYTES;
use constlab_measure::os::files::decoded;
use constlab_measure::os::scratch::Stored;
use std::collections::HashSet;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

/// An `.ans` comes first, since an `.out` is as often what a program last printed.
const ANSWER_EXTENSIONS: [&str; 3] = ["ans", "out", "a"];
const INPUT_FOLDERS: [&str; 3] = ["in", "input", "inputs"];
const ANSWER_FOLDERS: [&str; 6] = ["ans", "answer", "answers", "out", "output", "outputs"];

/// The inputs under a folder, in order, and the files there that are neither inputs nor answers.
pub fn scan(folder: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    // macOS leaves a hidden `._1.in` beside each file that it copies.
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let (mut inputs, mut others) = (Vec::new(), Vec::new());
    for entry in walkdir::WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_shown) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if is_input(entry.path()) && !is_compiled(entry.path()) => {
                inputs.push(entry.into_path())
            }
            Ok(entry) => others.push(entry.into_path()),
            Err(error) if error.depth() == 0 || error.path().is_some_and(is_input) => bail!(error),
            Err(error) => others.extend(error.path().map(Path::to_owned)),
        }
    }
    if !inputs.iter().all(|path| is_saved_failure(path)) {
        others.extend(inputs.extract_if(.., |path| is_saved_failure(path)));
    }
    ensure!(
        !inputs.is_empty(),
        "{} holds no inputs: no X.in, in/X, input1.txt, I.1, or 01 with 01.a",
        folder.display()
    );
    let answers: HashSet<_> = inputs.iter().flat_map(|input| answers_of(input)).collect();
    others.retain(|path| !answers.contains(path));
    for paths in [&mut inputs, &mut others] {
        // Shorter names first, so that 2.in comes before 10.in.
        paths.sort_by_cached_key(|path| {
            (path.parent().map(Path::to_owned), path.as_os_str().len(), path.clone())
        });
    }
    Ok((inputs, others))
}

fn lowered_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_in_input_folder(path: &Path) -> bool {
    path.parent().is_some_and(|folder| INPUT_FOLDERS.contains(&&*lowered_name(folder)))
}

fn is_input(path: &Path) -> bool {
    let name = lowered_name(path);
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_text = name.ends_with(".txt") || !name.contains('.');
    name.ends_with(".in")
        || name.strip_prefix("i.").is_some_and(is_number)
        || is_number(&name)
        || is_text && (name.starts_with("input") || is_in_input_folder(path) && !name.starts_with("readme"))
}

/// A compiler's `a.out`, or the `1` built from `1.cpp`: ELF, Mach-O or an archive.
fn is_compiled(path: &Path) -> bool {
    const MARKS: [&[u8]; 4] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"!<arch>\n"];
    let mut start = Vec::new();
    let is_read =
        path.is_file() && File::open(path).and_then(|file| file.take(8).read_to_end(&mut start)).is_ok();
    is_read && MARKS.iter().any(|mark| start.starts_with(mark))
}

/// What `race` and `stress` save. It is a copy of a test, or was never meant as one.
fn is_saved_failure(path: &Path) -> bool {
    let name = lowered_name(path);
    let digest = name.strip_prefix("failed-").and_then(|rest| rest.strip_suffix(".in"));
    name == "stress-failure.in"
        || digest.is_some_and(|digest| digest.len() == 8 && u32::from_str_radix(digest, 16).is_ok())
}

/// The files that may hold an input's answer, the likeliest first.
pub fn answers_of(input: &Path) -> Vec<PathBuf> {
    let (Some(folder), Some(name)) = (input.parent(), input.file_name().map(Path::new)) else {
        return Vec::new();
    };
    let in_both_cases = |word: &&str| [word.to_string(), word.to_uppercase()];
    let mut names: Vec<_> =
        ANSWER_EXTENSIONS.iter().flat_map(in_both_cases).map(|end| name.with_extension(end)).collect();
    for (from, to) in
        [("I.", "O."), ("i.", "o."), ("input", "output"), ("Input", "Output"), ("INPUT", "OUTPUT")]
    {
        names.extend(
            name.to_str().and_then(|name| name.strip_prefix(from)).map(|rest| format!("{to}{rest}").into()),
        );
    }
    let mut answers: Vec<_> = names.iter().map(|name| folder.join(name)).collect();
    let absolute = std::path::absolute(input).unwrap_or_default();
    if is_in_input_folder(&absolute) {
        let above = if is_in_input_folder(input) { folder.with_file_name("") } else { folder.join("..") };
        names.push(name.to_owned());
        let siblings = ANSWER_FOLDERS.iter().flat_map(in_both_cases).map(|sibling| above.join(sibling));
        for sibling in siblings.filter(|sibling| sibling.is_dir()) {
            answers.extend(names.iter().map(|name| sibling.join(name)));
        }
    }
    answers.retain(|answer| answer != input && answer.is_file() && !is_compiled(answer));
    answers
}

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
    let (mut pending, mut total, mut ends_line) = (Vec::new(), 0, true);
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
            let (lead, mut clean) = ("x".repeat(lead), Vec::new());
            super::write_clean(format!("{lead}\r\n1\u{a0}é\r\r2").as_bytes(), &mut clean).unwrap();
            assert!(clean == format!("{lead}\n1 é\n\n2\n").as_bytes());
        }
    }
}
