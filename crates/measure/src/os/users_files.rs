//! Keeps the user's files safe from the lab.

use super::files::identity;
use std::collections::HashSet;
use std::path::Path;

/// The files that a command was given. Nothing that it writes may replace them.
#[derive(Clone, Default)]
pub struct Given {
    files: HashSet<file_id::FileId>,
    /// As a package's tests are. An input that is saved is then as private as the lab's own copy.
    pub are_secret: bool,
}

impl Given {
    /// A PROGRAM or COMMAND as it was typed: a file, or words of which any may be one.
    pub fn add_command(&mut self, typed: &str) {
        self.add(Path::new(typed));
        super::words::split(typed).into_iter().flatten().for_each(|word| self.add(Path::new(&word)));
    }

    /// Anything but a file is ignored.
    pub fn add(&mut self, path: &Path) {
        self.files.extend(identity(path).filter(|_| path.is_file()));
    }

    /// Under this name or any other.
    pub fn contains(&self, path: &Path) -> bool {
        identity(path).is_some_and(|file| self.files.contains(&file))
    }
}
