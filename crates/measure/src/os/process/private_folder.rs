//! The folder in which a program under test runs. As on a judge, it holds only what the program is given.

use crate::os::{scratch, system};
use anyhow::{Context, Result};
use std::path::{Component, Path, PathBuf};

/// A file that a program finds in its folder.
#[derive(Clone, Debug)]
pub struct GivenFile {
    /// Relative to the folder.
    pub name: PathBuf,
    pub original: PathBuf,
    pub is_link: bool,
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

    fn put_in(&self, folder: &Path) -> std::io::Result<()> {
        let place = folder.join(&self.name);
        std::fs::create_dir_all(place.parent().unwrap_or(folder))?;
        if self.is_link {
            system::link(&std::path::absolute(&self.original)?, &place)
        } else {
            std::fs::copy(&self.original, place).map(drop)
        }
    }
}

fn steps_up(name: &Path) -> usize {
    name.components().take_while(|part| *part == Component::ParentDir).count()
}

/// Makes the folder, so deep in `home` that a name such as `../x` stays private too. Of two files
/// with one name, the later is given. None takes a name that is `reserved`.
pub fn make(home: &Path, given: &[GivenFile], reserved: &[&str]) -> Result<PathBuf> {
    let depth = given.iter().map(|file| steps_up(&file.name)).max().unwrap_or(0);
    let folder = (0..=depth).fold(home.to_owned(), |folder, _| folder.join("constlab-work"));
    std::fs::create_dir_all(&folder).with_context(scratch::cannot_write)?;
    for file in given.iter().rev().filter(|file| reserved.iter().all(|name| file.name != Path::new(name))) {
        // Writing through a link would change the original.
        let is_taken = file.name.ancestors().any(|name| folder.join(name).is_symlink());
        if !is_taken && !folder.join(&file.name).exists() {
            file.put_in(&folder)
                .with_context(|| format!("cannot give {} to a program", file.original.display()))?;
        }
    }
    Ok(folder)
}
