//! The place where a revision is built.
//!
//! It lies in the cache, outside the user's repository. Cargo, rustup and git all look for their files in
//! the folders above, and inside the repository they would find today's.

use crate::revision::{GIT_VARIABLES, export};
use crate::{Built, Invocation, Metadata, Revision};
use anyhow::{Context, Result, ensure};
use constlab_measure::os::process::interrupt;
use constlab_measure::os::{files, system};
use constlab_measure::record::CollectVec;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// What Cargo and rustup read in every folder above a project.
const CONFIGURATION: [&str; 4] =
    [".cargo/config.toml", ".cargo/config", "rust-toolchain.toml", "rust-toolchain"];
/// A larger file that git ignores is data that no build writes, and gets a link in place of a copy.
const LARGEST_COPY_BYTES: u64 = 64 << 20;

pub struct Checkout {
    /// Today's command, typed there.
    pub invocation: Invocation,
    /// The user's repository.
    root: PathBuf,
    tree: PathBuf,
    /// While this file is there, the tree is whole, and is what the file says.
    pub(crate) stamp: PathBuf,
    /// Keeps another run from building something else in its place.
    _turn: Option<File>,
}

impl Revision {
    /// What an earlier run left is used again. `seed` is one of today's executables.
    pub fn check_out(&self, today: &Invocation, project: &Metadata, seed: &Built) -> Result<Checkout> {
        let target_folder = project.target_directory.join("constlab/against");
        let mut invocation = today.apart(&target_folder, Some((project, seed)))?;
        invocation.release_toolchain()?;
        GIT_VARIABLES.iter().for_each(|name| invocation.surroundings.remove(name));
        let _turn = files::take_turn(&target_folder);
        let top = place_for(&target_folder)?;
        let (root, stamp) = (self.root.clone(), target_folder.join("commit"));
        let mut checkout = Checkout { invocation, tree: under(&top, &root), root, stamp, _turn };
        let workspace = checkout.there(&project.workspace_root);
        let workspace = workspace.context("the workspace's root is outside the repository")?;

        let kept = self.kept_files(project, &top)?;
        let versions = kept.iter().map(|path| (path, version(path))).collect_vec();
        let stamp = files::digest(format!("{:?}", (&self.commit, &checkout.tree, versions)).as_bytes())?;
        if fs::read_to_string(&checkout.stamp).ok().as_ref() != Some(&stamp) || !checkout.tree.exists() {
            _ = (fs::remove_file(&checkout.stamp), fs::remove_dir_all(&top));
            export(&self.root, &self.commit, &checkout.tree)?;
            kept.iter().try_for_each(|path| keep(path, &under(&top, path)))?;
            checkout.point_outside()?;
            fs::write(&checkout.stamp, stamp)?;
        }
        ensure!(workspace.join("Cargo.toml").exists(), "it has no Cargo.toml in the workspace's folder");
        checkout.move_invocation(workspace);
        Ok(checkout)
    }

    /// The files that `git checkout` would leave as they are, and the configuration above the repository.
    fn kept_files(&self, project: &Metadata, top: &Path) -> Result<Vec<PathBuf>> {
        let is_input = |entry: &DirEntry| {
            let path = entry.path();
            let is_cache = path == project.target_directory || path.join("CACHEDIR.TAG").exists();
            !is_cache
                && entry.file_name() != ".git"
                && entry.file_name() != "reports"
                && !top.starts_with(path)
        };
        let walk = |path| WalkDir::new(path).follow_root_links(false).sort_by_file_name().into_iter();
        let ignored = self.ignored()?.into_iter().flat_map(|path| walk(path).filter_entry(is_input));
        let mut kept =
            ignored.flatten().filter(|one| !one.file_type().is_dir()).map(DirEntry::into_path).collect_vec();
        // Without a lock file, the dependencies would get other versions than the new side has.
        kept.push(files::real(&project.workspace_root)?.join("Cargo.lock"));
        // What is above the cache too, or in Cargo's home, would count twice.
        let is_found_anyway = |folder: &Path| {
            top.starts_with(folder) || std::env::home_dir().is_some_and(|home| home == folder)
        };
        let above = self.root.ancestors().skip(1).filter(|folder| !is_found_anyway(folder));
        kept.extend(above.flat_map(|folder| CONFIGURATION.map(|name| folder.join(name))));
        kept.retain(|path| path.is_file() || path.is_symlink());
        Ok(kept)
    }
}

impl Checkout {
    /// Where one of today's files is in the copy. None if it is outside the repository.
    pub fn there(&self, path: &Path) -> Option<PathBuf> {
        let inside = files::real(path).ok()?.strip_prefix(&self.root).ok()?.to_owned();
        Some(self.tree.components().chain(inside.components()).collect())
    }

    fn move_invocation(&mut self, workspace: PathBuf) {
        let mut moved = self.invocation.clone();
        let folder = &self.invocation.surroundings.folder;
        moved.surroundings.folder = self.there(folder).filter(|there| there.exists()).unwrap_or(workspace);
        for at in 1..moved.arguments.len() {
            let path = folder.join(&moved.arguments[at]);
            if ["--manifest-path", "--config"].contains(&&*moved.arguments[at - 1]) && path.is_file() {
                moved.arguments[at] = self.there(&path).unwrap_or(path).display().to_string();
            }
        }
        self.invocation = moved;
    }

    /// Makes each path dependency that leaves the repository absolute, so that it is still found.
    fn point_outside(&self) -> Result<()> {
        for file in WalkDir::new(&self.tree).into_iter().flatten().filter(|one| one.file_type().is_file()) {
            let (file, is_manifest) = (file.path(), file.file_name() == "Cargo.toml");
            if !is_manifest && !CONFIGURATION[..2].iter().any(|name| file.ends_with(name)) {
                continue;
            }
            let Ok(text) = fs::read_to_string(file) else { continue };
            // A configuration's paths start beside its `.cargo` folder.
            let start = files::folder_of(if is_manifest { file } else { files::folder_of(file) });
            let original = self.root.join(start.strip_prefix(&self.tree)?);
            let pieces = text.split_inclusive(['"', '\'']).map(|piece| {
                let path = piece.trim_end_matches(['"', '\'']);
                let absolute = path.starts_with("..").then(|| files::normalized(&original.join(path)));
                let outside = absolute.filter(|path| !path.starts_with(&self.root) && path.exists());
                outside.map_or(piece.to_owned(), |outside| {
                    format!("{}{}", files::with_slashes(&outside), &piece[path.len()..])
                })
            });
            let changed = String::from_iter(pieces);
            if changed != text {
                fs::write(file, changed)?;
            }
        }
        Ok(())
    }
}

/// The cache's folder for what is built in `target_folder`. Those whose target folder has gone are removed.
fn place_for(target_folder: &Path) -> Result<PathBuf> {
    let all = files::real(files::made_folder(&files::cache_folder()?.join("revisions"))?)?;
    files::set_mode(&all, 0o700)?;
    for place in all.read_dir()?.flatten().map(|entry| entry.path()) {
        if fs::read_to_string(place.join("owner")).is_ok_and(|owner| !Path::new(&owner).exists()) {
            _ = fs::remove_dir_all(place);
        }
    }
    let owner = target_folder.as_os_str().as_encoded_bytes();
    let place = all.join(&files::digest(owner)?[..12]);
    files::write_atomically(&place.join("owner"), owner)?;
    Ok(place.join("top"))
}

/// `path`, as if `top` were the root of the file system.
fn under(top: &Path, path: &Path) -> PathBuf {
    top.components().chain(path.components().filter(|part| matches!(part, Component::Normal(_)))).collect()
}

fn version(path: &Path) -> Option<(u64, std::time::SystemTime)> {
    let metadata = path.symlink_metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// A copy, since the old side's build may write to it. The revision's own file of that name goes first.
fn keep(path: &Path, copy: &Path) -> Result<()> {
    interrupt::check()?;
    if copy.symlink_metadata().is_ok() || fs::create_dir_all(files::folder_of(copy)).is_err() {
        return Ok(());
    }
    let kept = match path.read_link() {
        Ok(target) if cfg!(unix) => system::link(&target, copy),
        _ if path.is_dir() || path.metadata()?.len() > LARGEST_COPY_BYTES => system::link(path, copy),
        _ => fs::copy(path, copy).map(drop),
    };
    // A file that the user cannot read is no input of their build.
    kept.or_else(|error| if File::open(path).is_err() { Ok(()) } else { Err(error) })
        .with_context(|| format!("cannot copy {}", path.display()))
}
