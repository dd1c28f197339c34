//! What decides whether an output is right.

use crate::os::files;
use crate::record::text::excerpt;
use anyhow::Result;
use std::io::{BufRead, Read};
use std::path::Path;

/// Each fault comes with what was found, or what the checker said.
#[derive(Clone, Debug, PartialEq)]
pub enum Ruling {
    Right,
    Wrong(String),
    /// The answer is malformed, or the output is better than it.
    AnswerAtFault(String),
    CheckerAtFault(String),
}

pub trait Checker: Send + Sync {
    fn check(&self, input: &Path, output: &Path, answer: &Path) -> Result<Ruling>;

    /// As `check`, where the answer is only another output: it is at fault if this one scores more.
    fn check_against_peer(&self, input: &Path, output: &Path, peer: &Path) -> Result<Ruling> {
        self.check(input, output, peer)
    }

    /// Whether it passes this output whatever the answer is, and so has not merely compared the two.
    fn passes_alone(&self, _input: &Path, _output: &Path) -> Result<bool> {
        Ok(false)
    }

    /// Whether all right outputs have the same words.
    fn is_exact(&self) -> bool {
        true
    }

    /// Whether asking it starts a process.
    fn is_program(&self) -> bool {
        false
    }
}

/// For variants: one answer a line, which must print the same.
pub struct Cases;

impl Checker for Cases {
    fn check(&self, _input: &Path, output: &Path, answer: &Path) -> Result<Ruling> {
        /// A longer line is compared piece by piece, in constant memory.
        const PIECE_BYTES: u64 = 1 << 16;
        let mut output = files::open(output)?;
        let mut answer = files::open(answer)?;
        let mut case = 1;
        loop {
            let mut given = Vec::new();
            let mut right = Vec::new();
            output.by_ref().take(PIECE_BYTES).read_until(b'\n', &mut given)?;
            answer.by_ref().take(PIECE_BYTES).read_until(b'\n', &mut right)?;
            if given != right {
                let [given, right] = [given, right].map(|line| excerpt(&String::from_utf8_lossy(&line), 80));
                return Ok(Ruling::Wrong(format!("in case {case} it answered {given:?}, not {right:?}")));
            } else if given.is_empty() {
                return Ok(Ruling::Right);
            }
            case += usize::from(given.ends_with(b"\n"));
        }
    }
}
