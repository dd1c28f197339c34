//! `--against REV`: a copy of that revision's files. The user's working tree, index, stash and list of
//! worktrees are only read.

use anyhow::{Context, Result, bail, ensure};
use constlab_measure::os::files;
use constlab_measure::os::process::{Launch, Limits};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

const GIT_LIMIT: Duration = Duration::from_secs(600);

pub struct Revision {
    /// The root of the repository.
    root: PathBuf,
    commit: String,
}

impl Revision {
    /// In the repository that `manifest` is in.
    pub fn find(manifest: &Path, name: &str) -> Result<Self> {
        let root = git(files::folder_of(manifest), &["rev-parse", "--show-toplevel"], None);
        let root = files::real(root.context("--against needs a git repository")?.trim_end())?;
        let words = ["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")];
        let Ok(commit) = git(&root, &words, None) else { bail!("git knows no revision {name:?}") };
        Ok(Self { root, commit: commit.trim_end().to_owned() })
    }

    /// Puts its files into `folder`, unless they are there already. Returns what `manifest` is there.
    pub fn copy_to(&self, folder: &Path, manifest: &Path, workspace: &Path) -> Result<PathBuf> {
        let (tree, stamp) = (folder.join("tree"), folder.join("commit"));
        let inside = |path: &Path| Some(tree.join(files::real(path).ok()?.strip_prefix(&self.root).ok()?));
        let old_manifest = inside(manifest).context("the package is outside its repository")?;
        if std::fs::read_to_string(&stamp).ok().as_ref() != Some(&self.commit) {
            // Until the stamp is back, an interrupt leaves nothing that passes for a whole copy.
            _ = (std::fs::remove_file(&stamp), std::fs::remove_dir_all(&tree));
            export(&self.root, &self.commit, &tree, &folder.join("index"))?;
            self.point_outside(&tree)?;
            // Without a lock file, the dependencies would get other versions than the new side has.
            let lock = workspace.join("Cargo.lock");
            if let Some(copy) = inside(&lock).filter(|copy| !copy.exists() && files::folder_of(copy).exists())
            {
                std::fs::copy(lock, copy)?;
            }
            stand_alone(&old_manifest, &tree)?;
            std::fs::write(stamp, &self.commit)?;
        }
        let name = old_manifest.strip_prefix(&tree)?.display();
        ensure!(old_manifest.exists(), "it has no {name}");
        Ok(old_manifest)
    }

    /// Makes each path dependency that leaves the repository absolute, so that it is still found.
    fn point_outside(&self, tree: &Path) -> Result<()> {
        for manifest in
            walkdir::WalkDir::new(tree).into_iter().flatten().filter(|one| one.file_name() == "Cargo.toml")
        {
            let Ok(text) = std::fs::read_to_string(manifest.path()) else { continue };
            let original = self.root.join(files::folder_of(manifest.path()).strip_prefix(tree)?);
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
                std::fs::write(manifest.path(), changed)?;
            }
        }
        Ok(())
    }
}

/// With the submodules that are checked out. It goes through an index of its own.
fn export(repository: &Path, commit: &str, tree: &Path, index: &Path) -> Result<()> {
    _ = std::fs::remove_file(index);
    git(repository, &["read-tree", commit], Some(index))?;
    let prefix = format!("--prefix={}/", files::with_slashes(files::made_folder(tree)?));
    git(repository, &["checkout-index", "--all", "--force", &prefix], Some(index))?;
    for entry in git(repository, &["ls-tree", "-r", "-z", commit], None)?.split('\0') {
        if let Some((commit, path)) =
            entry.strip_prefix("160000 commit ").and_then(|rest| rest.split_once('\t'))
            && repository.join(path).join(".git").exists()
        {
            export(&repository.join(path), commit, &tree.join(path), index)?;
        }
    }
    Ok(())
}

/// The copy lies within the user's folder, and Cargo must not take it for a part of their workspace.
fn stand_alone(manifest: &Path, tree: &Path) -> Result<()> {
    let is_root = |folder: &Path| {
        std::fs::read_to_string(folder.join("Cargo.toml")).is_ok_and(|text| text.contains("[workspace"))
    };
    let nearest_root = manifest.ancestors().skip(1).find(|folder| is_root(folder));
    if nearest_root.is_some_and(|root| !root.starts_with(tree)) && manifest.exists() {
        std::fs::write(manifest, std::fs::read_to_string(manifest)? + "\n[workspace]\n")?;
    }
    Ok(())
}

fn git(repository: &Path, words: &[&str], index: Option<&Path>) -> Result<String> {
    let start =
        ["git", "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-C"].map(OsStr::new);
    let words = start.into_iter().chain([repository.as_os_str()]).chain(words.iter().map(OsStr::new));
    let mut launch = Launch::new(words, Limits::wall_only(GIT_LIMIT));
    // A git hook sets these, for a folder that this may not be.
    launch.environment.extend(["GIT_DIR", "GIT_WORK_TREE"].map(|name| (name.into(), None)));
    launch.environment.push(("GIT_INDEX_FILE".into(), index.map(Into::into)));
    let finished = launch.run()?;
    ensure!(finished.failure().is_none(), "git says: {}", finished.last_words());
    Ok(String::from_utf8_lossy(&std::fs::read(finished.output().path())?).into_owned())
}
