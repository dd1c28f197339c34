//! Builds a package's programs, each once for as long as its files and its compiler stay the same.

use super::cache::{Cache, Key};
use super::program::{Build, Program, SourceTree};
use crate::model::{Failure, Verdict};
use crate::sys::console::tell;
use crate::sys::files::digest;
use crate::sys::process::{Launch, Limits};
use crate::sys::toolchain::{Built, CXX_FLAGS, Executable, Language, Layouts, Toolchain};
use anyhow::{Context, Result, anyhow, bail};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const RUN_SCRIPTS: &str = "if [ -f build ]; then chmod +x build && ./build; fi && chmod +x run";

pub struct Builder {
    pub cache: Cache,
    pub toolchain: Toolchain,
}

/// A program without which there are no tests.
#[derive(Clone)]
pub struct Helper {
    /// For messages.
    pub path: PathBuf,
    pub executable: Executable,
    /// Whatever it makes is as old as this.
    pub key: Key,
}

impl Builder {
    pub fn helper(&self, program: &Program, layouts: Layouts) -> Result<Helper> {
        let path = program.package.join(&program.name);
        let (key, built) = self.build(program, &self.toolchain, layouts)?;
        let executable = built.map_err(|failure| anyhow!("{}: {failure}", path.display()))?;
        Ok(Helper { path, executable, key })
    }

    pub fn build(&self, program: &Program, toolchain: &Toolchain, layouts: Layouts) -> Result<(Key, Built)> {
        let shown = || program.package.join(&program.name).display().to_string();
        let language = match program.build {
            Build::Sources(language) => Some(language),
            Build::Scripts => None,
            Build::OtherLanguage => bail!("{} is not in C, C++, Java, Python 3 or Rust", shown()),
        };
        let tree = program.source_tree().with_context(shown)?;
        let toolchain = with_packages_flags(toolchain, program);
        let digests = tree.files.iter().map(|(path, content)| Ok((path, digest(&content[..])?)));
        let key = Key::of(&(
            digests.collect::<Result<Vec<_>>>()?,
            [&program.sources, &program.include_folders].map(|paths| tree.placed(paths, Path::new(""))),
            language.map(|language| toolchain.identity(language)).transpose().with_context(shown)?,
            layouts == Layouts::Balanced,
        ))?;
        let built = self.cache.entry(&key, |place| {
            tell(format_args!("building {}", program.name));
            let copy = place.join("source");
            tree.write(&copy)?;
            let sources = tree.placed(&program.sources, &copy);
            let built = match language {
                Some(language) => toolchain.build_in(
                    place,
                    &sources,
                    &tree.placed(&program.include_folders, &copy),
                    language,
                    layouts,
                )?,
                None => run_scripts(sources[0].parent().unwrap_or(&copy))?,
            };
            // The reader knows the files by their place in the package.
            let [copy, root] = [&copy, &tree.root].map(|folder| folder.display().to_string());
            Ok(built
                .map_err(|failure| Failure { detail: failure.detail.replace(&copy, &root), ..failure })?)
        });
        match built.map_err(anyhow::Error::downcast::<Failure>) {
            Ok(executable) => Ok((key, Ok(executable))),
            Err(failure) => Ok((key, Err(failure?))),
        }
    }
}

/// The package's flags take the place of the default ones. What was added to those stays, and
/// flags of the user's own win.
fn with_packages_flags(toolchain: &Toolchain, program: &Program) -> Toolchain {
    let (Some(flags), Some(added)) = (&program.cxx_flags, toolchain.cxxflags.strip_prefix(CXX_FLAGS)) else {
        return toolchain.clone();
    };
    // Without it, a solution that the judge accepts may round otherwise here. Clang has no such mode.
    let is_gcc = || toolchain.identity(Language::Cxx).is_ok_and(|compiler| !compiler.contains("clang"));
    let floats =
        if program.has_x87_floats && cfg!(target_arch = "x86_64") && is_gcc() { " -mfpmath=387" } else { "" };
    Toolchain { cxxflags: format!("{flags}{floats}{added}"), ..toolchain.clone() }
}

impl SourceTree {
    /// Where those of `paths` that belong to the tree are in a copy of it.
    fn placed(&self, paths: &[PathBuf], copy: &Path) -> Vec<PathBuf> {
        paths.iter().filter_map(|path| Some(copy.join(path.strip_prefix(&self.root).ok()?))).collect()
    }

    fn write(&self, copy: &Path) -> Result<()> {
        for (name, content) in &self.files {
            let path = copy.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(copy))
                .and_then(|()| std::fs::write(&path, content))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}

fn run_scripts(folder: &Path) -> Result<Built> {
    let words = in_folder(folder, ["sh", "-c", RUN_SCRIPTS].map(Into::into));
    Ok(match Launch::new(words, Limits::COMPILER).run()?.failure() {
        Some(failure) => {
            Err(Failure::new(Verdict::CompileError, format!("its build script failed: {}", failure.detail)))
        }
        None => Ok(Executable::ready(folder.join("run"), Vec::new(), "Its own scripts".to_owned())),
    })
}

/// The command that runs `words` in `folder`. The shell sees both only as arguments.
pub fn in_folder(folder: &Path, words: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let start = ["sh", "-c", r#"cd "$0" && exec "$@""#].map(OsString::from);
    start.into_iter().chain([folder.into()]).chain(words).collect()
}

impl Helper {
    pub fn words(&self, arguments: &[String]) -> Vec<OsString> {
        self.executable.words(0).into_iter().chain(arguments.iter().map(Into::into)).collect()
    }
}
