//! The `cargo bench` that started the running bench target.
//!
//! Cargo does not tell a bench how it was called, but its process does. That is only a guess until
//! [`Cargo::built`] has found the running executable among what the command builds.

use crate::{Built, Invocation, Layouts, Metadata, Surroundings};
use anyhow::{Context, Result};
use constlab_measure::os::process::own_executable;
use constlab_measure::os::{files, system, words};
use constlab_measure::record::CollectVec;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Copies of the running executable need these to find its shared libraries.
const LIBRARY_PATHS: [&str; 3] = ["LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "PATH"];

/// The bench target that is running, as the compiler told it.
#[derive(Clone, Copy)]
pub struct BenchTarget {
    /// Its package's `CARGO_MANIFEST_DIR`.
    pub manifest_folder: &'static str,
    /// Its name, with underscores for hyphens.
    pub crate_name: &'static str,
}

#[derive(Clone)]
pub struct Cargo {
    /// It builds this target alone.
    pub invocation: Invocation,
    pub project: Metadata,
    pub bench: String,
    /// The package has other benches of the lab's, which work in the same folder.
    pub shares_its_folder: bool,
    /// No other bench of the lab's gets the same arguments.
    pub runs_alone: bool,
}

impl BenchTarget {
    pub fn cargo(self) -> Result<Cargo> {
        let invocation = self.invocation()?;
        self.among(invocation.metadata()?, &invocation)
    }

    /// Where Cargo builds.
    pub fn target_folder(self) -> Result<PathBuf> {
        Ok(self.invocation()?.metadata()?.target_directory)
    }

    fn invocation(self) -> Result<Invocation> {
        let program = std::env::var_os("CARGO").context("this was not started by Cargo")?;
        let Some(cargo) = system::ancestor("cargo") else {
            return Ok(Invocation::new(program, self.guessed_surroundings()?, &[]));
        };
        let mut surroundings = Surroundings { folder: cargo.folder, environment: cargo.environment };
        let libraries = LIBRARY_PATHS.into_iter().filter(|&name| name != "PATH" || cfg!(windows));
        for (name, value) in libraries.filter_map(|name| Some((name, std::env::var_os(name)?))) {
            surroundings.set(name, value);
        }
        let mut words = cargo.arguments.into_iter().skip(1).collect_vec();
        if !words.iter().any(|word| word == "bench") {
            let listed = Invocation::new(program.clone(), surroundings.clone(), &[]).cargo(&["--list"])?;
            words = without_aliases(words, &files::start_of(listed.output().path(), 1 << 20));
        }
        words.truncate(words.iter().position(|word| word == "--").unwrap_or(words.len()));
        Ok(Invocation::new(program, surroundings, &words))
    }

    /// Cargo's, as far as this process's show them.
    fn guessed_surroundings(self) -> Result<Surroundings> {
        // Cargo set these for the bench. Build scripts that watch them would all run again.
        let is_cargos = |name: &OsString| {
            let name = name.to_string_lossy();
            ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"].iter().any(|start| name.starts_with(start))
        };
        let environment = std::env::vars_os().filter(|(name, _)| !is_cargos(name)).collect_vec();
        let mut surroundings = Surroundings { folder: self.manifest_folder.into(), environment };
        // It may be relative to a folder that is not known.
        if let Some(named) = surroundings.get("CARGO_TARGET_DIR").cloned()
            && let Some(folder) = Path::new(&own_executable()?).ancestors().find(|one| one.ends_with(&named))
        {
            surroundings.set("CARGO_TARGET_DIR", folder);
        }
        Ok(surroundings)
    }

    fn among(self, project: Metadata, invocation: &Invocation) -> Result<Cargo> {
        let manifest = Path::new(self.manifest_folder).join("Cargo.toml");
        let package = project.package(&manifest).context("Cargo lists no such package")?;
        let benches = || package.targets.iter().filter(|target| target.is_bench());
        let own = benches().find(|target| target.name.replace('-', "_") == self.crate_name);
        let own = own.context("Cargo lists no such bench target")?;
        // If a macro of the user's hides ours, any other bench may be the lab's.
        let shares_its_folder =
            benches().any(|other| other.name != own.name && (other.is_the_labs() || !own.is_the_labs()));

        let count =
            |flags: &[&str]| invocation.arguments.iter().filter(|word| flags.contains(&&***word)).count();
        let has_one_package = count(&["--workspace", "--all"]) == 0
            && match count(&["-p", "--package"]) {
                0 => project.workspace_default_members.len() == 1,
                named => named == 1,
            };
        Ok(Cargo {
            invocation: invocation.of_bench(&own.name),
            bench: own.name.clone(),
            runs_alone: count(&["--bench"]) == 1 || has_one_package && !shares_its_folder,
            shares_its_folder,
            project,
        })
    }
}

impl Cargo {
    /// The start of a command line that runs this target alone, built in the same way.
    pub fn command(&self) -> String {
        let flags = std::env::var("RUSTFLAGS").ok().filter(|flags| !flags.is_empty());
        let flags = flags.and_then(|flags| Some(format!("RUSTFLAGS={} ", words::join([&*flags]).ok()?)));
        format!("{}{} --", flags.unwrap_or_default(), self.invocation.line())
    }

    /// The running executable. Its name has a hash of its profile, features, flags and dependencies,
    /// so a command that gives this file is the one that made it.
    pub fn built(&self, layouts: Layouts) -> Result<Built> {
        let running = files::real(own_executable()?)?;
        let is_running = |built: &Built| files::real(&built.executable).is_ok_and(|path| path == running);
        self.invocation.build(layouts)?.into_iter().find(is_running).with_context(|| {
            let line = self.invocation.line();
            format!("the lab cannot tell how Cargo built this bench: `{line}` gives another executable")
        })
    }
}

/// `listed` is the output of `cargo --list`, with lines such as `perf   alias: bench --features fast`.
fn without_aliases(mut words: Vec<String>, listed: &str) -> Vec<String> {
    let mut aliases = listed.lines().filter_map(|line| line.split_once(" alias: ")).collect_vec();
    // An alias may name another, and each is used once at most.
    while let Some(at) = words.iter().position(|word| !word.starts_with('-'))
        && let Some(found) = aliases.iter().position(|(name, _)| name.trim() == words[at])
    {
        words.splice(at..=at, aliases.swap_remove(found).1.split_whitespace().map(str::to_owned));
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_alias_stands_for_its_words() {
        let listed = "    b     alias: build\n    p     alias: perf -q\n    perf  alias: bench -F fast\n";
        let words = without_aliases(shlex::split("-v p --bench b").unwrap(), listed);
        assert_eq!(words.join(" "), "-v bench -F fast -q --bench b");
    }

    #[test]
    fn a_target_knows_whether_others_of_the_labs_run_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let situation = |other: &str, line: &str| {
            let targets = [("my-own", "constlab::bench_main!(a);"), ("other", other)].map(|(name, text)| {
                std::fs::write(folder.path().join(name), text).unwrap();
                serde_json::json!({ "name": name, "kind": ["bench"], "src_path": folder.path().join(name) })
            });
            let listed = serde_json::json!({
                "packages": [{ "name": "p", "manifest_path": "Cargo.toml", "targets": targets, "dependencies": [] }],
                "workspace_default_members": ["p"], "workspace_root": "", "target_directory": "target",
            });
            let target = BenchTarget { manifest_folder: "", crate_name: "my_own" };
            let invocation = Invocation::here(&shlex::split(line).unwrap()).unwrap();
            let cargo = target.among(serde_json::from_value(listed).unwrap(), &invocation).unwrap();
            assert!(cargo.command().ends_with("-F x --bench my-own --"));
            (cargo.shares_its_folder, cargo.runs_alone)
        };
        assert_eq!(situation("criterion_main!(a);", "-Fx"), (false, true));
        assert_eq!(situation("criterion_main!(a);", "--workspace -Fx"), (false, false));
        assert_eq!(situation("bench_main!(b);", "-Fx"), (true, false));
        assert_eq!(situation("bench_main!(b);", "-Fx --bench my-own"), (true, true));
    }
}
