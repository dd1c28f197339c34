//! The folder in which a program under test runs. As on a judge, it holds only what the program is given.

use crate::sys::files;
use anyhow::{Context, Result, ensure};
use std::path::{Component, Path, PathBuf};

/// A file that a program finds in its folder.
#[derive(Clone, Debug)]
pub struct GivenFile {
    /// Relative to the folder.
    name: PathBuf,
    original: PathBuf,
    is_link: bool,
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

    /// Copies of these files, and of all in these folders. A path that leads down from the current
    /// folder stays as it is, and any other keeps its last name.
    pub fn all_at(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let mut given = Vec::new();
        for path in paths {
            ensure!(path.exists(), "there is no file {path:?}");
            let name = name_inside(path).or(path.file_name().map(Into::into)).unwrap_or_default();
            for entry in walkdir::WalkDir::new(path).follow_links(true) {
                let original = entry?.into_path();
                let name: PathBuf = name.iter().chain(original.strip_prefix(path)?).collect();
                given.extend(original.is_file().then(|| Self::copy(name, original)));
            }
        }
        Ok(given)
    }

    pub fn original(&self) -> &Path {
        &self.original
    }

    fn put_in(&self, folder: &Path) -> std::io::Result<()> {
        let place = folder.join(&self.name);
        std::fs::create_dir_all(place.parent().unwrap_or(folder))?;
        match self.is_link {
            true => files::link(&std::path::absolute(&self.original)?, &place),
            false => std::fs::copy(&self.original, place).map(drop),
        }
    }
}

/// None unless the path leads down from the current folder.
pub fn name_inside(path: &Path) -> Option<PathBuf> {
    let name: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    let leads_down = name.components().all(|part| matches!(part, Component::Normal(_)));
    (leads_down && name.file_name().is_some()).then_some(name)
}

/// Of two files with one name, the later is given. None takes a name that is `reserved`.
pub fn fill(folder: &Path, given: &[GivenFile], reserved: &[&str]) -> Result<()> {
    std::fs::create_dir(folder)?;
    for file in given.iter().rev().filter(|file| reserved.iter().all(|name| file.name != Path::new(name))) {
        // Writing through a link would change the original.
        let is_taken = file.name.ancestors().any(|name| folder.join(name).is_symlink());
        if !is_taken && !folder.join(&file.name).exists() {
            file.put_in(folder)
                .with_context(|| format!("cannot give {} to a program", file.original.display()))?;
        }
    }
    Ok(())
}
