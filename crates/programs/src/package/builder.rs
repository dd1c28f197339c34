//! Builds a package's programs, each once for as long as its files and its compiler stay the same.

use super::cache::{self, Cache, Key};
use super::program::{Build, Program, SourceTree};
use crate::toolchain::diagnostics::{compiler, ensure_fair};
use crate::toolchain::{Built, Executable, Language, Layouts, Toolchain};
use anyhow::{Context, Result, anyhow, ensure};
use constlab_measure::os::console::tell;
use constlab_measure::os::files::{digest, set_mode};
use constlab_measure::os::process::{GivenFile, Launch};
use constlab_measure::os::scratch;
use constlab_measure::record::{Failure, Verdict};
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

const RUN_SCRIPTS: &str = "if [ -f build ]; then ./build; fi && chmod +x run";

/// Builds through the cache.
pub struct Builder {
    pub cache: Cache,
    toolchain: Toolchain,
    /// By the program's name and its layouts. It spares asking the compiler again.
    known: Mutex<HashMap<(String, Layouts), CachedBuild>>,
}

#[derive(Clone)]
pub struct CachedBuild {
    /// It stands for all that the build was made from.
    pub key: Key,
    pub built: Built,
}

/// A program without which there are no tests.
pub struct Helper {
    /// For messages.
    pub path: PathBuf,
    pub executable: Executable,
    /// Whatever it makes is as old as this.
    pub key: Key,
}

impl Builder {
    /// With the user's cache.
    pub fn new(toolchain: &Toolchain) -> Result<Self> {
        Ok(Self { cache: Cache::of_user()?, toolchain: toolchain.clone(), known: Mutex::default() })
    }

    /// With the command's own toolchain.
    pub fn build_once(&self, program: &Program, layouts: Layouts) -> Result<CachedBuild> {
        let known = || self.known.lock().expect("nothing panics while holding this lock");
        let name = (program.name.clone(), layouts);
        if let Some(built) = known().get(&name) {
            return Ok(built.clone());
        }
        let built = self.build(program, &self.toolchain, layouts)?;
        known().insert(name, built.clone());
        Ok(built)
    }

    /// What a program that the lab does not build finds in its working folder.
    pub fn working_files(&self, program: &Program) -> Result<Vec<GivenFile>> {
        let tree = program.source_tree()?;
        let key = Key::of(&("files", tree.digests()?))?;
        self.cache.entry(&key, |place| tree.write(place))?;
        Ok(tree.working_files(program, &self.cache.place(&key)))
    }

    /// As `build_once`, but a program that does not compile is an error.
    pub fn helper(&self, program: &Program, layouts: Layouts) -> Result<Helper> {
        let path = program.package.join(&program.name);
        let CachedBuild { key, built } = self.build_once(program, layouts)?;
        let executable = built.map_err(|failure| anyhow!("{}: {failure}", path.display()))?;
        Ok(Helper { path, executable, key })
    }

    /// With any toolchain.
    pub fn build(&self, program: &Program, toolchain: &Toolchain, layouts: Layouts) -> Result<CachedBuild> {
        let shown = || program.package.join(&program.name).display().to_string();
        ensure!(
            program.build != Build::OtherLanguage,
            "{} is not in one of the lab's languages: {}",
            shown(),
            Language::all_listed()
        );
        let language = program.build.language();
        let tree = program.source_tree().with_context(shown)?;
        let toolchain = with_packages_flags(toolchain, program);
        let key = Key::of(&(
            tree.digests()?,
            [&program.sources, &program.include_folders].map(|paths| tree.placed(paths, Path::new(""))),
            language.map(|language| toolchain.identity(language)).transpose().with_context(shown)?,
            language.map(|language| tree.outside_files(program, &toolchain, language)).transpose()?,
            layouts == Layouts::Balanced,
        ))?;
        let built = self.cache.entry(&key, |place| {
            tell(format_args!("building {}", program.name));
            let copy = place.join("source");
            tree.write(&copy)?;
            let sources = tree.placed(&program.sources, &copy);
            let built = match language {
                Some(language) => {
                    toolchain.build_in(place, &sources, &tree.options(program, &copy), language, layouts)?
                }
                None => run_scripts(sources[0].parent().unwrap_or(&copy))?,
            };
            // The reader knows the files by their place in the package.
            let [copy, root] = [&copy, &tree.root].map(|folder| folder.display().to_string());
            Ok(built
                .map_err(|failure| Failure { detail: failure.detail.replace(&copy, &root), ..failure })?)
        });
        match built.map_err(anyhow::Error::downcast::<Failure>) {
            Ok::<Executable, _>(mut executable) => {
                executable.files = tree.working_files(program, &self.cache.place(&key).join("source"));
                Ok(CachedBuild { key, built: Ok(executable) })
            }
            Err(Ok(failure)) => Ok(CachedBuild { key, built: Err(failure) }),
            Err(Err(error)) => Err(error.context(format!("cannot build {}", shown()))),
        }
    }
}

/// The package's flags take the place of the default ones. What was added to those stays, and
/// flags of the user's own win.
fn with_packages_flags(toolchain: &Toolchain, program: &Program) -> Toolchain {
    let (Some(flags), Some(added)) =
        (&program.cxx_flags, toolchain.flags(Language::CXX).strip_prefix(Language::CXX.flags))
    else {
        return toolchain.clone();
    };
    // Without it, a solution that the judge accepts may round otherwise here. Clang has no such mode.
    let is_gcc = || !toolchain.is_clang(Language::CXX);
    let floats =
        if program.has_x87_floats && cfg!(target_arch = "x86_64") && is_gcc() { " -mfpmath=387" } else { "" };
    toolchain.clone().with_flags(Language::CXX, format!("{flags}{floats}{added}"))
}

impl SourceTree {
    /// Where those of `paths` that belong to the tree are in a copy of it.
    fn placed(&self, paths: &[PathBuf], copy: &Path) -> Vec<PathBuf> {
        paths.iter().filter_map(|path| Some(copy.join(path.strip_prefix(&self.root).ok()?))).collect()
    }

    fn digests(&self) -> Result<Vec<(&PathBuf, String)>> {
        self.files.iter().map(|(path, content)| Ok((path, digest(&content[..])?))).collect()
    }

    /// The copy is searched first. A header that is not in it, as one that a macro names, is in the package.
    fn options(&self, program: &Program, copy: &Path) -> Vec<OsString> {
        if !program.build.has_preprocessor() {
            return Vec::new();
        }
        let copied = self.placed(&program.include_folders, copy).into_iter().map(|folder| ("-I", folder));
        let homes = program.sources.iter().filter_map(|source| source.parent().map(Path::to_owned));
        let originals = homes.chain(program.include_folders.clone()).map(|folder| ("-idirafter", folder));
        copied.chain(originals).flat_map(|(option, folder)| [option.into(), folder.into()]).collect()
    }

    /// Stands for all else that a build would read now, wherever the compiler finds it.
    fn outside_files(&self, program: &Program, toolchain: &Toolchain, language: &Language) -> Result<Key> {
        let folder = scratch::folder()?;
        let copy = folder.path();
        self.write(copy)?;
        let sources = self.placed(&program.sources, copy);
        let options = self.options(program, copy);
        // If the compiler cannot tell, no earlier build can be trusted.
        let Some(read) = toolchain.dependencies(&sources, &options, language)? else {
            return Key::of(&SystemTime::now());
        };
        let outside = read.iter().filter(|path| !path.starts_with(copy));
        Key::of(&outside.map(|path| Ok((path, cache::version(path)?))).collect::<Result<Vec<_>>>()?)
    }

    fn working_files(&self, program: &Program, copy: &Path) -> Vec<GivenFile> {
        let given = |path: &PathBuf| {
            let name = path.strip_prefix(program.home.as_ref()?).ok()?;
            Some(GivenFile::copy(name, copy.join(path.strip_prefix(&self.root).ok()?)))
        };
        program.companions.keys().filter_map(given).collect()
    }

    fn write(&self, copy: &Path) -> Result<()> {
        for (name, content) in &self.files {
            let path = copy.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(copy))
                .and_then(|()| std::fs::write(&path, content))
                // A script may start any of its neighbours.
                .and_then(|()| set_mode(&path, 0o700))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}

fn run_scripts(folder: &Path) -> Result<Built> {
    ensure!(cfg!(unix), "a program with its own build and run scripts needs Linux or macOS");
    let finished = Launch { folder: Some(folder), ..compiler(["sh", "-c", RUN_SCRIPTS]) }.run()?;
    Ok(match finished.failure() {
        Some(failure) => {
            ensure_fair(&finished, folder)?;
            Err(Failure::new(Verdict::CompileError, format!("its build script failed: {}", failure.detail)))
        }
        None => Ok(Executable::ready(folder.join("run"), Vec::new(), "Its own scripts".to_owned())),
    })
}

impl Helper {
    /// A run in a private folder.
    pub fn launch<'a>(&self, arguments: &[String]) -> Launch<'a> {
        let mut launch = self.executable.launch_helper();
        launch.words.extend(arguments.iter().map(Into::into));
        launch
    }
}
