//! A user's source file, and builds of changed copies of it. The file itself is only read.

use crate::package::{Package, Program};
use crate::syntax::Syntax;
use crate::toolchain::{Built, Language, Layouts, Toolchain, command_words};
use anyhow::{Context, Result, ensure};
use constlab_measure::os::files::{self, decoded};
use constlab_measure::os::scratch;
use constlab_measure::record::units::Bytes;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

const LARGEST_SOURCE: Bytes = Bytes(4_000_000);

pub struct Source {
    pub path: PathBuf,
    pub language: &'static Language,
    /// The program's own, which follow its name.
    arguments: Vec<String>,
    pub text: Vec<u8>,
    pub syntax: Syntax,
    /// It knows where the headers are.
    pub(crate) program: Program,
    /// A package adds headers or a grader to its builds.
    is_packaged: bool,
}

/// Text to put in the place of some bytes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Edit {
    pub bytes: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn insert(at: usize, text: String) -> Self {
        Self { bytes: at..at, text }
    }
}

/// New lines end as the text's first does. Of edits that overlap, the first is made.
pub fn edited(old: &[u8], mut edits: Vec<Edit>) -> Vec<u8> {
    let first_line = old.split(|&byte| byte == b'\n').next();
    let line_end = if first_line.is_some_and(|line| line.ends_with(b"\r")) { "\r\n" } else { "\n" };
    edits.sort_by_key(|edit| (edit.bytes.start, edit.bytes.end));
    let (mut text, mut copied) = (Vec::new(), 0);
    for edit in edits {
        let Some(kept) = old.get(copied..edit.bytes.start) else { continue };
        text.extend([kept, edit.text.replace('\n', line_end).as_bytes()].concat());
        copied = edit.bytes.end;
    }
    [&text, &old[copied..]].concat()
}

impl Source {
    /// None for a PROGRAM that is not compiled.
    pub fn open(typed: &str) -> Result<Option<Self>> {
        let (first, arguments) = command_words(typed)?;
        let path = PathBuf::from(first);
        let Some(language) = Language::of(&path).filter(|language| language.is_tunable()) else {
            return Ok(None);
        };
        ensure!(path.is_file(), "there is no file {path:?}");
        let mut text = Vec::new();
        decoded(files::open(&path)?).take(LARGEST_SOURCE.0 + 1).read_to_end(&mut text)?;
        ensure!(
            text.len() as u64 <= LARGEST_SOURCE.0,
            "{path:?} is over {LARGEST_SOURCE}, too large to vary"
        );
        let (real, syntax) = (files::real(&path)?, Syntax::of(language, &text));
        let program = Program::of_file(real.parent().unwrap_or(&real), &real)?;
        Ok(Some(Self { path, language, arguments, text, syntax, program, is_packaged: false }))
    }

    /// As a solution of the package, if there is one.
    pub(crate) fn within(self, package: Option<&Package>) -> Result<Self> {
        Ok(match package.map(|package| package.program_at(&self.path)).transpose()?.flatten() {
            Some(program) => Self { program, is_packaged: true, ..self },
            None => self,
        })
    }

    pub fn with_text(&self, text: Vec<u8>) -> Self {
        let syntax = Syntax::of(self.language, &text);
        let (path, arguments, program) = (self.path.clone(), self.arguments.clone(), self.program.clone());
        Self { path, arguments, program, text, syntax, ..*self }
    }

    /// Its text, with these edits.
    pub fn edited(&self, edits: Vec<Edit>) -> Vec<u8> {
        edited(&self.text, edits)
    }

    /// The line that a byte is on, from 1.
    pub fn line_at(&self, at: usize) -> u32 {
        1 + bytecount::count(&self.text[..at], b'\n') as u32
    }

    /// Builds `text` for timing, as if it lay where this file does. `flags` follow the usual ones.
    pub(crate) fn build(
        &self,
        text: &[u8],
        toolchain: &Toolchain,
        package: Option<&Package>,
        flags: &str,
    ) -> Result<Built> {
        if let Some(package) = package.filter(|_| self.is_packaged) {
            let built =
                package.build_changed(&self.program, &self.path, text, &toolchain.adding(|_| flags))?;
            return Ok(built.map(|executable| executable.with_typed(&self.path, &self.arguments)));
        }
        let (folder, path) = (scratch::folder()?, std::path::absolute(&self.path)?);
        let (home, name) = path.parent().zip(path.file_name()).context("a source is a file in a folder")?;
        let copy = folder.path().join(name);
        std::fs::write(&copy, text).with_context(scratch::cannot_write)?;
        let lookup = match self.language.has_preprocessor() {
            false => self.link_neighbours(home, folder.path()).map(|()| String::new())?,
            true => format!(" -iquote {}", constlab_measure::os::words::join([&*home.to_string_lossy()])?),
        };
        let added = format!("{flags}{lookup}");
        let toolchain = toolchain.adding(|_| &added);
        Ok(toolchain.build_source(&copy, self.language, Layouts::Balanced)?.map(|mut executable| {
            executable.description = executable.description.trim_end_matches(&lookup).trim_end().to_owned();
            executable.with_typed(&self.path, &self.arguments)
        }))
    }

    /// rustc looks for modules and included files only beside the source.
    fn link_neighbours(&self, home: &Path, folder: &Path) -> Result<()> {
        let text = String::from_utf8_lossy(&self.text);
        for path in home.read_dir()?.flatten().map(|entry| entry.path()) {
            let Some((stem, name)) = path.file_stem().zip(path.file_name()) else { continue };
            if Some(name) != self.path.file_name() && text.contains(&*stem.to_string_lossy()) {
                constlab_measure::os::system::link(&path, &folder.join(name))
                    .with_context(scratch::cannot_write)?;
            }
        }
        Ok(())
    }
}
