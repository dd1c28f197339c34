//! Lets a typed command find the files that it names, though it runs in a private folder.

use super::languages::java;
use super::{Executable, Language};
use constlab_measure::os::process::GivenFile;

use anyhow::{Result, ensure};
use constlab_measure::os::{files, words};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

/// These find what they import by their own place, so a copy would not do.
const SCRIPT_EXTENSIONS: [&str; 11] =
    ["py", "py3", "sh", "bash", "js", "mjs", "rb", "pl", "php", "lua", "jar"];

impl Executable {
    /// Adds what followed `first` in the user's command, and the files that it names.
    pub fn with_typed(mut self, first: &Path, arguments: &[String]) -> Self {
        self.source = Some(source_of(first, arguments));
        for word in arguments {
            // Any other word stays as it is: the 1 in `echo 1` may only happen to be a file's name.
            let path = Path::new(word);
            let absolute = std::path::absolute(path).ok().filter(|_| is_script(path) && path.is_file());
            self.files.extend(names_in(word).iter().filter_map(|name| given(name)));
            self.arguments.push(absolute.map_or(word.into(), OsString::from));
        }
        if self.is_java() && Language::of(first).is_none() {
            self.arguments = java::with_users_classes(self.arguments);
        }
        self
    }
}

/// Copies of these files, and of all in these folders. Each is at its relative path, and one from
/// outside the current folder is also under its last name.
pub fn copies_of(paths: &[PathBuf]) -> Result<Vec<GivenFile>> {
    let mut given = Vec::new();
    for path in paths {
        ensure!(path.exists(), "there is no file {path:?}");
        let relative = relative_name(path);
        let is_outside = relative.as_ref().is_none_or(|name| name.starts_with(".."));
        let last = is_outside.then(|| path.file_name().unwrap_or_default().into());
        for entry in walkdir::WalkDir::new(path).follow_links(true) {
            let original = entry?.into_path();
            let below = original.strip_prefix(path)?;
            let names = relative.iter().chain(&last).filter(|_| original.is_file());
            given.extend(
                names.map(|name| GivenFile::copy(PathBuf::from_iter(name.iter().chain(below)), &original)),
            );
        }
    }
    Ok(given)
}

/// The content of the program's file, and its arguments. Who interprets a script makes no difference.
fn source_of(first: &Path, arguments: &[String]) -> String {
    let (file, arguments) = match arguments {
        [script, rest @ ..] if !first.is_file() && is_script(Path::new(script)) => (Path::new(script), rest),
        _ => (first, arguments),
    };
    let digest = if file.is_file() { files::open(file).and_then(files::digest).ok() } else { None };
    format!("{} {arguments:?}", digest.unwrap_or_else(|| file.display().to_string()))
}

/// The word, and its parts if it is `--option=FILE` or a line for `sh -c`.
fn names_in(word: &str) -> Vec<String> {
    let parts = word.split(|letter: char| letter.is_whitespace() || "=:,;|&<>()'\"`".contains(letter));
    let quoted = words::split(word).unwrap_or_default();
    let mut names: Vec<_> = parts.chain([word]).map(str::to_owned).chain(quoted).collect();
    // Of a file and the folder that holds it, the folder comes later, and wins.
    names.sort_by(|one, other| other.cmp(one));
    names.dedup();
    names
}

fn given(typed: &str) -> Option<GivenFile> {
    let name = relative_name(Path::new(typed))?;
    if name.is_file() && !is_script(&name) {
        return Some(GivenFile::copy(&name, &name));
    }
    name.exists().then(|| GivenFile::link(&name, &name))
}

/// None unless the path leads from the current folder, perhaps up at first, and then down.
fn relative_name(path: &Path) -> Option<PathBuf> {
    let name: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    let leads_down = name
        .components()
        .skip_while(|part| *part == Component::ParentDir)
        .all(|part| matches!(part, Component::Normal(_)));
    (leads_down && name.file_name().is_some()).then_some(name)
}

fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SCRIPT_EXTENSIONS.iter().any(|script| extension == *script))
}
