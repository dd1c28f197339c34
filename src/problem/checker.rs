//! Decides whether an output is right.

use super::words::{Leniency, first_different_case, first_different_spacing, first_different_word};
use crate::model::text::excerpt;
use crate::sys::files::{self, have_same_content, start_of};
use crate::sys::process::{Launch, Limits};
use crate::sys::scratch;
use crate::sys::toolchain::Executable;
use anyhow::Result;
use std::path::Path;

pub enum Checker {
    Words(Leniency),
    /// For variants: one answer a line, which must print the same.
    Cases,
    /// Run as `CHECKER INPUT OUTPUT ANSWER`.
    Testlib(Executable),
    /// Each is run as `CHECKER INPUT ANSWER FEEDBACK_FOLDER ARGUMENTS < OUTPUT`, and all must accept.
    Icpc {
        programs: Vec<Executable>,
        arguments: Vec<String>,
    },
}

/// Each fault comes with what was found, or what the checker said.
#[derive(Clone, Debug, PartialEq)]
pub enum Ruling {
    Right,
    Wrong(String),
    /// The answer is malformed, or the output is better than it.
    AnswerAtFault(String),
    CheckerAtFault(String),
}

/// What one run of a testlib checker says.
enum Said {
    Ruling(Ruling),
    /// A score, whose maximum only the checker knows.
    Points(Option<f64>, String),
}

impl Checker {
    pub fn check(&self, input: &Path, output: &Path, answer: &Path) -> Result<Ruling> {
        let difference = match self {
            Self::Testlib(checker) => return check_with_testlib(checker, input, output, answer),
            Self::Icpc { programs, arguments } => {
                return check_with_icpc(programs, arguments, [input, output, answer]);
            }
            _ if have_same_content(output, answer)? => None,
            Self::Words(leniency) => {
                match first_different_word(files::open(output)?, files::open(answer)?, *leniency)? {
                    None if leniency.minds_spacing => {
                        first_different_spacing(files::open(output)?, files::open(answer)?)?
                    }
                    difference => difference,
                }
            }
            Self::Cases => first_different_case(files::open(output)?, files::open(answer)?)?,
        };
        Ok(difference.map_or(Ruling::Right, Ruling::Wrong))
    }
}

fn check_with_icpc(
    programs: &[Executable],
    arguments: &[String],
    [input, output, answer]: [&Path; 3],
) -> Result<Ruling> {
    const ACCEPTED: i32 = 42;
    const REJECTED: i32 = 43;
    for program in programs {
        let feedback = scratch::folder()?;
        // The folder's name must end with a slash.
        let paths = [input, answer, &feedback.path().join("")].map(Into::into);
        let words = program.words(0).into_iter().chain(paths).chain(arguments.iter().map(Into::into));
        let finished = Launch::new(words, Limits::HELPER).reading(output).run()?;
        return Ok(match finished.exit_code() {
            Some(ACCEPTED) => continue,
            Some(REJECTED) => {
                let files = ["judgemessage.txt", "teammessage.txt"]
                    .map(|name| start_of(&feedback.path().join(name), 1 << 12));
                Ruling::Wrong(match excerpt(&(files.concat() + &finished.messages()), 300) {
                    said if said.is_empty() => "the checker rejected it".to_owned(),
                    said => format!("the checker said: {said}"),
                })
            }
            _ => {
                let how =
                    finished.failure().map_or("it ended with status 0".to_owned(), |failure| failure.detail);
                Ruling::CheckerAtFault(format!("it must end with {ACCEPTED} or {REJECTED}, but {how}"))
            }
        });
    }
    Ok(Ruling::Right)
}

/// Before an output is blamed, the answer must pass in its place. That also shows the full score.
fn check_with_testlib(checker: &Executable, input: &Path, output: &Path, answer: &Path) -> Result<Ruling> {
    let said = ask_testlib(checker, [input, output, answer])?;
    let complaint = match &said {
        Said::Ruling(ruling) if output == answer => return Ok(ruling.clone()),
        Said::Ruling(Ruling::Wrong(complaint)) | Said::Points(_, complaint) => complaint,
        Said::Ruling(ruling) => return Ok(ruling.clone()),
    };
    Ok(match (&said, ask_testlib(checker, [input, answer, answer])?) {
        (Said::Points(Some(given), _), Said::Points(Some(full), _)) if *given >= full => Ruling::Right,
        (Said::Points(None, _), Said::Points(_, same)) if *complaint == same => Ruling::Right,
        (Said::Points(..), Said::Points(..) | Said::Ruling(Ruling::Right)) => {
            Ruling::Wrong(format!("it earned only partial points; {complaint}"))
        }
        (_, Said::Points(..) | Said::Ruling(Ruling::Right)) => Ruling::Wrong(complaint.clone()),
        (_, Said::Ruling(Ruling::Wrong(refusal))) => Ruling::AnswerAtFault(refusal),
        (_, Said::Ruling(fault)) => fault,
    })
}

fn ask_testlib(checker: &Executable, files: [&Path; 3]) -> Result<Said> {
    let finished =
        Launch::new(checker.words(0).into_iter().chain(files.map(Into::into)), Limits::HELPER).run()?;
    let Some(failure) = finished.failure() else { return Ok(Said::Ruling(Ruling::Right)) };
    let words = finished.messages() + &start_of(finished.output().path(), 1 << 12);
    let complaint = format!("the checker said: {}", excerpt(&words, 300));
    // These runtimes end a crash with status 1, which is also testlib's wrong answer.
    let has_crashed =
        ["Traceback (most recent call last)", "Exception in thread"].iter().any(|sign| words.contains(sign));
    Ok(match finished.exit_code().filter(|_| !has_crashed) {
        // Wrong answer, presentation error, dirt after the answer, and an early end.
        Some(1 | 2 | 4 | 8) => Said::Ruling(Ruling::Wrong(complaint)),
        Some(3) => Said::Ruling(Ruling::AnswerAtFault(complaint)),
        Some(7) => {
            Said::Points(words.split_whitespace().take(2).find_map(|word| word.parse().ok()), complaint)
        }
        // `_pc(points)` exits with a base that the judge chooses, plus the points.
        Some(status @ 5..) if words.trim_start().starts_with("partially correct") => {
            Said::Points(Some(status.into()), complaint)
        }
        _ => Said::Ruling(Ruling::CheckerAtFault(failure.detail)),
    })
}
