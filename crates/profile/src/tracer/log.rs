//! The tracer's output. Each entry is written at once, since the tracer may be killed at any time.

use crate::samples::Entry;
use anyhow::Result;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

pub struct Log<'a> {
    file: &'a File,
    modules: Vec<PathBuf>,
}

impl<'a> Log<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file, modules: Vec::new() }
    }

    pub fn write(&mut self, entry: &Entry) -> Result<()> {
        Ok(self.file.write_all((serde_json::to_string(entry)? + "\n").as_bytes())?)
    }

    /// The number by which samples name this file.
    pub fn module(&mut self, path: &Path) -> Result<usize> {
        if let Some(number) = self.modules.iter().position(|known| known == path) {
            return Ok(number);
        }
        self.write(&Entry::Module(path.to_owned()))?;
        self.modules.push(path.to_owned());
        Ok(self.modules.len() - 1)
    }
}
