//! What a package says of its problem, in the same terms whatever its layout.

use super::expectation::Expectation;
use super::icpc::Programs;
use super::program::Program;
use super::time_limit::Margins;
use anyhow::{Context, Result, ensure};
use constlab_measure::os::files::decoded;
use constlab_measure::os::process::GivenFile;
use constlab_measure::record::text::listed_briefly;
use constlab_measure::record::units::Bytes;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A package with more is refused.
pub const MOST_TESTS: usize = 100_000;
const LARGEST_BYTES: u64 = 32 << 20;

/// The keys of a map that its struct has no field for.
pub type OtherKeys = BTreeMap<String, IgnoredAny>;

/// A package as it was read. Nothing in it is built or made yet.
#[derive(Default)]
pub struct Description {
    pub title: Option<String>,
    /// None if it follows from the times of the solutions.
    pub time_limit: Option<Duration>,
    pub margins: Margins,
    pub memory_limit: Option<Bytes>,
    pub output_limit: Option<Bytes>,
    /// Standard error counts towards the output limit.
    pub counts_messages: bool,
    /// As for `--file-io`, if the problem does not use the standard streams.
    pub file_io: Option<String>,
    pub generators: Vec<Program>,
    /// A fresh seed goes after a test's arguments, since testlib seeds itself from them all. Otherwise
    /// the seed is a generator's only argument.
    pub seed_follows_arguments: bool,
    pub tests: Vec<Test>,
    pub validators: Vec<Program>,
    /// An output must satisfy all. With none, outputs are compared word by word.
    pub checkers: Vec<Program>,
    pub protocol: Protocol,
    /// The main solution comes first.
    pub solutions: Vec<Solution>,
    pub notes: Vec<String>,
    /// The keys, files and folders that might bear on a verdict, but that nothing reads.
    pub unused: Vec<String>,
    /// How the package treats a submission, if it adds files to each.
    pub includes: Option<Programs>,
}

/// How validators and checkers are called, and how they answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Protocol {
    #[default]
    Testlib,
    Icpc,
}

/// How to make and judge one test.
pub struct Test {
    pub name: String,
    pub input: Input,
    /// What once made an input that is now a file. It is only built for fresh seeds.
    pub made_by: Option<GeneratorCall>,
    /// What a solution or validator finds in its folder, each with where it really is.
    pub files: BTreeMap<PathBuf, PathBuf>,
    pub arguments: Vec<String>,
    /// None if the main solution gives it.
    pub answer: Option<PathBuf>,
    /// The SHA-256 that the package states, in hexadecimal.
    pub input_hash: Option<String>,
    pub answer_hash: Option<String>,
    /// In the order of the validators.
    pub validator_arguments: Vec<Vec<String>>,
    pub checker_arguments: Vec<String>,
}

/// Where a test's input comes from.
pub enum Input {
    File(PathBuf),
    Generated(GeneratorCall),
}

/// One run of a generator.
#[derive(Clone)]
pub struct GeneratorCall {
    /// An index into the generators.
    pub generator: usize,
    pub arguments: Vec<String>,
    /// The file that it writes the input to, if it does not print it.
    pub file: Option<String>,
}

/// A program of the package, and what it should get.
pub struct Solution {
    pub program: Program,
    pub expectation: Expectation,
}

impl Description {
    /// `descriptive` lists the keys that bear on no verdict, with spaces between them.
    pub fn note_unused_keys(
        &mut self,
        file: &str,
        keys: impl IntoIterator<Item: AsRef<str>>,
        descriptive: &str,
    ) {
        let mut keys: Vec<_> = keys.into_iter().collect();
        keys.retain(|key| descriptive.split(' ').all(|known| known != key.as_ref()));
        if !keys.is_empty() {
            self.unused.push(format!("{} in {file}", listed_briefly(&keys)));
        }
    }

    /// Such as `random.cpp 3`.
    pub fn command(&self, call: &GeneratorCall) -> String {
        let name = self.generators[call.generator].name.rsplit('/').next().unwrap_or_default();
        format!("{name} {}", call.arguments.join(" ")).trim_end().to_owned()
    }

    /// Of the solutions that must pass and have a rank, puts the first with the lowest in front.
    pub fn make_main(&mut self, rank: impl Fn(&Solution) -> Option<usize>) {
        let passing = self.solutions.iter().enumerate().filter(|(_, own)| own.expectation.is_to_pass());
        if let Some((_, index)) = passing.filter_map(|(index, own)| Some((rank(own)?, index))).min() {
            self.solutions[..=index].rotate_right(1);
        }
    }

    /// The one that gives the right answers. None if no solution must pass.
    pub fn main_solution(&self) -> Option<&Solution> {
        self.solutions.first().filter(|solution| solution.expectation.is_to_pass())
    }
}

impl Test {
    /// Its files, as a run is given them.
    pub fn given_files(&self) -> Vec<GivenFile> {
        self.files.iter().map(|(name, path)| GivenFile::copy(name, path)).collect()
    }

    /// With nothing but its input.
    pub fn new(name: String, input: Input) -> Self {
        Self {
            name,
            input,
            made_by: None,
            files: BTreeMap::new(),
            arguments: Vec::new(),
            answer: None,
            input_hash: None,
            answer_hash: None,
            validator_arguments: Vec::new(),
            checker_arguments: Vec::new(),
        }
    }
}

/// Parses one of a package's own descriptions. An error names the file.
pub fn parse_file<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let read = || {
        let mut text = String::new();
        decoded(File::open(path)?)
            .take(LARGEST_BYTES + 1)
            .read_to_string(&mut text)
            .context("cannot read it as UTF-8 text")?;
        ensure!(text.len() as u64 <= LARGEST_BYTES, "it is larger than {} MiB", LARGEST_BYTES >> 20);
        parse(&text)
    };
    read().with_context(|| path.display().to_string())
}

/// The same path, if there is such a file.
pub fn existing_file(path: PathBuf) -> Result<PathBuf> {
    ensure!(path.is_file(), "there is no file {}", path.display());
    Ok(path)
}

/// The time under `key`, if it is a plausible one.
pub fn seconds(key: &str, seconds: f64) -> Result<Duration> {
    ensure!((0.001..=1e6).contains(&seconds), "{key} must come to between 0.001 and 1000000 seconds");
    Ok(Duration::from_secs_f64(seconds))
}

/// The size under `key`, if it is a plausible one.
pub fn mebibytes(key: &str, mebibytes: f64) -> Result<Bytes> {
    ensure!((1.0..=16_777_216.0).contains(&mebibytes), "{key} must come to between 1 MiB and 16 TiB");
    Ok(Bytes((mebibytes * f64::from(1 << 20)) as u64))
}
