//! Compares an output with an answer, in constant memory.

use constlab_measure::record::text::excerpt;
use std::io::{self, BufRead};

/// A longer word or line is compared piece by piece.
const PIECE_BYTES: usize = 1 << 16;
/// testlib adds this to a tolerance, so that rounding cannot fail an error of exactly that size.
const ROUNDING_SLACK: f64 = 1e-15;

/// How two words may differ and still match.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Leniency {
    /// Absolute or relative, as testlib has it. The next two are the ICPC's, and have no slack.
    pub tolerance: Option<f64>,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    pub ignores_case: bool,
    /// Only of the letters A to Z.
    pub ignores_ascii_case: bool,
    /// The white space around the words must be the same too.
    pub minds_spacing: bool,
}

struct Words<R> {
    text: R,
    line: usize,
    /// Empty at the end of the text.
    piece: Vec<u8>,
    /// The piece goes on from the last one.
    is_continued: bool,
}

impl<R: BufRead> Words<R> {
    fn new(text: R) -> Self {
        Self { text, line: 1, piece: Vec::new(), is_continued: false }
    }

    fn advance(&mut self) -> io::Result<()> {
        self.is_continued = self.piece.len() == PIECE_BYTES;
        self.piece.clear();
        while self.piece.len() < PIECE_BYTES
            && let Some(&byte) = self.text.fill_buf()?.first()
        {
            if !is_space(byte) {
                self.piece.push(byte);
            } else if self.piece.is_empty() {
                self.line += usize::from(byte == b'\n');
                self.is_continued = false;
            } else {
                break;
            }
            self.text.consume(1);
        }
        Ok(())
    }
}

/// As C's `isspace`, which unlike Rust counts the vertical tab.
fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x0b
}

fn shown(bytes: &[u8]) -> String {
    format!("{:?}", excerpt(&String::from_utf8_lossy(bytes), 80))
}

/// Says where and how the words differ. None if they match.
pub fn first_different_word(
    output: impl BufRead,
    answer: impl BufRead,
    leniency: Leniency,
) -> io::Result<Option<String>> {
    let mut given = Words::new(output);
    let mut right = Words::new(answer);
    let mut number = 0usize;
    loop {
        given.advance()?;
        right.advance()?;
        number += usize::from(!given.is_continued);
        let place = || format!("word {number}, on line {}", given.line);
        return Ok(Some(match (&given.piece[..], &right.piece[..]) {
            ([], []) => return Ok(None),
            _ if given.is_continued != right.is_continued => format!("{}, has the wrong length", place()),
            ([], right) => format!("the output ends before word {number}, {}", shown(right)),
            (given, []) => format!("{}, is {}, but the answer has ended", place(), shown(given)),
            (given, right) if leniency.lets_match(given, right) => continue,
            (given, right) => format!("{}, is {}, not {}", place(), shown(given), shown(right)),
        }));
    }
}

/// Says on which line the white space differs. None if it does not.
pub fn first_different_spacing(output: impl BufRead, answer: impl BufRead) -> io::Result<Option<String>> {
    let mut given = spacing(output);
    let mut right = spacing(answer);
    let mut line = 1;
    loop {
        match (given.next().transpose()?, right.next().transpose()?) {
            (None, None) => return Ok(None),
            (given, right) if given == right => line += usize::from(given == Some(b'\n')),
            _ => return Ok(Some(format!("the white space on line {line} is not the answer's"))),
        }
    }
}

/// The text with each word cut down to one letter.
fn spacing(text: impl BufRead) -> impl Iterator<Item = io::Result<u8>> {
    let mut is_in_word = false;
    text.bytes().filter_map(move |byte| match byte {
        Ok(byte) if !is_space(byte) => (!std::mem::replace(&mut is_in_word, true)).then_some(Ok(b'w')),
        space => {
            is_in_word = false;
            Some(space)
        }
    })
}

impl Leniency {
    fn lets_match(self, given: &[u8], right: &[u8]) -> bool {
        let lowered = |word| String::from_utf8_lossy(word).to_lowercase();
        let are_text = || str::from_utf8(given).is_ok() && str::from_utf8(right).is_ok();
        given == right
            || (self.ignores_case || self.ignores_ascii_case) && given.eq_ignore_ascii_case(right)
            || self.ignores_case && are_text() && lowered(given) == lowered(right)
            || self.is_near(given, right)
    }

    fn is_near(self, given: &[u8], right: &[u8]) -> bool {
        let number = |word| str::from_utf8(word).ok()?.parse().ok().filter(|number: &f64| number.is_finite());
        number(given).zip(number(right)).is_some_and(|(given, right)| {
            let bounds = [
                self.tolerance.map(|tolerance| (tolerance + ROUNDING_SLACK) * right.abs().max(1.0)),
                self.absolute_tolerance,
                self.relative_tolerance.map(|tolerance| tolerance * right.abs()),
            ];
            bounds.into_iter().flatten().any(|bound| (given - right).abs() <= bound)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differ(output: &str, answer: &str, leniency: Leniency) -> Option<String> {
        first_different_word(output.as_bytes(), answer.as_bytes(), leniency).unwrap()
    }

    #[test]
    fn words_are_compared_whatever_the_spacing() {
        let differ = |output: &str, answer: &str| differ(output, answer, Leniency::default());
        assert_eq!(differ(" a  1\r\n\n2", "a 1 2\n"), None);
        assert_eq!(differ("a\n1.0", "a 1").unwrap(), r#"word 2, on line 2, is "1.0", not "1""#);
        assert_eq!(differ("a", "a b").unwrap(), r#"the output ends before word 2, "b""#);
        assert_eq!(differ("a b", "a").unwrap(), r#"word 2, on line 1, is "b", but the answer has ended"#);

        let long = "x".repeat(PIECE_BYTES);
        assert_eq!(differ(&format!("{long}y {long}"), &format!("{long}y\n{long}\n")), None);
        assert!(differ(&format!("{long}y"), &format!("{long} y")).is_some());
        assert!(differ(&format!("{long}y"), &format!("{long}z")).unwrap().starts_with("word 1,"));
    }

    #[test]
    fn a_tolerance_is_absolute_or_relative_and_includes_its_edge() {
        let leniency = Leniency { tolerance: Some(1e-6), ..Leniency::default() };
        let matches = |output, answer| differ(output, answer, leniency).is_none();
        assert!(matches("0.0000005 1000000.5 yes", "0 1e6 yes"));
        assert!(matches("0.500001 0.499999 3000003 -7.000007", "0.5 0.5 3000000 -7"));
        for (output, answer) in [("0.5000011", "0.5"), ("nan", "1"), ("5", "inf"), ("Yes", "yes")] {
            assert!(!matches(output, answer), "{output}");
        }
    }

    #[test]
    fn the_icpcs_rules_have_no_slack_and_know_only_ascii_letters() {
        let leniency =
            Leniency { relative_tolerance: Some(1e-6), ignores_ascii_case: true, ..Leniency::default() };
        assert_eq!(differ("1.0000005e-20 yes", "1e-20 YES", leniency), None);
        assert!(differ("0", "1e-20", leniency).is_some() && differ("да", "ДА", leniency).is_some());
    }

    #[test]
    fn case_can_be_ignored() {
        let leniency = Leniency { ignores_case: true, ..Leniency::default() };
        assert!(differ("yEs да", "YES ДА", leniency).is_none() && differ("no", "YES", leniency).is_some());
    }
}
