//! One input to run contenders on.

use super::Recipe;
use crate::model::Input;
use crate::sys::files;
use crate::sys::scratch::Stored;
use anyhow::Result;

#[derive(Clone)]
pub struct Test {
    pub about: Input,
    /// The lab's own copy, as a judge would give it.
    pub input: Stored,
    /// The right output, once it is known.
    pub answer: Option<Stored>,
    /// Lets a variant's process make the cases, and spare reading them.
    pub recipe: Option<Recipe>,
    /// The size of its largest case, where the lab can read it.
    pub largest_n: Option<usize>,
    /// False for small cases that only check answers.
    pub is_timed: bool,
}

impl Test {
    pub fn new(name: impl Into<String>, description: impl Into<String>, input: Stored) -> Result<Self> {
        let digest = files::digest(files::open(input.path())?)?;
        let about = Input { name: name.into(), description: description.into(), digest, ..Input::default() };
        Ok(Self { about, input, answer: None, recipe: None, largest_n: None, is_timed: true })
    }

    pub fn with_seed(mut self, seed: u64) -> Self {
        self.about.seed = Some(seed);
        self
    }
}
