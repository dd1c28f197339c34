//! Has Cargo build the bench target again: in each code layout, with other settings, or from other sources.

use super::{Cargo, Target, code_options, run_cargo};
use anyhow::{Context, Result, ensure};
use constlab_measure::os::process::Finished;
use constlab_measure::os::{files, layouts};
use serde::Deserialize;
use std::ffi::OsString;
use std::io::BufRead;
use std::path::{Path, PathBuf};

#[derive(Deserialize)]
struct Artifact {
    target: Target,
    executable: PathBuf,
}

impl Cargo {
    /// The profile and the features, wherever they were set, as Cargo hands them to the compiler.
    pub fn compiler_options(&self) -> Result<Vec<String>> {
        // The compiler only prints its version, so the bench is not built.
        let said = self.rustc("--verbose", Some("--version".into()))?.end_of_messages();
        let mut options = code_options(&version_command(&said).context("Cargo showed no command")?);
        // Features of dependencies reach other runs of the compiler.
        let features = self.values_of(&["--features", "-F"]).flat_map(|list| list.split([',', ' ']));
        options.extend(features.filter(|name| name.contains('/')).map(|name| format!("feature=\"{name}\"")));
        options.sort();
        Ok(options)
    }

    /// The bench in one layout.
    pub fn build(&self) -> Result<PathBuf> {
        self.built(None)
    }

    /// The bench in each layout. It is optimised once and linked for each, and Cargo keeps the result.
    /// `options` are the compiler's.
    pub fn link_layouts(&self, options: &[String]) -> Result<Vec<PathBuf>> {
        let folder = self.target_folder.join("constlab/layouts");
        let (scripts, script) = (layouts::linker_scripts(&folder)?, folder.join("link-each"));
        files::write_script(&script, include_str!("link.sh"))?;
        let linker = options.iter().find_map(|option| option.strip_prefix("linker=")).unwrap_or("cc");
        let mut cargo = self.clone();
        cargo.variables.push(("CONSTLAB_LINKER", linker.into()));
        let built = cargo.built(Some([OsString::from("-Clinker="), script.into()].into_iter().collect()))?;
        let names = scripts.iter().filter_map(|script| script.file_name());
        let executables =
            Vec::from_iter(names.map(|name| built.with_added_extension(name).with_added_extension("out")));
        ensure!(layouts::are_shifted(&executables), "the linker did not move the code");
        Ok(executables)
    }

    /// The same target, built in a folder of its own, so that nothing of the user's is replaced. That
    /// folder starts as a copy of what `running` was built with, which spares building the dependencies.
    pub fn apart(&self, name: &str, running: &Path) -> Result<Self> {
        let folder = self.target_folder.join("constlab").join(name);
        if !folder.exists() {
            let staged = tempfile::tempdir_in(files::made_folder(files::folder_of(&folder))?)?;
            let profile =
                running.ancestors().nth(2).and_then(|path| path.strip_prefix(&self.target_folder).ok());
            for part in profile
                .into_iter()
                .flat_map(|path| [".fingerprint", "build", "deps"].map(|part| path.join(part)))
            {
                copy_keeping_times(&self.target_folder.join(&part), &staged.path().join(part))?;
            }
            std::fs::rename(staged.path(), &folder)?;
        }
        let mut cargo = self.clone();
        // Other sources or settings may need another lock file.
        cargo.flags.retain(|flag| flag != "--locked" && flag != "--frozen");
        if let Some(at) = cargo.flags.iter().position(|flag| flag == "--target-dir") {
            cargo.flags.drain(at..at + 2);
        }
        cargo
            .variables
            .extend(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, folder.clone().into())));
        Ok(Self { target_folder: folder, ..cargo })
    }

    fn built(&self, option: Option<OsString>) -> Result<PathBuf> {
        let messages = self.rustc("--message-format=json-render-diagnostics", option)?.output();
        let lines = files::open(messages.path())?.lines().map_while(Result::ok);
        let artifacts = lines.filter_map(|line| serde_json::from_str::<Artifact>(&line).ok());
        Ok(artifacts
            .filter(|one| one.target.is_bench())
            .last()
            .context("Cargo named no executable")?
            .executable)
    }

    /// `flag` is for Cargo, and `option` for the compiler.
    fn rustc(&self, flag: &str, option: Option<OsString>) -> Result<Finished> {
        let profile = self.values_of(&["--profile"]).next().is_none().then_some("--profile=bench");
        let words = ["rustc", "--color=never", "--bench", &self.bench, flag].into_iter().chain(profile);
        let words = words.chain(self.flags.iter().map(String::as_str)).chain(["--"]);
        run_cargo(&self.manifest, &Vec::from_iter(words.map(OsString::from).chain(option)), &self.variables)
    }
}

/// The words of the command that Cargo says it ran with `--version`. The folders of native libraries follow that.
fn version_command(said: &str) -> Option<Vec<String>> {
    let commands = said.lines().filter_map(|line| line.trim().strip_prefix("Running `")?.strip_suffix('`'));
    commands.filter_map(shlex::split).rfind(|words| words.iter().any(|word| word == "--version"))
}

/// Cargo tells what is up to date by the times of files.
fn copy_keeping_times(from: &Path, to: &Path) -> Result<()> {
    for entry in walkdir::WalkDir::new(from).into_iter().flatten().filter(|entry| entry.file_type().is_file())
    {
        constlab_measure::os::process::interrupt::check()?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        files::made_folder(files::folder_of(&copy))?;
        std::fs::copy(entry.path(), &copy)?;
        // Windows has copied the time too, and would not set it through this handle.
        let time = entry.metadata()?.modified()?;
        if copy.metadata()?.modified()? != time {
            std::fs::File::open(&copy)?.set_modified(time)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_command_is_found_with_or_without_native_libraries() {
        for (end, words) in [("", 4), (" -L native=out", 6)] {
            let said = format!("  Running `rustc a.rs`\n  Running `rustc -C lto --version{end}`\n  Finished");
            assert_eq!(super::version_command(&said).unwrap().len(), words);
        }
    }
}
