//! A report is for sharing, so it spells out none of the user's folders.
//!
//! A path below the current folder becomes relative. Any other folder gets a name such as
//! `folder-3fa1c2`, which is the same in every run, so that runs still compare.

use anyhow::Result;
use constlab_measure::os::files::{self, digest};
use constlab_measure::record::{CollectVec, Record, parse_json};
use serde_json::Value;
use std::collections::HashSet;
use std::path::{Path, is_separator};

const SYSTEM_FOLDERS: [&str; 9] =
    ["/bin", "/dev", "/etc", "/lib", "/lib64", "/proc", "/sbin", "/sys", "/usr"];
const LONGEST_NAME: usize = 255;

/// For a record that is to be stored.
pub fn record(record: &Record) -> Result<Record> {
    let mut json = parse_json(&record.to_json()?)?;
    let (mut strings, here) = (strings_in(&mut json), std::env::current_dir().ok());
    let taken: HashSet<_> = strings.iter().map(|string| string.to_string()).collect();
    for string in strings.iter_mut().filter(|string| string.contains(is_separator)) {
        let short = without_folders(string, here.as_deref());
        // Two names of one file must stay apart.
        **string =
            if short != **string && taken.contains(&short) { without_folders(string, None) } else { short };
    }
    Record::from_value(&json)
}

/// For a page, a chart or Markdown.
pub fn text(text: &str) -> String {
    without_folders(text, std::env::current_dir().ok().as_deref())
}

fn strings_in(json: &mut Value) -> Vec<&mut String> {
    match json {
        Value::String(string) => vec![string],
        Value::Array(items) => items.iter_mut().flat_map(strings_in).collect_vec(),
        Value::Object(fields) => fields.values_mut().flat_map(strings_in).collect_vec(),
        _ => Vec::new(),
    }
}

fn without_folders(text: &str, here: Option<&Path>) -> String {
    let (mut clean, mut copied) = (String::new(), 0);
    for (start, _) in
        text.match_indices(|letter| is_separator(letter) || letter == '.' || may_be_drive(letter))
    {
        if start < copied || !starts_path(&text[..start], &text[start..]) {
            continue;
        }
        let Some(folder) = folder_at(&text[start..]) else { continue };
        let Some(alias) = alias(Path::new(&unescaped(folder)), folder, here) else { continue };
        let rest = &text[start + folder.len()..];
        let separators = rest.len() - rest.trim_start_matches(is_separator).len();
        clean += &text[copied..start];
        clean += if alias.is_empty() && separators == 0 { "." } else { &alias };
        copied = start + folder.len() + if alias.is_empty() { separators } else { 0 };
    }
    clean + &text[copied..]
}

fn may_be_drive(letter: char) -> bool {
    cfg!(windows) && letter.is_ascii_alphabetic()
}

/// At the start of a word, or after a flag such as `-I`.
fn starts_path(before: &str, rest: &str) -> bool {
    let after_drive = rest.strip_prefix(may_be_drive).and_then(|rest| rest.strip_prefix(':'));
    let is_path = match after_drive.or(rest.strip_prefix("..")) {
        Some(rest) => rest.starts_with(is_separator),
        None if cfg!(windows) => rest.starts_with(r"\\"),
        None => rest.starts_with('/') && !rest.starts_with("//"),
    };
    if !is_path {
        return false;
    }
    let word = || before.rsplit(|letter: char| !letter.is_alphanumeric() && !"-_./<".contains(letter)).next();
    let is_flag =
        |word: &str| word.strip_prefix('-').is_some_and(|name| name.chars().all(char::is_alphabetic));
    word().is_none_or(|word| word.is_empty() || is_flag(word))
}

/// The longest start that is a folder. Only the file system knows where a name with spaces ends.
fn folder_at(text: &str) -> Option<&str> {
    // A drive's colon ends nothing.
    let (mut found, mut name_start) = (None, if text.starts_with(may_be_drive) { 3 } else { 1 });
    for (end, letter) in text.char_indices().skip(name_start).chain([(text.len(), '\n')]) {
        let may_end = end > name_start
            && (letter.is_whitespace() || is_separator(letter) || "\"',;:)<&".contains(letter));
        let is_folder = may_end && Path::new(&unescaped(&text[..end])).is_dir();
        found = if is_folder { Some(&text[..end]) } else { found };
        if is_separator(letter) && is_folder {
            name_start = end + 1;
        } else if letter == '/' || letter == '\n' || end > name_start + LONGEST_NAME {
            break;
        }
    }
    found
}

/// As it was before Markdown or HTML escaped it.
fn unescaped(text: &str) -> String {
    // Markdown doubles Windows's separators. Where they are single, nothing is escaped.
    let is_escaped = !cfg!(windows) || text.get(1..).is_some_and(|rest| rest.contains(r"\\"));
    let pieces = text.split(r"\\").map(|piece| piece.replace('\\', ""));
    if is_escaped { Vec::from_iter(pieces).join(r"\") } else { text.to_owned() }.replace("&amp;", "&")
}

/// Empty for the current folder, and None for one that says nothing of the user.
fn alias(folder: &Path, spelt: &str, here: Option<&Path>) -> Option<String> {
    let real = files::real(folder).ok()?;
    let below = here.filter(|here| here.parent().is_some()).and_then(|here| real.strip_prefix(here).ok());
    if let Some(below) = below {
        // Its own spelling keeps the escapes.
        let names = spelt.split('/').collect_vec();
        let kept = names[names.len().saturating_sub(below.iter().count())..].join("/");
        return Some(if Path::new(&unescaped(&kept)) == below { kept } else { below.display().to_string() });
    }
    let is_telling = spelt != ".." && !SYSTEM_FOLDERS.iter().any(|system| folder.starts_with(system));
    let name = digest(real.as_os_str().as_encoded_bytes()).ok().filter(|_| is_telling)?;
    Some(format!("folder-{}", &name[..6]))
}

#[cfg(test)]
mod tests {
    use super::without_folders;

    #[test]
    fn folders_go_and_all_other_text_stays() {
        let top = tempfile::tempdir().unwrap();
        let top = constlab_measure::os::files::real(top.path()).unwrap();
        for folder in ["my work/sub_1", "R&D é"] {
            std::fs::create_dir_all(top.join(folder)).unwrap();
        }
        let clean = |text: &str| {
            without_folders(&text.replace("TOP", top.to_str().unwrap()), Some(&top.join("my work")))
        };
        assert_eq!(clean("'TOP/my work/a.c:3' -ITOP/my work/sub_1 TOP/my work"), "'a.c:3' -Isub_1 .");
        if cfg!(windows) {
            assert_eq!(clean(r"TOP\my work\sub_1\a.c"), r"sub_1\a.c");
            let escaped =
                top.join(r"my work\sub_1\a.c").to_str().unwrap().replace('\\', r"\\").replace('_', r"\_");
            assert_eq!(clean(&escaped), r"sub_1\\a.c");
        } else {
            assert_eq!(clean(r"TOP/my work/sub\_1/a.c"), r"sub\_1/a.c");
        }
        let far = clean("TOP/R&D é/a.c");
        assert!(far.starts_with("folder-") && far.len() == "folder-123456/a.c".len(), "{far}");
        assert_eq!(clean("<td>TOP/R&amp;D é/a.c</td>"), format!("<td>{far}</td>"));
        assert_ne!(clean("TOP/a.c"), far);
        for text in ["a / b /", "/usr/bin/cat", "x/tmp/1.in", "// tmp", "https://x.org/tmp/", "../a.c", "/é."]
        {
            assert_eq!(clean(text), text);
        }
    }
}
