//! Decides whether an output is right.

use super::toolchain::{Executable, LANGUAGES};
use super::words::{Leniency, first_different_spacing, first_different_word};
use anyhow::Result;
use constlab_measure::engine::{Checker, Ruling};
use constlab_measure::os::files::{self, have_same_content, start_of};
use constlab_measure::os::process::Limits;
use constlab_measure::os::scratch::{self, Stored};
use constlab_measure::record::text::excerpt;
use std::path::Path;

/// The lab's own comparison, or a checker program with its protocol.
pub enum OutputChecker {
    Words(Leniency),
    /// Run as `CHECKER INPUT OUTPUT ANSWER`.
    Testlib(Executable),
    /// Each is run as `CHECKER INPUT ANSWER FEEDBACK_FOLDER ARGUMENTS < OUTPUT`, and all must accept.
    Icpc {
        programs: Vec<Executable>,
        arguments: Vec<String>,
    },
}

/// The files that a checker program is given.
#[derive(Clone, Copy)]
struct Files<'a> {
    input: &'a Path,
    output: &'a Path,
    answer: &'a Path,
}

/// What an output is held against.
#[derive(Clone, Copy, PartialEq)]
enum Against {
    Answer,
    /// Another program's output, which may score less.
    Peer,
}

/// What one run of a testlib checker says.
enum Said {
    Ruling(Ruling),
    /// A score, whose maximum only the checker knows.
    Points(Option<f64>, String),
    /// Less than the full score, in so many words.
    Partial(String),
}

const PARTIAL: &str = "it earned only partial points";
/// Answers that no output comes near, whether it must equal them, exceed them or stay below them.
const DECOYS: [&str; 2] = ["987654321 987654321\n", "-987654321\n"];

impl Checker for OutputChecker {
    fn is_exact(&self) -> bool {
        matches!(self, Self::Words(leniency) if *leniency == Leniency::default())
    }

    fn is_program(&self) -> bool {
        !matches!(self, Self::Words(_))
    }

    fn passes_alone(&self, input: &Path, output: &Path) -> Result<bool> {
        for decoy in DECOYS {
            let answer = Stored::of(decoy)?;
            let passes = match self {
                Self::Testlib(checker) => {
                    matches!(
                        ask_testlib(checker, Files { input, output, answer: answer.path() })?,
                        Said::Ruling(Ruling::Right)
                    )
                }
                Self::Icpc { .. } => self.check(input, output, answer.path())? == Ruling::Right,
                Self::Words(_) => false,
            };
            if !passes {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn check_against_peer(&self, input: &Path, output: &Path, peer: &Path) -> Result<Ruling> {
        match self {
            Self::Testlib(checker) => {
                check_with_testlib(checker, Files { input, output, answer: peer }, Against::Peer)
            }
            _ => self.check(input, output, peer),
        }
    }

    fn check(&self, input: &Path, output: &Path, answer: &Path) -> Result<Ruling> {
        let files = Files { input, output, answer };
        let difference = match self {
            Self::Testlib(checker) => return check_with_testlib(checker, files, Against::Answer),
            Self::Icpc { programs, arguments } => {
                return check_with_icpc(programs, arguments, files);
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
        };
        Ok(difference.map_or(Ruling::Right, Ruling::Wrong))
    }
}

fn check_with_icpc(programs: &[Executable], arguments: &[String], files: Files<'_>) -> Result<Ruling> {
    const ACCEPTED: i32 = 42;
    const REJECTED: i32 = 43;
    for program in programs {
        let feedback = scratch::folder()?;
        // The folder's name must end with a slash.
        let paths = [files.input, files.answer, &feedback.path().join("")].map(Into::into);
        let mut launch = program.launch(0, Limits::HELPER).reading(files.output);
        launch.words.extend(paths.into_iter().chain(arguments.iter().map(Into::into)));
        let finished = launch.run()?;
        let share = start_of(&feedback.path().join("score_multiplier.txt"), 64).trim().parse().unwrap_or(1.0);
        return Ok(match finished.exit_code() {
            Some(ACCEPTED) if share < 1.0 => Ruling::Wrong(format!("{PARTIAL}: {share} of the score")),
            Some(ACCEPTED) => continue,
            Some(REJECTED) => {
                let messages = ["judgemessage.txt", "teammessage.txt"]
                    .map(|name| start_of(&feedback.path().join(name), 1 << 12));
                Ruling::Wrong(match excerpt(&(messages.concat() + &finished.messages()), 300) {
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
fn check_with_testlib(checker: &Executable, files: Files<'_>, against: Against) -> Result<Ruling> {
    let said = ask_testlib(checker, files)?;
    let complaint = match &said {
        Said::Ruling(ruling) if files.output == files.answer => return Ok(ruling.clone()),
        Said::Ruling(Ruling::Wrong(complaint)) | Said::Points(_, complaint) => complaint,
        Said::Partial(complaint) => return Ok(Ruling::Wrong(format!("{PARTIAL}; {complaint}"))),
        Said::Ruling(ruling) => return Ok(ruling.clone()),
    };
    Ok(match (&said, ask_testlib(checker, Files { output: files.answer, ..files })?) {
        (Said::Points(Some(given), _), Said::Points(Some(full), less))
            if against == Against::Peer && *given > full =>
        {
            Ruling::AnswerAtFault(less)
        }
        (Said::Points(Some(given), _), Said::Points(Some(full), _)) if *given >= full && *given > 0.0 => {
            Ruling::Right
        }
        (Said::Points(None, _), Said::Points(_, same)) if *complaint == same => Ruling::Right,
        (Said::Points(..), Said::Points(..) | Said::Ruling(Ruling::Right)) => {
            Ruling::Wrong(format!("{PARTIAL}; {complaint}"))
        }
        (_, Said::Points(..) | Said::Ruling(Ruling::Right)) => Ruling::Wrong(complaint.clone()),
        (_, Said::Ruling(Ruling::Wrong(refusal)) | Said::Partial(refusal)) => Ruling::AnswerAtFault(refusal),
        (_, Said::Ruling(fault)) => fault,
    })
}

fn ask_testlib(checker: &Executable, files: Files<'_>) -> Result<Said> {
    let mut launch = checker.launch_helper();
    launch.words.extend([files.input, files.output, files.answer].map(Into::into));
    let finished = launch.run()?;
    let words = finished.messages() + &start_of(finished.output().path(), 1 << 12);
    let complaint = format!("the checker said: {}", excerpt(&words, 300));
    // The statuses of `_pc` and `quitp` are the judge's to choose, and may be 0. Their words are fixed.
    let after = |start: &str| words.lines().find_map(|line| line.trim_start().strip_prefix(start));
    let number = |text: &str| text.split_whitespace().take(2).find_map(|word| word.parse().ok());
    let points = after("points ").and_then(number);
    let has_crashed =
        LANGUAGES.iter().filter_map(|language| language.crash_message).any(|sign| words.contains(sign));
    Ok(match (finished.exit_code().filter(|_| !has_crashed), finished.failure()) {
        (Some(_), _) if after("partially correct").is_some() => Said::Partial(complaint),
        (Some(7), _) => Said::Points(points.or(number(&words)), complaint),
        (_, None) if points.is_some() => Said::Points(points, complaint),
        (_, None) => Said::Ruling(Ruling::Right),
        // Wrong answer, presentation error, dirt after the answer, and an early end.
        (Some(1 | 2 | 4 | 8), _) => Said::Ruling(Ruling::Wrong(complaint)),
        (Some(3), _) => Said::Ruling(Ruling::AnswerAtFault(complaint)),
        (_, Some(failure)) => Said::Ruling(Ruling::CheckerAtFault(failure.detail)),
    })
}
