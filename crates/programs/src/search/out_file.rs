//! Saves what a search found, and loses none of the user's files.

use anyhow::{Result, ensure};
use constlab_measure::os::console::tell;
use constlab_measure::os::files::{self, Staged, have_same_content};
use constlab_measure::os::scratch::Stored;
use constlab_measure::os::users_files::Given;
use std::path::{Path, PathBuf};

/// The file that `--out` names. A command replaces only what it wrote itself: what was there before
/// moves aside, and if another command takes the file over, this one moves aside.
pub struct OutFile {
    named: PathBuf,
    path: PathBuf,
    /// What this command last wrote there.
    written: Option<Stored>,
    is_secret: bool,
}

impl OutFile {
    /// Refuses a folder, and a file that the command was given.
    pub fn new(path: &Path, given: &Given) -> Result<Self> {
        let shown = path.display();
        ensure!(!given.contains(path), "--out {shown} is a file that this command was given; choose another");
        ensure!(!path.is_dir(), "--out {shown} is a folder; name a file");
        Ok(Self { named: path.to_owned(), path: path.to_owned(), written: None, is_secret: given.are_secret })
    }

    /// Where the last content went.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes `content` in one step.
    pub fn save(&mut self, content: &Stored) -> Result<()> {
        let _turn = files::take_turn(files::folder_of(&self.path));
        let is_ours = self.written.as_ref().is_some_and(|written| holds(&self.path, written.path()));
        if self.path.is_file() && !is_ours {
            if self.written.take().is_some() && !holds(&self.path, content.path()) {
                self.path = spare_name(&self.named, content.path());
                let (named, path) = (self.named.display(), self.path.display());
                tell(format_args!("something else has written {named}, so this command uses {path}"));
            }
            if holds(&self.path, content.path()) {
                return Ok(());
            } else if self.path.is_file() {
                let aside = spare_name(&self.named, &self.path);
                Staged::like(&self.path, &aside, files::open(&self.path)?)?.put_in_place()?;
                tell(format_args!("what {} held is kept as {}", self.path.display(), aside.display()));
            }
        }
        let model = if self.is_secret { content.path() } else { &self.path };
        Staged::like(model, &self.path, files::open(content.path())?)?.put_in_place()?;
        self.written = Some(content.clone());
        Ok(())
    }

    /// Where `content`, which was saved last, is by now.
    pub fn confirm(&mut self, content: &Stored) -> Result<PathBuf> {
        // A pipe or a device has had it already.
        if self.path.is_file() || !self.path.exists() {
            self.save(content)?;
        }
        Ok(self.path.clone())
    }
}

fn holds(path: &Path, content: &Path) -> bool {
    path.is_file() && have_same_content(path, content).unwrap_or(false)
}

/// The first of `NAME.1`, `NAME.2` and so on that is free, or holds `content` already.
fn spare_name(path: &Path, content: &Path) -> PathBuf {
    let mut names = (1u64..).map(|number| path.with_added_extension(number.to_string()));
    let spare = names.find(|name| name.symlink_metadata().is_err() || holds(name, content));
    spare.expect("a folder holds only so many files")
}
