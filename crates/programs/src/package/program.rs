//! A program of a package, and the files that it is built from.
//!
//! A program is built from a copy of those files. So nothing is written to the package, and a made
//! header takes the place of a stale one.

use super::description::existing_file;
use crate::toolchain::Language;
use anyhow::{Context, Result};
use constlab_measure::os::files::{normalized, start_of};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// All paths are absolute.
#[derive(Clone, Default)]
pub struct Program {
    pub package: PathBuf,
    /// Its path within the package.
    pub name: String,
    pub build: Build,
    /// What the compiler is given, the entry point first.
    pub sources: Vec<PathBuf>,
    /// Files that the build sees whether or not a source includes them, each with where it really is.
    pub companions: BTreeMap<PathBuf, PathBuf>,
    /// The companions under this folder are in its working folder when it runs.
    pub home: Option<PathBuf>,
    /// Headers that the lab makes, by where the sources expect them.
    pub made_headers: BTreeMap<PathBuf, String>,
    pub include_folders: Vec<PathBuf>,
    /// In place of the lab's default flags for C++.
    pub cxx_flags: Option<String>,
    /// The judge's compiler was a 32-bit one, which keeps intermediate floats in 80 bits.
    pub has_x87_floats: bool,
    /// Texts to replace in every file.
    pub constants: Vec<(String, String)>,
}

/// How a program is built.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Build {
    Sources(&'static Language),
    /// A folder with a `build` script, a `run` script or both.
    Scripts,
    #[default]
    OtherLanguage,
}

/// A program's files, by their paths from the folder that holds them all.
pub struct SourceTree {
    pub root: PathBuf,
    pub files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Program {
    /// A program of one source, whose path may be relative to the package.
    pub fn of_file(package: &Path, path: &Path) -> Result<Self> {
        let path = existing_file(normalized(&package.join(path)))?;
        Ok(Self {
            package: package.to_owned(),
            name: name_within(package, &path),
            build: Build::of(&path),
            sources: vec![path],
            ..Self::default()
        })
    }

    /// Its sources and companions, and every header of the package that they include.
    pub fn source_tree(&self) -> Result<SourceTree> {
        let mut files = BTreeMap::new();
        let mut wanted: Vec<_> = self.sources.iter().chain(self.companions.keys()).cloned().collect();
        while let Some(path) = wanted.pop() {
            if files.contains_key(&path) {
                continue;
            }
            let content = self.content(&path)?;
            wanted.extend(included_names(&content).filter_map(|name| self.find_header(&path, name)));
            files.insert(path, content);
        }
        let holds_all = |folder: &&Path| files.keys().all(|path| path.starts_with(folder));
        let root = self.package.ancestors().find(holds_all).unwrap_or(Path::new("")).to_owned();
        let files =
            files.into_iter().map(|(path, content)| (name_within(&root, &path).into(), content)).collect();
        Ok(SourceTree { root, files })
    }

    /// Whether its own files, and not only those that are included with it, name a constant.
    pub fn has_constants(&self) -> bool {
        let mut own = self.companions.iter().filter(|(place, path)| place == path);
        own.any(|(_, path)| {
            let text = start_of(path, 1 << 20);
            self.constants.iter().any(|(name, _)| text.contains(name))
        })
    }

    /// Of one of its files, as the compiler is to see it.
    pub fn content(&self, path: &Path) -> Result<Vec<u8>> {
        if let Some(text) = self.made_headers.get(path) {
            return Ok(text.clone().into());
        }
        let path = self.companions.get(path).map_or(path, PathBuf::as_path);
        let bytes = if self.build.has_preprocessor() {
            // Errors, assertions and profiles then name the real file, not the copy.
            [
                format!("#line 1 {:?}\n", path.to_string_lossy()).into_bytes(),
                constlab_measure::os::files::read_decoded(path)?,
            ]
            .concat()
        } else {
            std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?
        };
        let fill = |text| self.constants.iter().fold(text, |text: String, (from, to)| text.replace(from, to));
        Ok(String::from_utf8(bytes).map_or_else(|binary| binary.into_bytes(), |text| fill(text).into()))
    }

    /// None for a header of the system.
    pub fn find_header(&self, includer: &Path, name: &str) -> Option<PathBuf> {
        let folders = includer.parent().into_iter().chain(self.include_folders.iter().map(PathBuf::as_path));
        folders.map(|folder| normalized(&folder.join(name))).find(|path| {
            self.made_headers.contains_key(path) || self.companions.contains_key(path) || path.is_file()
        })
    }
}

impl Build {
    /// None unless it is built from sources.
    pub fn language(self) -> Option<&'static Language> {
        if let Self::Sources(language) = self { Some(language) } else { None }
    }

    /// Whether it has headers and macros, as C has.
    pub fn has_preprocessor(self) -> bool {
        self.language().is_some_and(Language::has_preprocessor)
    }

    /// Whether the lab can build it on this machine.
    pub fn is_possible(self) -> bool {
        match self {
            Self::Sources(language) => language.tool().is_ok(),
            Self::Scripts => true,
            Self::OtherLanguage => false,
        }
    }

    /// By the file's name, and the first line of a script.
    pub fn of(source: &Path) -> Self {
        Language::of(source).filter(|_| !is_python_2(source)).map_or(Self::OtherLanguage, Self::Sources)
    }
}

fn is_python_2(source: &Path) -> bool {
    let text = start_of(source, 256);
    text.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
}

/// The name in each `#include`, even in a comment. It only picks what to copy: the compiler finds the
/// rest where it is, and says what it has read.
fn included_names(source: &[u8]) -> impl Iterator<Item = &str> {
    source.split(|&byte| byte == b'#').skip(1).filter_map(|directive| {
        let rest = directive.trim_ascii_start().strip_prefix(b"include")?.trim_ascii_start();
        let name = rest.strip_prefix(b"\"").or(rest.strip_prefix(b"<"))?;
        str::from_utf8(name.split(|byte| b"\">\n".contains(byte)).next()?).ok()
    })
}

/// The path from `folder`, or else all of it.
pub fn name_within(folder: &Path, path: &Path) -> String {
    constlab_measure::os::files::with_slashes(path.strip_prefix(folder).unwrap_or(path))
}
