//! Notices a program that never reads its input, of which a search would prove nothing.

use super::NOTHING_PRINTED;
use anyhow::{Result, ensure};
use constlab_measure::engine::{Attempt, Judge, Test};
use constlab_measure::os::console::warn;
use constlab_measure::os::files;
use std::collections::HashSet;

/// By their digests.
#[derive(Default)]
pub struct Outputs {
    inputs: HashSet<String>,
    /// No more than the first two that differ.
    outputs: HashSet<String>,
}

impl Outputs {
    pub fn note(&mut self, test: &Test, attempt: &Attempt) -> Result<()> {
        self.inputs.insert(test.about.digest.clone());
        if let Some(output) = attempt.output.as_ref().filter(|_| self.outputs.len() < 2) {
            self.outputs.insert(files::digest(files::open(output.path())?)?);
        }
        Ok(())
    }

    pub fn different_inputs(&self) -> usize {
        self.inputs.len()
    }

    /// An error if nothing was ever printed, and a warning if it was always the same.
    pub fn check(&self, judge: &Judge<'_>) -> Result<()> {
        ensure!(judge.has_seen_output, NOTHING_PRINTED);
        if self.inputs.len() > 1 && self.outputs.len() == 1 {
            warn(
                "the answer was the same on every input. If the programs read the input from a file, give --file-io",
            );
        }
        Ok(())
    }
}
