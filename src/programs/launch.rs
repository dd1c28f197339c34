//! Running a process as a judge runs a program, and reading what it leaves.

use crate::os::files::{self, start_of};
use crate::os::process::{Exit, Finished, GivenFile, Launch, Limits};
use anyhow::{Context, Result};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

impl<'a> Launch<'a> {
    /// With this file as its input.
    pub fn reading(self, input: &'a Path) -> Self {
        Self { input: Some(input), ..self }
    }

    /// Runs it in a private folder, and adds these to what that holds.
    pub fn given(mut self, files: &[GivenFile]) -> Self {
        self.private_files.get_or_insert_default().extend_from_slice(files);
        self
    }
}

impl Limits {
    /// Sets the limit on CPU time, and the guard that goes with it.
    pub const fn with_time(self, cpu: Duration) -> Self {
        Self { cpu: Some(cpu), wall: cpu.saturating_mul(2).saturating_add(Duration::from_secs(2)), ..self }
    }
}

impl GivenFile {
    /// Each run gets a fresh copy, which it may spoil. `original` is a file, and `name` may have folders.
    pub fn copy(name: impl Into<PathBuf>, original: impl Into<PathBuf>) -> Self {
        Self { name: name.into(), original: original.into(), is_link: false }
    }

    /// For what must stay among its neighbours, as a script that imports them must.
    pub fn link(name: impl Into<PathBuf>, original: impl Into<PathBuf>) -> Self {
        Self { is_link: true, ..Self::copy(name, original) }
    }
}

impl Finished {
    /// The start of standard error.
    pub fn messages(&self) -> String {
        start_of(&self.messages_path(), 1 << 16)
    }

    /// None if it crashed.
    pub fn exit_code(&self) -> Option<i32> {
        if let Exit::Status(code) = self.usage.exit { Some(code) } else { None }
    }
}

/// All of a file, as `files::decoded` gives it.
pub fn read_decoded(path: &Path) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    files::decoded(files::open(path)?)
        .read_to_end(&mut text)
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text)
}
