//! The user's own test files: finding them, pairing them with answers, and copying them clean.

mod clean;
mod names;

pub use clean::write_clean;

use super::checker::OutputChecker;
use anyhow::{Result, bail, ensure};
use constlab_measure::engine::judge::Review;
use constlab_measure::engine::{Checker, Ruling, Test};
use constlab_measure::os::scratch::Stored;
use constlab_measure::os::users_files::Given;
use constlab_measure::record::text::{counted, listed_briefly};
use names::{answers_of, is_compiled, is_input, is_leftover, is_saved_failure};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Reads what `--input` names.
pub struct TestReader<'a> {
    /// It tells whether two answers to one input agree.
    pub checker: &'a OutputChecker,
    /// It gets each file that is read.
    pub given: &'a mut Given,
    pub notes: &'a mut Vec<String>,
}

/// The files under a folder, in order.
struct Scanned {
    inputs: Vec<PathBuf>,
    /// Neither inputs nor answers.
    others: Vec<PathBuf>,
}

impl TestReader<'_> {
    /// `path` is a file or a folder. Nobody typed the answers' names, so a reference may overrule them.
    pub fn tests_at(&mut self, path: &Path) -> Result<Vec<Test>> {
        let Scanned { inputs, others } = if path.is_dir() {
            scan(path)?
        } else {
            Scanned { inputs: vec![path.to_owned()], others: Vec::new() }
        };
        if !others.is_empty() {
            let files = counted(others.len(), "file");
            self.notes
                .push(format!("Left out {files}, as neither inputs nor their answers: {}.", shown(&others)));
        }
        let mut tests = Vec::new();
        let mut leftovers = Vec::new();
        for input in inputs {
            let mut answers = answers_of(&input);
            leftovers.extend(answers.extract_if(.., |answer| is_leftover(answer)));
            tests.push(self.test(&input, &answers)?);
        }
        if !leftovers.is_empty() {
            leftovers.iter().for_each(|path| self.given.add(path));
            self.notes.push(format!(
                "Not taken as an answer, since a run may have left it: {}. If it is right, give it its input's name \
                 with the extension .ans.",
                shown(&leftovers)
            ));
        }
        Ok(tests)
    }

    /// The first of the answers is taken.
    fn test(&mut self, input: &Path, answers: &[PathBuf]) -> Result<Test> {
        let mut test = Test::new(input.display().to_string(), "Your file", self.copy(input)?)?;
        let [first, others @ ..] = answers else { return Ok(test) };
        let answer = self.copy(first)?;
        let name = first.display().to_string();
        for path in others {
            let other = self.copy(path)?;
            if self.checker.check(test.input.path(), other.path(), answer.path())? != Ruling::Right {
                self.notes
                    .push(format!("{} and {name} disagree; {name} is taken as the answer.", path.display()));
            }
        }
        test.set_answer(answer, name);
        test.review = Some(Review::ReferenceWins);
        Ok(test)
    }

    fn copy(&mut self, path: &Path) -> Result<Stored> {
        self.given.add(path);
        clean::clean_copy(path)
    }
}

fn shown(paths: &[PathBuf]) -> String {
    listed_briefly(&Vec::from_iter(paths.iter().map(|path| path.display().to_string())))
}

fn scan(folder: &Path) -> Result<Scanned> {
    // macOS leaves a hidden `._1.in` beside each file that it copies.
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut inputs = Vec::new();
    let mut others = Vec::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_shown) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if is_input(entry.path()) && !is_compiled(entry.path()) => {
                inputs.push(entry.into_path())
            }
            Ok(entry) => others.push(entry.into_path()),
            Err(error) if error.depth() == 0 || error.path().is_some_and(is_input) => bail!(error),
            Err(error) => others.extend(error.path().map(Path::to_owned)),
        }
    }
    if !inputs.iter().all(|path| is_saved_failure(path)) {
        others.extend(inputs.extract_if(.., |path| is_saved_failure(path)));
    }
    ensure!(
        !inputs.is_empty(),
        "{} holds no inputs: no X.in, in/X, input1.txt, I.1, or 01 with 01.a",
        folder.display()
    );
    let answers: HashSet<_> = inputs.iter().flat_map(|input| answers_of(input)).collect();
    others.retain(|path| !answers.contains(path));
    for paths in [&mut inputs, &mut others] {
        // Shorter names first, so that 2.in comes before 10.in.
        paths.sort_by_cached_key(|path| {
            (path.parent().map(Path::to_owned), path.as_os_str().len(), path.clone())
        });
    }
    Ok(Scanned { inputs, others })
}
