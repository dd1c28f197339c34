//! Has Cargo link the running bench target again, once for each layout.

use super::layouts;
use super::process::{self, Launch, Limits};
use super::{files, scratch::Stored};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::ffi::OsString;
use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::time::Duration;

const BUILD_LIMIT: Duration = Duration::from_secs(3600);
/// Cargo's flags that decide what is built, with and without a value.
const VALUE_FLAGS: [&str; 6] = ["--features", "-F", "--profile", "--target", "--target-dir", "--config"];
const PLAIN_FLAGS: [&str; 5] =
    ["--all-features", "--no-default-features", "--locked", "--offline", "--frozen"];

/// The bench target that is running.
#[derive(Clone, Copy)]
pub struct BenchTarget {
    /// Its package's `CARGO_MANIFEST_DIR`.
    pub manifest_folder: &'static str,
    /// Its name, with underscores for hyphens.
    pub crate_name: &'static str,
}

impl BenchTarget {
    /// Cargo keeps each of them, so a second run builds nothing.
    pub(crate) fn link_layouts(self) -> Result<Vec<PathBuf>> {
        let running = PathBuf::from(process::own_executable()?);
        let scripts = running.parent().context("the executable is in no folder")?.join("constlab-layouts");
        let (name, flags) = (self.name()?, flags_of_the_running_cargo());
        let mut executables = Vec::new();
        for script in layouts::linker_flags(&scripts)? {
            let mut words = ["rustc", "--bench", &name, "--message-format=json"].map(OsString::from).to_vec();
            words.extend(flags.iter().map(OsString::from));
            words.extend(["--".into(), [OsString::from("-Clink-arg="), script].into_iter().collect()]);
            let messages = self.cargo(words)?;
            let built = files::open(messages.path())?.lines().map_while(Result::ok).filter_map(|line| {
                let message: Value = serde_json::from_str(&line).ok()?;
                let executable = message["executable"].as_str().filter(|_| is_bench(&message["target"]));
                executable.map(PathBuf::from)
            });
            executables.push(built.last().context("Cargo named no executable")?);
        }
        let profile_folder = running.ancestors().nth(2).unwrap_or(Path::new(""));
        let is_alike =
            |built: &PathBuf| built.canonicalize().is_ok_and(|built| built.starts_with(profile_folder));
        ensure!(executables.iter().all(is_alike), "Cargo built it with another profile or target");
        ensure!(layouts::are_shifted(&executables), "the linker did not move the code");
        Ok(executables)
    }

    /// Where Cargo builds, and so where criterion and iai-callgrind keep their files.
    pub(crate) fn target_folder(self) -> Result<PathBuf> {
        Ok(self.metadata()?["target_directory"].as_str().context("Cargo names no target folder")?.into())
    }

    fn metadata(self) -> Result<Value> {
        let listed =
            self.cargo(["metadata", "--no-deps", "--format-version=1"].map(OsString::from).to_vec())?;
        Ok(serde_json::from_reader(files::open(listed.path())?)?)
    }

    fn name(self) -> Result<String> {
        let listed = self.metadata()?;
        let packages = listed["packages"].as_array().into_iter().flatten();
        let ours = packages.filter(|package| package["manifest_path"].as_str() == self.manifest().to_str());
        let benches = ours
            .filter_map(|package| package["targets"].as_array())
            .flatten()
            .filter(|target| is_bench(target));
        let mut names = benches.filter_map(|target| target["name"].as_str());
        let name = names.find(|name| name.replace('-', "_") == self.crate_name);
        Ok(name.context("Cargo lists no such bench target")?.to_owned())
    }

    fn manifest(self) -> PathBuf {
        Path::new(self.manifest_folder).join("Cargo.toml")
    }

    /// What Cargo prints. The first word is its subcommand.
    fn cargo(self, mut words: Vec<OsString>) -> Result<Stored> {
        words.splice(1..1, ["--manifest-path".into(), self.manifest().into()]);
        words.insert(0, std::env::var_os("CARGO").context("this was not started by Cargo")?);
        let mut launch = Launch::new(words, Limits::wall_only(BUILD_LIMIT));
        // Cargo set these for us. Build scripts that watch them would all run again.
        let is_cargos = |name: &OsString| {
            ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"]
                .iter()
                .any(|start| name.to_string_lossy().starts_with(start))
        };
        launch
            .environment
            .extend(std::env::vars_os().map(|(name, _)| name).filter(is_cargos).map(|name| (name, None)));
        let finished = launch.run()?;
        finished
            .failure()
            .map_or(Ok(finished.output()), |failure| Err(anyhow::anyhow!("Cargo failed: {}", failure.detail)))
    }
}

fn is_bench(target: &Value) -> bool {
    target["kind"][0] == "bench"
}

/// Cargo does not tell a bench which features and profile it has, but its command line does.
fn flags_of_the_running_cargo() -> Vec<String> {
    let line =
        std::fs::read(format!("/proc/{}/cmdline", std::os::unix::process::parent_id())).unwrap_or_default();
    build_flags(String::from_utf8_lossy(&line).split('\0'))
}

fn build_flags<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let (mut words, mut kept) = (words.take_while(|&word| word != "--"), Vec::new());
    while let Some(word) = words.next() {
        let holds_value = word.starts_with("-F")
            || word.split_once('=').is_some_and(|(flag, _)| VALUE_FLAGS.contains(&flag));
        if VALUE_FLAGS.contains(&word) {
            kept.extend([word, words.next().unwrap_or_default()]);
        } else if holds_value || PLAIN_FLAGS.contains(&word) {
            kept.push(word);
        }
    }
    if !kept.iter().any(|word| word.starts_with("--profile")) {
        kept.push("--profile=bench");
    }
    kept.into_iter().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_layouts_get_the_features_and_profile_of_the_run() {
        let flags = |line: &str| super::build_flags(line.split(' ')).join(" ");
        assert_eq!(flags("cargo bench -p x --bench lab -- --features no"), "--profile=bench");
        assert_eq!(
            flags("cargo bench -q --features a,b -Fc --no-default-features --profile=fast split"),
            "--features a,b -Fc --no-default-features --profile=fast"
        );
    }
}
