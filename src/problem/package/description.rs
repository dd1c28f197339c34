//! What a package says of its problem, in the same terms whatever its layout.

use super::expectation::Expectation;
use super::program::Program;
use super::time_limit::Margins;
use crate::model::Bytes;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const MOST_TESTS: usize = 100_000;

#[derive(Default)]
pub struct Description {
    pub title: Option<String>,
    /// None if it follows from the times of the solutions.
    pub time_limit: Option<Duration>,
    pub margins: Margins,
    pub memory_limit: Option<Bytes>,
    pub output_limit: Option<Bytes>,
    /// The input and output files of a problem that does not use the standard streams.
    pub named_files: [Option<String>; 2],
    pub generators: Vec<Program>,
    pub seed_argument: SeedArgument,
    pub tests: Vec<Test>,
    pub validators: Vec<Program>,
    /// An output must satisfy all. With none, outputs are compared word by word.
    pub checkers: Vec<Program>,
    pub protocol: Protocol,
    /// The main solution comes first.
    pub solutions: Vec<Solution>,
    /// What the package holds that is left out.
    pub notes: Vec<String>,
}

/// How validators and checkers are called, and how they answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Protocol {
    #[default]
    Testlib,
    Icpc,
}

/// How a test's generator is made to print another input of the same kind.
#[derive(Clone, Copy, Default)]
pub enum SeedArgument {
    /// The seed is its only argument.
    #[default]
    Only,
    /// The seed goes after the test's arguments, since testlib seeds itself from them all.
    Last,
}

pub struct Test {
    pub name: String,
    pub input: Input,
    /// None if the main solution gives it.
    pub answer: Option<PathBuf>,
    /// The SHA-256 that the package states, in hexadecimal.
    pub input_hash: Option<String>,
    pub answer_hash: Option<String>,
    /// In the order of the validators.
    pub validator_arguments: Vec<Vec<String>>,
    pub checker_arguments: Vec<String>,
}

pub enum Input {
    File(PathBuf),
    Generated(GeneratorCall),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct GeneratorCall {
    /// An index into the generators.
    pub generator: usize,
    pub arguments: Vec<String>,
    /// The file that it writes the input to, if it does not print it.
    pub file: Option<String>,
}

pub struct Solution {
    pub program: Program,
    pub expectation: Expectation,
}

impl Test {
    pub fn new(name: String, input: Input) -> Self {
        Self {
            name,
            input,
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
    crate::sys::read_text(path).and_then(|text| parse(&text)).with_context(|| path.display().to_string())
}

pub fn existing_file(path: PathBuf) -> Result<PathBuf> {
    ensure!(path.is_file(), "there is no file {}", path.display());
    Ok(path)
}

pub fn seconds(key: &str, seconds: f64) -> Result<Duration> {
    ensure!((0.001..=1e6).contains(&seconds), "{key} must come to between 0.001 and 1000000 seconds");
    Ok(Duration::from_secs_f64(seconds))
}

pub fn mebibytes(key: &str, mebibytes: f64) -> Result<Bytes> {
    ensure!((1.0..=16_777_216.0).contains(&mebibytes), "{key} must come to between 1 MiB and 16 TiB");
    Ok(Bytes((mebibytes * f64::from(1 << 20)) as u64))
}
