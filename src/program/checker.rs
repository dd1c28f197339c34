//! Decides whether an output is right.

use super::{HELPER_LIMITS, Program, Toolchain};
use crate::console::excerpt;
use crate::process;
use crate::record::{Failure, Verdict};
use anyhow::{Result, bail, ensure};
use std::path::Path;

#[derive(clap::Args)]
pub struct CheckOptions {
    /// Numbers match if they differ by at most this, absolutely or relatively
    #[arg(long, value_name = "EPSILON", value_parser = tolerance, conflicts_with = "checker")]
    tolerance: Option<f64>,
    /// A testlib-style checker, run as CHECKER INPUT OUTPUT ANSWER
    #[arg(long, value_name = "PROGRAM")]
    checker: Option<String>,
}

fn tolerance(text: &str) -> Result<f64> {
    let tolerance = text.parse().unwrap_or(f64::NAN);
    ensure!((0.0..f64::INFINITY).contains(&tolerance), "give a number that is not negative, such as 1e-6");
    Ok(tolerance)
}

pub enum Checker {
    Words { tolerance: Option<f64> },
    Program(Program),
}

impl CheckOptions {
    pub fn checker(&self, toolchain: &Toolchain) -> Result<Checker> {
        Ok(match &self.checker {
            Some(typed) => Checker::Program(toolchain.build_helper(typed, "checker")?),
            None => Checker::Words { tolerance: self.tolerance },
        })
    }
}

impl Checker {
    pub const EXACT: Self = Self::Words { tolerance: None };

    /// The inner error is the output's fault.
    pub fn check(&self, input: &Path, output: &Path, answer: &Path) -> Result<Result<(), Failure>> {
        let complaint = match self {
            Self::Words { tolerance } => {
                first_difference(&std::fs::read(output)?, &std::fs::read(answer)?, *tolerance)
            }
            Self::Program(checker) => {
                let words: Vec<_> =
                    checker.words.iter().cloned().chain([input, output, answer].map(Into::into)).collect();
                let finished = process::run(&words, &[], None, HELPER_LIMITS)?;
                match (finished.exit_code(), finished.failure()) {
                    (_, None) => None,
                    // testlib's wrong answer, presentation error, dirt, partial points and early end.
                    (Some(1 | 2 | 4 | 7 | 8), _) => Some(format!(
                        "the checker said: {}",
                        excerpt(&(finished.messages() + &finished.output()?), 300)
                    )),
                    (_, Some(failure)) => bail!("the checker itself failed: {}", failure.detail),
                }
            }
        };
        Ok(complaint.map_or(Ok(()), |detail| Err(Failure::new(Verdict::WrongAnswer, detail))))
    }
}

/// Each word with its line.
fn words(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let lines = text.split(|&byte| byte == b'\n').zip(1..);
    lines.flat_map(|(line, number)| {
        line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).map(move |word| (number, word))
    })
}

fn first_difference(output: &[u8], answer: &[u8], tolerance: Option<f64>) -> Option<String> {
    let show = |word| format!("{:?}", excerpt(&String::from_utf8_lossy(word), 60));
    let (mut given, mut right) = (words(output), words(answer));
    for number in 1usize.. {
        match (given.next(), right.next()) {
            (None, None) => break,
            (Some((_, given)), Some((_, right)))
                if given == right || tolerance.is_some_and(|tolerance| is_near(given, right, tolerance)) => {}
            (Some((line, given)), Some((_, right))) => {
                return Some(format!(
                    "word {number}, on line {line}, is {}, not {}",
                    show(given),
                    show(right)
                ));
            }
            (Some((line, given)), None) => {
                return Some(format!(
                    "word {number}, on line {line}, is {}, but the answer has ended",
                    show(given)
                ));
            }
            (None, Some((_, right))) => {
                return Some(format!("the output ends before word {number}, {}", show(right)));
            }
        }
    }
    None
}

fn is_near(given: &[u8], right: &[u8], tolerance: f64) -> bool {
    let number = |word| str::from_utf8(word).ok()?.parse().ok().filter(|number: &f64| number.is_finite());
    number(given)
        .zip(number(right))
        .is_some_and(|(given, right)| (given - right).abs() <= tolerance * right.abs().max(1.0))
}

#[cfg(test)]
mod tests {
    use super::first_difference;

    #[test]
    fn words_are_compared_whatever_the_spacing() {
        let differ =
            |output: &str, answer: &str| first_difference(output.as_bytes(), answer.as_bytes(), None);
        assert_eq!(differ(" a  1\r\n\n2", "a 1 2\n"), None);
        assert_eq!(differ("a\n1.0", "a 1").unwrap(), r#"word 2, on line 2, is "1.0", not "1""#);
        assert_eq!(differ("a", "a b").unwrap(), r#"the output ends before word 2, "b""#);
        assert_eq!(differ("a b", "a").unwrap(), r#"word 2, on line 1, is "b", but the answer has ended"#);
    }

    #[test]
    fn a_tolerance_is_absolute_or_relative_and_never_passes_a_non_number() {
        let matches = |output: &str, answer: &str| {
            first_difference(output.as_bytes(), answer.as_bytes(), Some(1e-6)).is_none()
        };
        assert!(matches("0.0000005 1000000.5 yes", "0 1e6 yes"));
        assert!(
            !matches("0.00001", "0") && !matches("nan", "1") && !matches("5", "inf") && !matches("no", "yes")
        );
    }
}
