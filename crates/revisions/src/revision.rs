//! A git revision, and a copy of its files. The user's working tree, index, stash and list of worktrees
//! are only read.

use anyhow::{Context, Result, ensure};
use constlab_measure::os::files;
use constlab_measure::os::process::{Launch, Limits};
use constlab_measure::record::CollectVec;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

const GIT_LIMIT: Duration = Duration::from_secs(600);
/// A git hook sets these, and they would lead git to the user's repository from any folder.
pub(crate) const GIT_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

pub struct Revision {
    /// As the user gave it, without any `...HEAD`.
    pub name: String,
    pub commit: String,
    /// The name is that of a later commit, which `HEAD` does not have.
    pub has_moved_on: bool,
    /// The root of the repository.
    pub(crate) root: PathBuf,
}

impl Revision {
    /// In the repository that `folder` is in. A branch stands for its merge base with `HEAD`, so that
    /// nobody is blamed for what it has gained since.
    pub fn find(folder: &Path, given: &str) -> Result<Self> {
        let root = git(folder, &["rev-parse", "--show-toplevel"]).context("this needs a git repository")?;
        let root = files::real(root)?;
        let range = given.strip_suffix("...HEAD").or(given.strip_suffix("..."));
        let name = range.unwrap_or(given);
        ensure!(!name.contains(".."), "give one revision, or REV...HEAD: the new side is the working tree");
        let parse =
            |how: &str, name: &str| git(&root, &["rev-parse", "--verify", how, "--end-of-options", name]);
        let named = parse("--quiet", &format!("{name}^{{commit}}")).ok();
        let named = named.with_context(|| format!("git knows no revision {name:?}"))?;

        let full_name = parse("--symbolic-full-name", name).unwrap_or_default();
        let is_branch = ["refs/heads/", "refs/remotes/"].iter().any(|start| full_name.starts_with(start));
        let mut commit = named.clone();
        if is_branch || range.is_some() {
            commit = git(&root, &["merge-base", &named, "HEAD"]).ok().with_context(|| {
                format!("{name} and HEAD share no commit; fetch more history, or give {name}^0 for its tip")
            })?;
        }
        Ok(Self { name: name.to_owned(), has_moved_on: commit != named, commit, root })
    }

    /// What git ignores in the working tree. A folder stands for all that is in it.
    pub(crate) fn ignored(&self) -> Result<Vec<PathBuf>> {
        let words = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        Ok(git(&self.root, &words)?.split_terminator('\0').map(|name| self.root.join(name)).collect_vec())
    }
}

impl std::fmt::Display for Revision {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let which = if self.has_moved_on { "its merge base with HEAD, " } else { "" };
        write!(f, "{} ({which}commit {:.12})", self.name, self.commit)
    }
}

/// Makes `tree` a repository of its own at that commit, with the submodules that are checked out. A
/// build script that runs git there sees that commit, and cannot reach the user's repository.
pub(crate) fn export(repository: &Path, commit: &str, tree: &Path) -> Result<()> {
    let format = git(repository, &["rev-parse", "--show-object-format"])?;
    git(files::made_folder(tree)?, &["init", "--template=", &format!("--object-format={format}")])?;
    let users =
        |name: &str| anyhow::Ok(repository.join(git(repository, &["rev-parse", "--git-path", name])?));
    let objects = files::with_slashes(&users("objects")?);
    files::write_atomically(&tree.join(".git/objects/info/alternates"), objects.as_bytes())?;
    // Only a shallow clone has this file.
    _ = std::fs::copy(users("shallow")?, tree.join(".git/shallow"));
    git(tree, &["update-ref", "--no-deref", "HEAD", commit])?;
    // For `git describe`, which most builds do without.
    _ = git(tree, &["fetch", "--no-auto-gc", &files::with_slashes(repository), "refs/tags/*:refs/tags/*"]);

    // The user's repository writes the files, since it has the filters, and knows where to fetch from.
    let index = tree.join(".git/index");
    git_with_index(repository, &["read-tree", commit], Some(&index))?;
    let prefix = format!("--prefix={}/", files::with_slashes(tree));
    git_with_index(repository, &["checkout-index", "--all", "--force", &prefix], Some(&index))?;
    for entry in git(repository, &["ls-tree", "-r", "-z", commit])?.split('\0') {
        if let Some((commit, path)) =
            entry.strip_prefix("160000 commit ").and_then(|rest| rest.split_once('\t'))
            && repository.join(path).join(".git").exists()
        {
            export(&repository.join(path), commit, &tree.join(path))?;
        }
    }
    Ok(())
}

fn git(repository: &Path, words: &[&str]) -> Result<String> {
    git_with_index(repository, words, None)
}

/// Its output, without the last line's end.
fn git_with_index(repository: &Path, words: &[&str], index: Option<&Path>) -> Result<String> {
    let settings = ["core.splitIndex=false", "core.sparseCheckout=false", "core.hooksPath=/dev/null"];
    let start = ["git"].into_iter().chain(settings.into_iter().flat_map(|one| ["-c", one])).chain(["-C"]);
    let words = start.map(OsStr::new).chain([repository.as_os_str()]).chain(words.iter().map(OsStr::new));
    let mut launch = Launch::new(words, Limits::wall_only(GIT_LIMIT));
    launch.environment.extend(GIT_VARIABLES.map(|name| (name.into(), None)));
    launch.environment.extend(index.map(|index| ("GIT_INDEX_FILE".into(), Some(index.into()))));
    let finished = launch.run()?;
    ensure!(finished.failure().is_none(), "git says: {}", finished.last_words());
    Ok(String::from_utf8_lossy(&std::fs::read(finished.output().path())?).trim_end_matches('\n').to_owned())
}
