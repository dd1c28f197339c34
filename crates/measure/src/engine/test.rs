//! One input to run contenders on.

use super::Checker;
use super::judge::Review;
use crate::os::files;
use crate::os::process::{GivenFile, Launch};
use crate::os::scratch::Stored;
use crate::record::Input;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone)]
pub struct Test {
    pub about: Input,
    /// The lab's own copy, as a judge would give it.
    pub input: Stored,
    /// The right output, once it is known.
    pub answer: Option<Stored>,
    /// The file or the program that the answer is from.
    pub answer_from: Option<String>,
    /// Set while a reference has yet to be held against the answer that came with the test.
    pub review: Option<Review>,
    /// What a program finds in its folder on this test.
    pub files: Vec<GivenFile>,
    /// What follows a program's own arguments on this test.
    pub arguments: Vec<String>,
    /// Lets a variant's process make the cases, and spare reading them.
    pub recipe: Option<Recipe>,
    /// The size of its largest case, where the lab can read it.
    pub largest_n: Option<usize>,
    /// False for small cases that only check answers.
    pub is_timed: bool,
    /// Where a package judges this test otherwise than the rest.
    pub checker: Option<Arc<dyn Checker>>,
    /// A package's validators have passed it, or a format made it.
    pub is_validated: bool,
    /// The lab made or changed it, and so goes on without it if a validator refuses it.
    pub is_own: bool,
    /// The checker accepts the answer, so an output that equals it needs no run of the checker.
    pub answer_passes: bool,
}

/// All that a process needs to make a generated input again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub generator: String,
    pub sizes: Vec<usize>,
    pub seed: u64,
}

impl Recipe {
    /// Other inputs of the same kind for each round. Round 0 has the one that was asked for.
    pub fn in_round(&self, round: u32) -> Self {
        Self { seed: self.seed.wrapping_add(u64::from(round) * 1_000_000), ..self.clone() }
    }
}

impl Test {
    /// Gives a run this input, and the files and arguments that go with it.
    pub fn fed_to<'a>(&'a self, mut launch: Launch<'a>) -> Launch<'a> {
        launch.words.extend(self.arguments.iter().map(Into::into));
        launch.given(&self.files).reading(self.input.path())
    }

    pub fn new(name: impl Into<String>, description: impl Into<String>, input: Stored) -> Result<Self> {
        let digest = files::digest(files::open(input.path())?)?;
        Ok(Self::with_digest(name, description, input, digest))
    }

    pub fn with_digest(
        name: impl Into<String>,
        description: impl Into<String>,
        input: Stored,
        digest: String,
    ) -> Self {
        let about = Input { name: name.into(), description: description.into(), digest, ..Input::default() };
        Self {
            about,
            input,
            answer: None,
            answer_from: None,
            review: None,
            files: Vec::new(),
            arguments: Vec::new(),
            recipe: None,
            largest_n: None,
            is_timed: true,
            checker: None,
            is_validated: false,
            is_own: false,
            answer_passes: false,
        }
    }

    /// `from` names a file or a program, for whoever differs from this answer.
    pub fn set_answer(&mut self, answer: Stored, from: impl Into<String>) {
        self.answer = Some(answer);
        self.answer_from = Some(from.into());
        self.answer_passes = false;
    }

    pub fn with_seed(mut self, seed: u64) -> Self {
        self.about.seed = Some(seed);
        self
    }
}
