//! A `cargo bench` command: its folder, its environment and its arguments.

use crate::Metadata;
use anyhow::{Result, bail};
use constlab_measure::os::process::{Finished, Launch, Limits};
use constlab_measure::os::{files, system, words};
use constlab_measure::record::{CollectVec, from_json};

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::time::Duration;

const BUILD_LIMIT: Duration = Duration::from_secs(3600);
const TOOLCHAIN: &str = "RUSTUP_TOOLCHAIN";
/// Cargo's flags that decide how a target is built. Those that choose packages are among them, since
/// the chosen packages' features are unified.
const VALUE_FLAGS: [&str; 11] = [
    "--features",
    "-F",
    "--profile",
    "--target",
    "--target-dir",
    "--config",
    "--package",
    "-p",
    "--exclude",
    "--manifest-path",
    "-Z",
];
const PLAIN_FLAGS: [&str; 8] = [
    "--all-features",
    "--no-default-features",
    "--workspace",
    "--all",
    "--locked",
    "--offline",
    "--frozen",
    "--ignore-rust-version",
];

/// Where a process runs, and all of its environment.
#[derive(Clone)]
pub struct Surroundings {
    pub folder: PathBuf,
    pub environment: Vec<(OsString, OsString)>,
}

impl Surroundings {
    /// It inherits nothing from the lab.
    pub fn around<'a>(&'a self, mut launch: Launch<'a>) -> Launch<'a> {
        let removed = std::env::vars_os();
        let given = self.environment.iter().map(|(name, value)| (name.clone(), Some(value.clone())));
        let changes = removed.map(|(name, _)| (name, None)).chain(given);
        // Every launch has its own of these two.
        let changes = changes.filter(|(name, _)| name != "PWD" && name != system::TRAITS.temporary_variable);
        // What the launch sets itself comes last, and so wins.
        launch.environment.splice(..0, changes);
        Launch { folder: Some(&self.folder), ..launch }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&OsString> {
        self.environment.iter().find(|(other, _)| other == name).map(|(_, value)| value)
    }

    pub(crate) fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.remove(name);
        self.environment.push((name.into(), value.into()));
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.environment.retain(|(other, _)| other != name);
    }
}

#[derive(Clone)]
pub struct Invocation {
    pub(crate) program: OsString,
    pub(crate) surroundings: Surroundings,
    /// Those between `cargo bench` and `--`. Each value of `VALUE_FLAGS` is a word of its own.
    pub(crate) arguments: Vec<String>,
    /// For every run of the compiler, after Cargo's own.
    pub(crate) compiler_options: Vec<String>,
}

impl Invocation {
    /// `cargo bench ARGUMENTS`, as if it were typed in the lab's place. A `+toolchain` may be among them.
    pub fn here(arguments: &[String]) -> Result<Self> {
        let environment = std::env::vars_os().collect_vec();
        let mut surroundings = Surroundings { folder: std::env::current_dir()?, environment };
        let mut arguments = arguments.to_vec();
        for toolchain in arguments.extract_if(.., |word| word.starts_with('+')) {
            surroundings.set(TOOLCHAIN, &toolchain[1..]);
        }
        Ok(Self::new("cargo".into(), surroundings, &arguments))
    }

    pub(crate) fn new(program: OsString, mut surroundings: Surroundings, arguments: &[String]) -> Self {
        let mut arguments = with_values_apart(arguments);
        // `cargo metadata` takes the variable, but not the flag.
        if let Some(at) = arguments.windows(2).position(|pair| pair[0] == "--target-dir") {
            surroundings.set("CARGO_TARGET_DIR", &arguments[at + 1]);
            arguments.drain(at..at + 2);
        }
        Self { program, surroundings, arguments, compiler_options: Vec::new() }
    }

    /// The same build of one bench target alone.
    pub fn of_bench(&self, name: &str) -> Self {
        let (mut words, mut arguments) = (self.arguments.iter().map(String::as_str), Vec::new());
        while let Some(word) = words.next() {
            if VALUE_FLAGS.contains(&word) {
                arguments.extend([word, words.next().unwrap_or_default()]);
            } else if PLAIN_FLAGS.contains(&word) {
                arguments.push(word);
            }
        }
        arguments.extend(["--bench", name]);
        Self { arguments: arguments.into_iter().map(str::to_owned).collect_vec(), ..self.clone() }
    }

    /// The command, as it could be typed.
    pub fn line(&self) -> String {
        let all = ["cargo", "bench"].into_iter().chain(self.arguments.iter().map(String::as_str));
        words::join(all).unwrap_or_default()
    }

    /// The values that it has for any of these flags.
    pub(crate) fn values_of(&self, flags: &[&str]) -> impl Iterator<Item = &str> {
        self.arguments.windows(2).filter(|pair| flags.contains(&&*pair[0])).map(|pair| &*pair[1])
    }

    pub fn metadata(&self) -> Result<Metadata> {
        let mut words = vec!["metadata", "--no-deps", "--format-version=1"];
        for flag in ["--manifest-path", "--config", "-Z"] {
            words.extend(self.values_of(&[flag]).flat_map(|value| [flag, value]));
        }
        let text = std::fs::read(self.cargo(&words)?.output().path())?;
        from_json(&text)
    }

    /// Runs it to the end, with these arguments for its benches.
    pub fn run(&self, for_benches: &[String]) -> Result<Finished> {
        let mut words = vec!["bench", "--no-fail-fast"];
        words.extend(self.arguments.iter().map(String::as_str).chain(["--"]));
        words.extend(for_benches.iter().map(String::as_str));
        self.launch(&self.program, &words)
    }

    /// From now on each folder's own toolchain file counts, unless the user chose a toolchain otherwise.
    pub(crate) fn release_toolchain(&mut self) -> Result<()> {
        // rustup sets this for Cargo, whoever chose.
        let in_force = self.surroundings.get(TOOLCHAIN).cloned();
        let mut released = Self { program: "cargo".into(), ..self.clone() };
        released.surroundings.remove(TOOLCHAIN);
        let shown = released.launch("rustup".as_ref(), &["show", "active-toolchain"])?;
        // Such as "stable-x86_64-unknown-linux-gnu (default)". Without rustup it is empty.
        let shown = files::start_of(shown.output().path(), 1 << 12);
        let Some((name, reason)) = shown.split_once(' ') else { return Ok(()) };
        if in_force.is_none_or(|in_force| in_force == name) {
            *self = released;
            if reason.contains("directory override") {
                self.surroundings.set(TOOLCHAIN, name);
            }
        }
        Ok(())
    }

    /// Any command of Cargo's, which must end well.
    pub(crate) fn cargo(&self, words: &[&str]) -> Result<Finished> {
        let finished = self.launch(&self.program, words)?;
        let Some(failure) = finished.failure() else { return Ok(finished) };
        // The first error is the cause, and the line after it says where.
        let said = finished.end_of_messages();
        let lines = said.lines().skip_while(|line| !line.starts_with("error")).map(str::trim);
        let cause = lines.filter(|line| !["", "Caused by:"].contains(line)).take(2).collect_vec();
        bail!("Cargo says: {}", if cause.is_empty() { failure.detail } else { cause.join(" ") })
    }

    fn launch(&self, program: &OsStr, words: &[&str]) -> Result<Finished> {
        let words = [program].into_iter().chain(words.iter().map(OsStr::new));
        let launch = Launch::new(words, Limits::wall_only(BUILD_LIMIT));
        self.surroundings.around(launch.with_variable("CARGO_TERM_COLOR", "never")).run()
    }
}

/// A value may follow a long flag after `=`, and a short one directly.
fn with_values_apart(words: &[String]) -> Vec<String> {
    let apart = |word: &String| {
        let split = VALUE_FLAGS.into_iter().chain(["--bench"]).find_map(|flag| {
            let rest = word.strip_prefix(flag).filter(|rest| !rest.is_empty())?;
            let value = rest.strip_prefix('=').or((flag.len() == 2).then_some(rest))?;
            Some(vec![flag.to_owned(), value.to_owned()])
        });
        split.unwrap_or_else(|| vec![word.clone()])
    };
    words.iter().flat_map(apart).collect_vec()
}

#[cfg(test)]
mod tests {
    use super::Invocation;

    #[test]
    fn one_bench_keeps_the_packages_features_and_profile() {
        let line = "-q +nightly --workspace --benches -Fa,b --profile=fast --target-dir t --bench=c word";
        let one = Invocation::here(&shlex::split(line).unwrap()).unwrap().of_bench("b");
        assert_eq!(one.arguments.join(" "), "--workspace -F a,b --profile fast --bench b");
        assert_eq!(one.surroundings.get("CARGO_TARGET_DIR").unwrap(), "t");
        assert_eq!(one.surroundings.get("RUSTUP_TOOLCHAIN").unwrap(), "nightly");
    }
}
