//! Keeps the user's files safe from the lab, and from the programs that it runs.

use super::console::{tell, warn};
use super::files::{self, have_same_content, identity, write_atomically};
use super::scratch::Stored;
use anyhow::{Result, ensure};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The files that a command was given. Nothing that it writes may replace them.
#[derive(Clone, Default)]
pub struct Given(HashSet<(u64, u64)>);

impl Given {
    pub fn add(&mut self, path: &Path) {
        self.0.extend(identity(path).filter(|_| path.is_file()));
    }

    /// A PROGRAM or COMMAND as it was typed: a file, or words of which any may be one.
    pub fn add_command(&mut self, typed: &str) {
        self.add(Path::new(typed));
        shlex::split(typed).into_iter().flatten().for_each(|word| self.add(Path::new(&word)));
    }

    pub fn contains(&self, path: &Path) -> bool {
        identity(path).is_some_and(|file| self.0.contains(&file))
    }
}

/// The file that `--out` names. What it held before this command moves aside, once.
pub struct OutFile {
    path: PathBuf,
    holds_ours: bool,
}

impl OutFile {
    pub fn new(path: &Path, given: &Given) -> Result<Self> {
        let shown = path.display();
        ensure!(!given.contains(path), "--out {shown} is a file that this command was given; choose another");
        ensure!(!path.is_dir(), "--out {shown} is a folder; name a file");
        Ok(Self { path: path.to_owned(), holds_ours: false })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn save(&mut self, content: &Stored) -> Result<()> {
        if !self.holds_ours && self.path.is_file() && !have_same_content(&self.path, content.path())? {
            let aside = copy_aside(&self.path)?;
            tell(format_args!("what {} held is kept as {}", self.path.display(), aside.display()));
        }
        write_atomically(&self.path, files::open(content.path())?)?;
        self.holds_ours = true;
        Ok(())
    }
}

/// Copies a file to `NAME.1`, `NAME.2` and so on, unless one of those is a copy already.
fn copy_aside(path: &Path) -> Result<PathBuf> {
    let mut names = (1u64..).map(|number| path.with_added_extension(number.to_string()));
    let suits = |name: &PathBuf| {
        name.symlink_metadata().is_err() || name.is_file() && have_same_content(name, path).unwrap_or(false)
    };
    let aside = names.find(suits).expect("a folder holds only so many files");
    std::fs::copy(path, &aside)?;
    Ok(aside)
}

/// Puts a test file back, when dropped, if a program has changed or deleted it.
///
/// Programs run in the user's folder, so that their relative paths work. One that writes `a.out`
/// would otherwise destroy the answer of that name.
pub struct Guard {
    path: PathBuf,
    modified: Option<SystemTime>,
    copy: Stored,
}

impl Guard {
    /// `copy` holds the file's very bytes.
    pub fn new(path: &Path, copy: Stored) -> Self {
        Self { path: path.to_owned(), modified: modified(path), copy }
    }

    fn restore(&self) -> Result<()> {
        let is_there = self.path.is_file();
        if modified(&self.path) == self.modified
            || is_there && have_same_content(&self.path, self.copy.path())?
        {
            return Ok(());
        }
        // The change may be the user's own.
        let aside = is_there.then(|| copy_aside(&self.path)).transpose()?;
        write_atomically(&self.path, files::open(self.copy.path())?)?;
        let kept =
            aside.map_or(String::new(), |aside| format!(", with the changed one as {}", aside.display()));
        warn(format_args!(
            "{} was changed or deleted during the run, and is put back{kept}. If a program reads and writes \
             files by name, give --file-io NAME.",
            self.path.display()
        ));
        Ok(())
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        if let Err(error) = self.restore() {
            warn(format_args!(
                "{} was changed during the run, and cannot be put back: {error:#}",
                self.path.display()
            ));
        }
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
