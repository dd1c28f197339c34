//! Temporary files. They are removed when dropped, which a signal lets happen too.

use super::process::interrupt;
use super::system;
use anyhow::{Context, Result, ensure};
use std::any::Any;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use tempfile::{NamedTempFile, TempDir};

/// With less room than this, a program's write may have failed through no fault of its own.
const LEAST_FREE_BYTES: u64 = 64 << 10;

/// Only its owner can look into it: tests and solutions may be secret.
pub fn folder() -> Result<TempDir> {
    interrupt::catch_signals()?;
    let mut builder = tempfile::Builder::new();
    if let Some(owner_only) = system::permissions(0o700) {
        builder.permissions(owner_only);
    }
    builder.prefix("constlab-").tempdir().with_context(cannot_write)
}

/// Fails if the folder's disk is full.
pub fn ensure_room(folder: &Path) -> Result<()> {
    let is_full = system::bytes_free(folder)?.is_some_and(|free| free < LEAST_FREE_BYTES);
    ensure!(!is_full, "{}: the disk is full", cannot_write());
    Ok(())
}

/// The message for any failure to write a temporary file.
pub fn cannot_write() -> String {
    let (folder, variable) = (std::env::temp_dir(), system::TRAITS.temporary_variable);
    format!("cannot write to the temporary folder {} ({variable} names another)", folder.display())
}

/// A file that is there for as long as any clone of this is.
#[derive(Clone)]
pub struct Stored {
    path: PathBuf,
    _owner: Arc<dyn Any + Send + Sync>,
}

impl Stored {
    /// A file that goes when `owner` is dropped.
    pub fn owned_by(owner: Arc<dyn Any + Send + Sync>, path: PathBuf) -> Self {
        Self { path, _owner: owner }
    }

    /// A temporary file with this content.
    pub fn of(content: impl AsRef<[u8]>) -> Result<Self> {
        Self::written(|file| file.write_all(content.as_ref()).with_context(cannot_write))
    }

    /// A temporary file that `write` fills.
    pub fn written(write: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<Self> {
        let folder = shared_folder()?;
        let file = NamedTempFile::new_in(folder.path()).with_context(cannot_write)?;
        let mut writer = BufWriter::with_capacity(1 << 16, file.as_file());
        let written = write(&mut writer).and_then(|()| writer.flush().with_context(cannot_write));
        drop(writer);
        written.or_else(|error| ensure_room(folder.path()).and(Err(error)))?;
        Ok(Self { path: file.path().to_owned(), _owner: Arc::new((file.into_temp_path(), folder)) })
    }

    /// Its size.
    pub fn bytes(&self) -> u64 {
        self.path().metadata().map_or(0, |metadata| metadata.len())
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// One folder serves all the files that are alive at once.
fn shared_folder() -> Result<Arc<TempDir>> {
    static SHARED: Mutex<Weak<TempDir>> = Mutex::new(Weak::new());
    let mut shared = SHARED.lock().expect("nothing panics while holding this lock");
    let folder = shared.upgrade().map_or_else(|| folder().map(Arc::new), Ok)?;
    *shared = Arc::downgrade(&folder);
    Ok(folder)
}
