//! What Cargo knows of the running bench target.

mod build;

use anyhow::{Context, Result};
use constlab_measure::os::process::{Finished, Launch, Limits};
use constlab_measure::os::{files, words};
use serde::Deserialize;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

const BUILD_LIMIT: Duration = Duration::from_secs(3600);
/// Cargo's flags that decide what is built, with and without a value.
const VALUE_FLAGS: [&str; 6] = ["--features", "-F", "--profile", "--target", "--target-dir", "--config"];
const PLAIN_FLAGS: [&str; 5] =
    ["--all-features", "--no-default-features", "--locked", "--offline", "--frozen"];
/// The compiler's `-C` options that leave the machine code as it is.
const IDLE_OPTIONS: [&str; 7] =
    ["metadata", "extra-filename", "incremental", "debuginfo", "split-debuginfo", "strip", "embed-bitcode"];

/// The bench target that is running, as the compiler told it.
#[derive(Clone, Copy)]
pub struct BenchTarget {
    /// Its package's `CARGO_MANIFEST_DIR`.
    pub manifest_folder: &'static str,
    /// Its name, with underscores for hyphens.
    pub crate_name: &'static str,
}

/// The `cargo bench` that runs this target.
#[derive(Clone)]
pub struct Cargo {
    pub manifest: PathBuf,
    pub workspace: PathBuf,
    package: String,
    pub bench: String,
    /// Where Cargo builds.
    pub target_folder: PathBuf,
    /// Its flags that decide what is built.
    pub flags: Vec<String>,
    /// For Cargo, on top of this process's.
    pub variables: Vec<(&'static str, OsString)>,
    /// The package has other benches of the lab's, which work in the same folder.
    pub shares_its_folder: bool,
    /// No other bench of the lab's gets the same arguments.
    pub runs_alone: bool,
}

#[derive(Deserialize)]
pub struct Metadata {
    packages: Vec<Package>,
    workspace_default_members: Vec<String>,
    workspace_root: PathBuf,
    /// Criterion and iai-callgrind keep their files there.
    pub target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

impl Target {
    fn is_bench(&self) -> bool {
        self.kind == ["bench"]
    }

    /// Cargo does not know whose harness a bench has.
    fn is_the_labs(&self) -> bool {
        self.is_bench()
            && std::fs::read_to_string(&self.src_path).is_ok_and(|text| text.contains("bench_main!"))
    }
}

impl BenchTarget {
    pub fn cargo(self) -> Result<Cargo> {
        let (manifest, listed) = self.metadata()?;
        self.among(listed, manifest, &arguments_of_the_running_cargo())
    }

    /// Its package's manifest, and what Cargo says of that.
    pub fn metadata(self) -> Result<(PathBuf, Metadata)> {
        let manifest = Path::new(self.manifest_folder).join("Cargo.toml");
        let words = ["metadata", "--no-deps", "--format-version=1"].map(OsString::from);
        let listed =
            serde_json::from_reader(files::open(run_cargo(&manifest, &words, &[])?.output().path())?)?;
        Ok((manifest, listed))
    }

    fn among(self, listed: Metadata, manifest: PathBuf, words: &[String]) -> Result<Cargo> {
        let package = listed.packages.iter().find(|package| package.manifest_path == manifest);
        let package = package.context("Cargo lists no such package")?;
        let benches = || package.targets.iter().filter(|target| target.is_bench());
        let own = benches().find(|target| target.name.replace('-', "_") == self.crate_name);
        let own = own.context("Cargo lists no such bench target")?;
        // If a macro of the user's hides ours, any other bench may be the lab's.
        let shares_its_folder =
            benches().any(|other| other.name != own.name && (other.is_the_labs() || !own.is_the_labs()));

        let count =
            |flags: &[&str]| words.iter().filter(|word| flags.iter().any(|flag| is_flag(word, flag))).count();
        let has_one_package = count(&["--workspace", "--all"]) == 0
            && match count(&["-p", "--package", "--manifest-path"]) {
                0 => listed.workspace_default_members.len() == 1,
                named => named == 1,
            };
        let cargo = Cargo {
            workspace: listed.workspace_root.clone(),
            variables: Vec::new(),
            package: package.name.clone(),
            bench: own.name.clone(),
            flags: build_flags(words),
            runs_alone: count(&["--bench"]) == 1 || has_one_package && !shares_its_folder,
            shares_its_folder,
            target_folder: listed.target_directory.clone(),
            manifest,
        };
        let named = cargo.values_of(&["--target-dir"]).next().map(std::path::absolute).transpose()?;
        Ok(Cargo { target_folder: named.unwrap_or(cargo.target_folder), ..cargo })
    }
}

impl Cargo {
    /// The start of a command line that runs this target alone, built in the same way.
    pub fn command(&self) -> String {
        let start = ["cargo", "bench", "-p", &self.package, "--bench", &self.bench].into_iter();
        let line = words::join(start.chain(self.flags.iter().map(String::as_str))).unwrap_or_default();
        let flags = std::env::var("RUSTFLAGS").ok().filter(|flags| !flags.is_empty());
        let flags = flags.and_then(|flags| Some(format!("RUSTFLAGS={} ", words::join([&*flags]).ok()?)));
        format!("{}{line} --", flags.unwrap_or_default())
    }

    /// The values that it was given for any of these flags.
    pub fn values_of(&self, flags: &[&str]) -> impl Iterator<Item = &str> {
        self.flags.windows(2).filter(|pair| flags.contains(&&*pair[0])).map(|pair| &*pair[1])
    }
}

/// The first word is Cargo's subcommand.
fn run_cargo(manifest: &Path, words: &[OsString], variables: &[(&str, OsString)]) -> Result<Finished> {
    let cargo = std::env::var_os("CARGO").context("this was not started by Cargo")?;
    let start = [cargo, words[0].clone(), "--manifest-path".into(), manifest.into()];
    let mut launch = Launch::new(start.iter().chain(&words[1..]), Limits::wall_only(BUILD_LIMIT));
    // Cargo set these for us. Build scripts that watch them would all run again.
    let is_cargos = |name: &OsString| {
        ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"]
            .iter()
            .any(|start| name.to_string_lossy().starts_with(start))
    };
    launch
        .environment
        .extend(std::env::vars_os().map(|(name, _)| name).filter(is_cargos).map(|name| (name, None)));
    launch.environment.extend(variables.iter().map(|(name, value)| (name.into(), Some(value.clone()))));
    let finished = launch.run()?;
    let Some(failure) = finished.failure() else { return Ok(finished) };
    // The first error is the cause, and the line after it says where.
    let said = finished.end_of_messages();
    let cause =
        Vec::from_iter(said.lines().skip_while(|line| !line.starts_with("error")).take(2).map(str::trim));
    anyhow::bail!("Cargo says: {}", if cause.is_empty() { failure.detail } else { cause.join(" ") })
}

/// Cargo does not tell a bench which features and profile it has, but its command line does.
fn arguments_of_the_running_cargo() -> Vec<String> {
    constlab_measure::os::system::parents_arguments().into_iter().take_while(|word| word != "--").collect()
}

/// A value may follow a long flag after `=`, and a short one directly.
fn is_flag(word: &str, flag: &str) -> bool {
    word.strip_prefix(flag).is_some_and(|rest| rest.is_empty() || rest.starts_with('=') || flag.len() == 2)
}

/// Each value is a word of its own.
fn build_flags(words: &[String]) -> Vec<String> {
    let (mut words, mut kept) = (words.iter().map(String::as_str), Vec::new());
    while let Some(word) = words.next() {
        match VALUE_FLAGS.into_iter().find(|flag| is_flag(word, flag)) {
            Some(flag) if flag == word => kept.extend([flag, words.next().unwrap_or_default()]),
            Some(flag) => kept.extend([flag, word[flag.len()..].trim_start_matches('=')]),
            None => kept.extend(PLAIN_FLAGS.contains(&word).then_some(word)),
        }
    }
    kept.into_iter().map(str::to_owned).collect()
}

/// Of a compiler's command line, what decides the machine code.
fn code_options(words: &[String]) -> Vec<String> {
    let decides = |pair: &&[String]| match &*pair[0] {
        "-C" => !IDLE_OPTIONS.contains(&pair[1].split('=').next().unwrap_or_default()),
        "--cfg" => pair[1] != "test" && pair[1] != "feature=\"default\"",
        _ => false,
    };
    words.windows(2).filter(decides).map(|pair| pair[1].clone()).collect()
}

#[cfg(test)]
mod tests {
    fn through(function: fn(&[String]) -> Vec<String>, line: &str) -> String {
        function(&shlex::split(line).unwrap()).join(" ")
    }

    #[test]
    fn the_layouts_get_the_features_and_profile_of_the_run() {
        assert_eq!(through(super::build_flags, "cargo bench -p x --bench lab"), "");
        assert_eq!(
            through(
                super::build_flags,
                "cargo bench -q --features a,b -Fc --no-default-features --profile=fast split"
            ),
            "--features a,b -F c --no-default-features --profile fast"
        );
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
                "packages": [{ "name": "p", "manifest_path": "Cargo.toml", "targets": targets }],
                "workspace_default_members": ["p"], "workspace_root": "", "target_directory": "target",
            });
            let target = super::BenchTarget { manifest_folder: "", crate_name: "my_own" };
            let words = shlex::split(line).unwrap();
            let cargo =
                target.among(serde_json::from_value(listed).unwrap(), "Cargo.toml".into(), &words).unwrap();
            assert!(cargo.command().ends_with("cargo bench -p p --bench my-own -F x --"));
            (cargo.shares_its_folder, cargo.runs_alone)
        };
        assert_eq!(situation("criterion_main!(a);", "cargo bench -Fx"), (false, true));
        assert_eq!(situation("criterion_main!(a);", "cargo bench -Fx --workspace"), (false, false));
        assert_eq!(situation("bench_main!(b);", "cargo bench -Fx"), (true, false));
        assert_eq!(situation("bench_main!(b);", "cargo bench -Fx --bench my-own"), (true, true));
    }

    #[test]
    fn settings_are_what_changes_the_code() {
        let line = r#"rustc b.rs -C opt-level=3 -C lto=thin -C debuginfo=2 --cfg test --cfg 'feature="a"' -C metadata=1f"#;
        assert_eq!(through(super::code_options, line), r#"opt-level=3 lto=thin feature="a""#);
    }
}
