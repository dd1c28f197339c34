//! The files that programs are run on.

use super::{HELPER_LIMITS, Program, Toolchain};
use crate::input::decoded;
use crate::problem::{AnyProblem, Case};
use crate::process;
use anyhow::{Context, Result, bail, ensure};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use tempfile::{NamedTempFile, TempDir, TempPath};

const LARGEST_FILE_BYTES: u64 = 512 << 20;
const ANSWER_EXTENSIONS: [&str; 2] = ["out", "ans"];

/// An input and, if it is known, the right output. Both are removed when this is dropped.
pub struct TestFile {
    pub input: TempPath,
    pub answer: Option<TempPath>,
}

pub struct TestFolder(TempDir);

impl TestFolder {
    pub fn new() -> Result<Self> {
        Ok(Self(process::scratch_folder()?))
    }

    pub fn file(&self, content: impl AsRef<[u8]>) -> Result<TempPath> {
        let path = NamedTempFile::new_in(&self.0)?.into_temp_path();
        fs::write(&path, content)?;
        Ok(path)
    }

    /// With the answers that the lab trusts.
    pub fn of_cases(&self, problem: &AnyProblem, cases: &[Case]) -> Result<TestFile> {
        let answers: String =
            cases.iter().map(|case| Ok(problem.trusted_answer(case)? + "\n")).collect::<Result<_>>()?;
        Ok(TestFile { input: self.file(problem.file_text(cases))?, answer: Some(self.file(answers)?) })
    }

    /// A user's input, with the `.out` or `.ans` beside it. A known problem's input is checked,
    /// and gets the lab's answer if it has none.
    pub fn of_file(&self, path: &Path, problem: Option<&AnyProblem>) -> Result<TestFile> {
        let beside =
            ANSWER_EXTENSIONS.iter().flat_map(|extension| [extension.to_string(), extension.to_uppercase()]);
        let answer = beside
            .map(|extension| path.with_extension(extension))
            .find(|answer| answer != path && answer.is_file());
        let answer = answer.map(|answer| self.file(clean_text(&answer)?)).transpose()?;
        let Some(problem) = problem else {
            return Ok(TestFile { input: self.file(clean_text(path)?)?, answer });
        };
        let test = self.of_cases(problem, &problem.read_file(path, None)?)?;
        Ok(TestFile { answer: answer.or(test.answer), ..test })
    }

    /// `path` if it is a file, or else the `.in` files in it, in order.
    pub fn inputs_at(path: &Path) -> Result<Vec<PathBuf>> {
        if !path.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let mut inputs = Vec::new();
        for entry in fs::read_dir(path).with_context(|| path.display().to_string())? {
            let path = entry?.path();
            // macOS leaves a hidden `._1.in` beside each file that it copies.
            let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in")) && !is_hidden {
                inputs.push(path);
            }
        }
        ensure!(!inputs.is_empty(), "{} holds no .in files", path.display());
        // Shorter names first, so that 2.in comes before 10.in.
        inputs.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
        Ok(inputs)
    }
}

/// The text as a judge would give it: UTF-8 with no byte-order mark, plain spaces and line feeds.
fn clean_text(path: &Path) -> Result<String> {
    let read = || {
        let file = File::open(path)?;
        let too_large = format!("it is larger than {} MiB", LARGEST_FILE_BYTES >> 20);
        ensure!(file.metadata()?.len() <= LARGEST_FILE_BYTES, too_large);
        let mut bytes = Vec::new();
        ensure!(
            decoded(file).take(LARGEST_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 <= LARGEST_FILE_BYTES,
            too_large
        );
        let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        text.context("it is not text in UTF-8, or in UTF-16 with a byte-order mark; save it as UTF-8")
    };
    let mut text = read()
        .with_context(|| path.display().to_string())?
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{a0}', " ");
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text)
}

/// A user's generator. `{seed}` and `{n}` in its arguments are filled in for each input.
pub struct GeneratorCommand(Program);

impl GeneratorCommand {
    pub fn new(typed: &str, toolchain: &Toolchain) -> Result<Self> {
        Ok(Self(toolchain.build_helper(typed, "generator")?))
    }

    pub fn takes_size(&self) -> bool {
        self.0.words[1..].iter().any(|word| word.to_string_lossy().contains("{n}"))
    }

    pub fn generate(&self, seed: u64, n: usize) -> Result<Vec<u8>> {
        let fill = |word: &OsString| {
            word.to_str().map_or(word.clone(), |word| {
                word.replace("{seed}", &seed.to_string()).replace("{n}", &n.to_string()).into()
            })
        };
        let finished =
            process::run(&self.0.words.iter().map(fill).collect::<Vec<_>>(), &[], None, HELPER_LIMITS)?;
        if let Some(failure) = finished.failure() {
            bail!("the generator failed with seed {seed}: {}", failure.detail);
        }
        let text = fs::read(finished.output_path())?;
        ensure!(!text.trim_ascii().is_empty(), "the generator printed nothing with seed {seed}");
        Ok(text)
    }
}
