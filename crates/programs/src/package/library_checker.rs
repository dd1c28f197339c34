//! Reads the layout of Library Checker, which `generate.py` in its repository defines.

use super::description::{
    Description, GeneratorCall, Input, MOST_TESTS, OtherKeys, Solution, Test, existing_file, parse_file,
    seconds,
};
use super::expectation::{CRASHED, Expectation, FAILED, Outcome, Rule, SLOW, WRONG};
use super::program::Program;
use anyhow::{Result, anyhow, bail, ensure};
use constlab_measure::record::units::Bytes;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The file that describes the problem.
pub const MANIFEST: &str = "info.toml";
/// The file with the SHA-256 of each input and answer.
pub const HASHES: &str = "hash.json";
const MAIN_SOLUTION: &str = "correct.cpp";

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    timelimit: f64,
    checker: Option<PathBuf>,
    verifier: Option<PathBuf>,
    tests: Vec<TestEntry>,
    #[serde(default)]
    solutions: Vec<SolutionEntry>,
    #[serde(default)]
    params: BTreeMap<String, toml::Value>,
    #[serde(flatten)]
    others: OtherKeys,
}

#[derive(Deserialize)]
struct TestEntry {
    name: PathBuf,
    number: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SolutionEntry {
    name: PathBuf,
    expect: Option<Status>,
    allow_wa: bool,
    allow_tle: bool,
    allow_re: bool,
    /// The older way to say that it must fail somehow.
    wrong: bool,
    /// It is a function, which the package's grader calls.
    function: bool,
    #[serde(flatten)]
    others: OtherKeys,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Status {
    Ac,
    Wa,
    Tle,
    Re,
}

/// Describes the package in `folder`.
pub fn read(folder: &Path) -> Result<Description> {
    let hash_file = folder.join(HASHES);
    let hashes = if hash_file.exists() {
        parse_file(&hash_file, |text| Ok(serde_json::from_str(text)?))?
    } else {
        BTreeMap::new()
    };
    parse_file(&folder.join(MANIFEST), |text| describe(folder, &parse_info(text)?, &hashes))
}

/// The parser's own message draws the line, which takes several lines.
fn parse_info(text: &str) -> Result<Info> {
    toml::from_str(text).map_err(|error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        anyhow!("line {}: {}", 1 + before.filter(|&byte| byte == b'\n').count(), error.message())
    })
}

fn describe(folder: &Path, info: &Info, hashes: &BTreeMap<String, String>) -> Result<Description> {
    let header = params_header(&info.params)?;
    // It is two folders up in the repository. A package that was copied out may keep it closer.
    let common = [2, 1, 0].into_iter().filter_map(|up| Some(folder.ancestors().nth(up)?.join("common")));
    let include_folders: Vec<_> = common.filter(|common| common.is_dir()).collect();
    let program = |path: &Path| {
        anyhow::Ok(Program {
            made_headers: [(folder.join("params.h"), header.clone())].into(),
            include_folders: include_folders.clone(),
            cxx_flags: Some("-O2 -std=c++17".to_owned()),
            ..Program::of_file(folder, path)?
        })
    };
    let mut description = Description {
        title: info.title.clone(),
        time_limit: Some(seconds("timelimit", info.timelimit)?),
        memory_limit: Some(Bytes::from_judge_megabytes(1024)),
        validators: vec![program(info.verifier.as_deref().unwrap_or("verifier.cpp".as_ref()))?],
        checkers: vec![program(info.checker.as_deref().unwrap_or("checker.cpp".as_ref()))?],
        ..Description::default()
    };
    let others = info.solutions.iter().flat_map(|entry| entry.others.keys());
    description.note_unused_keys(MANIFEST, info.others.keys().chain(others), "forum");

    for entry in &info.tests {
        ensure!(entry.number <= MOST_TESTS - description.tests.len(), "it has more than {MOST_TESTS} tests");
        let is_copied = entry.name.extension().is_some_and(|extension| extension == "in");
        let path = folder.join("gen").join(&entry.name);
        let generator = description.generators.len();
        if !is_copied {
            description.generators.push(program(&path)?);
        }
        for index in 0..entry.number {
            let name = format!("{}_{index:02}", entry.name.file_stem().unwrap_or_default().display());
            let input = if is_copied {
                Input::File(existing_file(path.with_file_name(format!("{name}.in")))?)
            } else {
                Input::Generated(GeneratorCall { generator, arguments: vec![index.to_string()], file: None })
            };
            let hash = |extension| hashes.get(&format!("{name}.{extension}")).cloned();
            description.tests.push(Test {
                input_hash: hash("in"),
                answer_hash: hash("out"),
                ..Test::new(name, input)
            });
        }
    }

    let main = SolutionEntry { name: MAIN_SOLUTION.into(), ..SolutionEntry::default() };
    for entry in [&main].into_iter().chain(info.solutions.iter().filter(|entry| entry.name != main.name)) {
        ensure!(!entry.name.as_os_str().is_empty(), "an entry of [[solutions]] has no name");
        let mut program = program(&Path::new("sol").join(&entry.name))?;
        if entry.function {
            program.sources.push(existing_file(folder.join("grader/grader.cpp"))?);
            program.include_folders.push(folder.join("grader"));
        }
        description.solutions.push(Solution { program, expectation: entry.expectation() });
    }
    Ok(description)
}

impl SolutionEntry {
    fn expectation(&self) -> Expectation {
        let required = match self.expect {
            None if self.wrong => FAILED,
            None | Some(Status::Ac) => &[],
            Some(Status::Wa) => WRONG,
            Some(Status::Tle) => SLOW,
            Some(Status::Re) => CRASHED,
        };
        let allowances = [(self.allow_wa, WRONG), (self.allow_tle, SLOW), (self.allow_re, CRASHED)];
        let allowed = allowances.into_iter().filter(|(is_allowed, _)| *is_allowed);
        let tolerated: Vec<Outcome> = allowed.flat_map(|(_, outcomes)| outcomes).copied().collect();
        Rule::new(required, &tolerated).into()
    }
}

fn params_header(params: &BTreeMap<String, toml::Value>) -> Result<String> {
    let define = |(name, value): (&String, &toml::Value)| {
        let value = match value {
            toml::Value::Integer(number) => format!("(long long){number}"),
            toml::Value::Float(number) => format!("{number:?}"),
            toml::Value::String(text) => format!("\"{text}\""),
            _ => bail!("{name} in [params] must be a number or a text"),
        };
        Ok(format!("#define {name} {value}\n"))
    };
    params.iter().map(define).collect()
}
