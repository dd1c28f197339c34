//! The format's programs, each of which is a file or a folder.

use super::walk;
use crate::package::program::{Build, Program, name_within};
use crate::toolchain::{LANGUAGES, Language};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Finds a package's programs, and the constants to fill into them.
pub struct Programs {
    pub package: PathBuf,
    pub constants: Vec<(String, String)>,
}

impl Programs {
    /// Each file or folder there as a validator.
    pub fn all_in(&self, folder: &Path) -> Result<Vec<Program>> {
        walk(folder, 1)?.iter().map(|entry| self.helper(entry.path())).collect()
    }

    /// The output validators, wherever the format's version has them.
    pub fn checkers(&self) -> Result<Vec<Program>> {
        let single = self.package.join("output_validator");
        let entries = walk(&single, 1)?;
        if entries.iter().any(|entry| entry.file_type().is_file()) {
            Ok(vec![self.helper(&single)?])
        } else if entries.is_empty() {
            self.all_in(&self.package.join("output_validators"))
        } else {
            // A draft of the format had it one folder further down.
            self.all_in(&single)
        }
    }

    fn helper(&self, path: &Path) -> Result<Program> {
        let mut program = self.program(path)?;
        if ["build", "run"].iter().any(|script| path.join(script).is_file()) {
            program.build = Build::Scripts;
            program.sources = ["build", "run"]
                .iter()
                .map(|script| path.join(script))
                .filter(|path| path.is_file())
                .collect();
        } else {
            choose_sources(&mut program, None);
        }
        Ok(program)
    }

    /// With the files that the package includes. `submissions.yaml` may give its language and entry point.
    pub fn submission(
        &self,
        path: &Path,
        language: Option<&str>,
        entry_point: Option<&str>,
    ) -> Result<Program> {
        let mut program = self.program(path)?;
        if let Some(code) = language {
            let known = LANGUAGES.iter().find(|known| known.icpc_code == code);
            program.build = known.map_or(Build::OtherLanguage, |&language| Build::Sources(language));
        }
        if let Some(language) = program.build.language() {
            let own = self.package.join("include").join(language.icpc_code);
            let included = if own.is_dir() { own } else { self.package.join("include/default") };
            program.companions.extend(files(&included, home_of(path))?);
        }
        choose_sources(&mut program, entry_point);
        Ok(program)
    }

    /// Only the included files, for a command whose language is not known.
    pub fn for_any_language(&self) -> Result<Program> {
        let home = self.package.join("include/default");
        Ok(Program { home: Some(home.clone()), companions: files(&home, &home)?, ..self.blank() })
    }

    fn blank(&self) -> Program {
        Program { package: self.package.clone(), constants: self.constants.clone(), ..Program::default() }
    }

    fn program(&self, path: &Path) -> Result<Program> {
        let companions = if path.is_dir() { files(path, path)? } else { [(path.into(), path.into())].into() };
        let builds: Vec<_> = companions.keys().map(|path| Build::of(path)).collect();
        let build =
            LANGUAGES.iter().map(|&language| Build::Sources(language)).find(|build| builds.contains(build));
        Ok(Program {
            name: name_within(&self.package, path),
            home: Some(home_of(path).to_owned()),
            build: build.unwrap_or_default(),
            companions,
            ..self.blank()
        })
    }
}

fn home_of(program: &Path) -> &Path {
    if program.is_dir() { program } else { program.parent().unwrap_or(program) }
}

/// The files under `folder`, by where they would be under `home`.
pub fn files(folder: &Path, home: &Path) -> Result<BTreeMap<PathBuf, PathBuf>> {
    let files = walk(folder, usize::MAX)?.into_iter().filter(|entry| entry.file_type().is_file());
    Ok(files.map(|entry| (home.join(name_within(folder, entry.path())), entry.into_path())).collect())
}

fn choose_sources(program: &mut Program, entry_point: Option<&str>) {
    let Build::Sources(language) = program.build else { return };
    let mut sources: Vec<_> = program.companions.keys().cloned().collect();
    if sources.len() > 1 {
        sources.retain(|path| Language::of(path) == Some(language));
    }
    let entry_points: Vec<_> = entry_point.into_iter().chain(["__main__", "main", "Main"]).collect();
    sources.sort_by_key(|path| {
        let names = [path.file_name(), path.file_stem()];
        let place = entry_points.iter().position(|name| names.contains(&Some(name.as_ref())));
        let is_included = program.companions[path] != *path;
        (place.unwrap_or(usize::MAX), is_included)
    });
    if language.finds_own_files {
        sources.truncate(1);
    }
    if sources.is_empty() {
        program.build = Build::OtherLanguage;
    }
    program.sources = sources;
}
