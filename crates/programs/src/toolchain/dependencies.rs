//! Asks a compiler which files a build would read, so that a cache can watch them all.

use super::{Compiler, Language, Toolchain, split};
use anyhow::Result;
use constlab_measure::os::files::start_of;
use constlab_measure::os::process::{Launch, Limits};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

impl Toolchain {
    /// The sources, all that they include, and the libraries that the flags name. The arguments are as for
    /// `build_in`. None if the compiler cannot tell, as when a header is missing.
    pub fn dependencies(
        &self,
        sources: &[PathBuf],
        options: &[OsString],
        language: &Language,
    ) -> Result<Option<BTreeSet<PathBuf>>> {
        let (question, before_flags): (_, &[&str]) = match language.compiler {
            // An object file among the flags is no source.
            Compiler::Gcc(_) => ("-M", &["-x", "none"]),
            Compiler::Rustc => ("--emit=dep-info=-", &[]),
            Compiler::Other(_) => return Ok(Some(sources.iter().cloned().collect())),
        };
        let flags = split(self.flags(language))?;
        let mut launch = Launch::new(language.tool()?, Limits::COMPILER);
        launch.words.push(question.into());
        launch.words.extend(self.source_words(language, options, sources)?);
        launch.words.extend(before_flags.iter().map(Into::into));
        launch.words.extend(flags.iter().map(Into::into));
        let finished = launch.run()?;
        let listed = names_in_rules(&start_of(finished.output().path(), 1 << 24));
        let is_answered = finished.failure().is_none() && !listed.is_empty();
        Ok(is_answered
            .then(|| listed.into_iter().chain(libraries(&flags)).filter(|path| path.is_file()).collect()))
    }
}

/// The words of a makefile's rules, which compilers escape as `make` wants them. Targets count too,
/// since rustc prints nothing else.
fn names_in_rules(rules: &str) -> Vec<PathBuf> {
    let rules = rules.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    rules.split_ascii_whitespace().map(|name| name.trim_end_matches(':').replace('\0', " ").into()).collect()
}

/// Every file that these flags could name to the linker.
fn libraries(flags: &[String]) -> Vec<PathBuf> {
    let values = |option: &'static str| {
        flags.iter().enumerate().filter_map(move |(index, flag)| match flag.strip_prefix(option)? {
            "" => flags.get(index + 1).map(String::as_str),
            value => Some(value),
        })
    };
    let searched = values("-L").flat_map(|folder| {
        values("-l")
            .flat_map(move |name| ["a", "so"].map(|kind| Path::new(folder).join(format!("lib{name}.{kind}"))))
    });
    flags.iter().filter_map(|flag| flag.rsplit('=').next()).map(PathBuf::from).chain(searched).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaped_names_and_searched_libraries_are_found() {
        let names = names_in_rules("a.o: my\\ lib/a.h \\\n \\#1/$$b.h\n");
        assert_eq!(names, ["a.o", "my lib/a.h", "#1/$b.h"].map(PathBuf::from));
        let found = libraries(&["-L", "lib", "-lmine", "x.o"].map(String::from));
        assert!(["lib/libmine.a", "x.o"].iter().all(|name| found.contains(&name.into())));
    }
}
