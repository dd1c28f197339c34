//! Flags that several commands share.

use super::seconds;
use anyhow::{Result, ensure};
use constlab_measure::engine::input_source::Selection;
use constlab_measure::record::units::Bytes;
use constlab_programs::setup::SetupRequest;
use constlab_programs::{Language, Leniency, Toolchain};
use std::path::PathBuf;
use std::time::Duration;

/// clap turns a plain `{n}` into a line break. The style reset inside it prints as nothing.
const GEN_HELP: &str =
    "A command that prints an input; {seed} and {\u{1b}[0mn} are filled in. It may be given several times";

/// The problem, the user's own files, and which generated inputs to take.
#[derive(clap::Args)]
pub struct InputOptions {
    /// Take inputs, answers and limits from this problem: a built-in name, a package's folder or a .format file
    #[arg(long)]
    pub problem: Option<String>,
    /// Use only these of the problem's generators
    #[arg(long = "generator", value_name = "NAME", requires = "problem")]
    generators: Vec<String>,
    /// A file, or a folder of tests with their answers
    #[arg(long = "input", value_name = "PATH")]
    inputs: Vec<PathBuf>,
    /// How many inputs to take from each --gen
    #[arg(long, value_name = "COUNT", default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..=10_000))]
    seeds: u64,
    /// The first seed
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// One case of this size to a generated input [default: the largest file that the judge allows]
    #[arg(long)]
    n: Option<usize>,
    #[command(flatten)]
    judging: JudgingOptions,
}

impl InputOptions {
    pub fn into_parts(self) -> (SetupRequest, Selection) {
        let Self { problem, generators, inputs, seeds, seed, n, judging } = self;
        (SetupRequest { inputs, ..judging.into_request(problem) }, Selection { generators, n, seed, seeds })
    }
}

/// Generator commands, who is right, the limits and the compilers' flags.
#[derive(clap::Args)]
pub struct JudgingOptions {
    #[arg(long = "gen", value_name = "COMMAND", help = GEN_HELP)]
    commands: Vec<String>,
    /// A .format file that describes the inputs of --gen or a package, to check, shrink and mutate them
    #[arg(long, value_name = "FILE")]
    format: Option<PathBuf>,
    /// The program whose answers are right, whatever the files beside the inputs say
    #[arg(long, value_name = "PROGRAM")]
    reference: Option<String>,
    /// Numbers match if they differ by at most this, absolutely or relatively
    #[arg(long, value_name = "EPSILON", value_parser = tolerance, conflicts_with = "checker")]
    tolerance: Option<f64>,
    /// Words match whatever their letter case
    #[arg(long, conflicts_with = "checker")]
    ignore_case: bool,
    /// A testlib-style checker, run as CHECKER INPUT OUTPUT ANSWER
    #[arg(long, value_name = "PROGRAM")]
    checker: Option<String>,
    /// A testlib-style validator. It reads an input, and passes it with status 0
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<String>,
    /// A file or folder that programs open by name. Each run gets a copy, in its otherwise empty folder
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Programs read NAME.in and write NAME.out, not the standard streams. INPUT,OUTPUT names both files
    #[arg(long, value_name = "NAME", value_parser = file_stem)]
    file_io: Option<String>,
    /// CPU time for one run, in all its threads and children [default: the judge's, or else 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Resident memory and stack for one run, in MiB [default: the judge's, or else 1024]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u64).range(1..=1 << 24))]
    memory_limit: Option<u64>,
    /// Flags for C sources. The compiler is $CC, or gcc
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, default_value = Language::C.flags)]
    cflags: String,
    /// Flags for C++ sources. The compiler is $CXX, or g++
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, default_value = Language::CXX.flags)]
    cxxflags: String,
    /// Flags for Rust sources. The compiler is $RUSTC, or rustc
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, default_value = Language::RUST.flags)]
    rustflags: String,
}

impl JudgingOptions {
    pub fn into_request(self, problem: Option<String>) -> SetupRequest {
        SetupRequest {
            problem,
            format: self.format,
            inputs: Vec::new(),
            files: self.files,
            generators: self.commands,
            reference: self.reference,
            checker: self.checker,
            validator: self.validator,
            leniency: Leniency {
                tolerance: self.tolerance,
                ignores_case: self.ignore_case,
                ..Leniency::default()
            },
            time_limit: self.time_limit,
            memory_limit: self.memory_limit.map(Bytes::from_judge_megabytes),
            file_io: self.file_io,
            toolchain: Toolchain::default()
                .with_flags(Language::C, self.cflags)
                .with_flags(Language::CXX, self.cxxflags)
                .with_flags(Language::RUST, self.rustflags),
        }
    }
}

fn tolerance(text: &str) -> Result<f64> {
    let tolerance = text.parse().unwrap_or(f64::NAN);
    ensure!((0.0..f64::INFINITY).contains(&tolerance), "give a number that is not negative, such as 1e-6");
    Ok(tolerance)
}

fn file_stem(text: &str) -> Result<String> {
    let stem = text
        .strip_suffix(".in")
        .or(text.strip_suffix(".out"))
        .filter(|_| !text.contains(','))
        .unwrap_or(text);
    ensure!(
        !stem.split(',').any(str::is_empty) && !stem.contains(std::path::is_separator),
        "give a name with no folder, such as a for a.in and a.out"
    );
    Ok(stem.to_owned())
}
