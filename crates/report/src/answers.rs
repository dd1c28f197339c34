//! The answers to the problems' design questions.

use super::document::{Block, Entry, Table};
use super::head_to_head::ratio;
use super::verdict::{by_layout, claim, gap, verdict};
use constlab_measure::record::text::capitalised;
use constlab_measure::record::{CollectVec, Contrast, Question};
use constlab_measure::stats::{Findings, HeadToHead, Measure};

/// A question in one of its settings.
pub struct Answer<'f> {
    pub findings: &'f Findings<'f>,
    pub question: &'f Question,
    pub contrast: &'f Contrast,
    pub pair: HeadToHead<'f>,
}

/// Those of which both sides were measured.
pub fn all<'f>(all: &'f [Findings<'f>]) -> Vec<Answer<'f>> {
    let mut answers = Vec::new();
    for findings in all {
        for question in &findings.run.questions {
            let measured = findings.answers(question).into_iter();
            answers.extend(measured.map(|(contrast, pair)| Answer { findings, question, contrast, pair }));
        }
    }
    answers
}

impl Answer<'_> {
    /// In plain words, where the question has them.
    pub fn sides(&self) -> [&str; 2] {
        self.question.sides.as_ref().map_or(self.pair.names(), |[first, second]| [first, second])
    }

    fn in_short(&self) -> String {
        let said = match self.pair.winner() {
            Some(_) => format!("{} is {}", self.sides()[1], gap(self.pair.time.estimate)),
            None => claim(self.pair.time, self.sides()),
        };
        format!("{}, {said}{}", capitalised(&self.contrast.setting), self.caveat())
    }

    /// Where the code lands can decide an answer, and the table must not hide that.
    fn caveat(&self) -> &'static str {
        if self.pair.names().into_iter().any(|name| self.findings.run.has_one_layout(name)) {
            ", in the one code layout that was timed"
        } else if by_layout(&self.pair).is_some() {
            ", on average over code layouts"
        } else {
            ""
        }
    }
}

pub fn table(answers: &[Answer<'_>]) -> Block {
    let mut table =
        Table { is_fixed: true, ..Table::new() }.texts(["Answer"]).figures(["Time", "Instructions"]);
    for answer in answers {
        table.push([
            Entry::from(answer.in_short()),
            answer.pair.time.into(),
            ratio(&answer.pair, Measure::Instructions),
        ]);
    }
    table.into_block()
}

/// For the answers to one question.
pub fn reasons(answers: &[Answer<'_>]) -> Vec<String> {
    let reason = |answer: &Answer<'_>| {
        let verdict = verdict(answer.findings, &answer.pair, answer.sides());
        format!("{}, {verdict}", capitalised(&answer.contrast.setting))
    };
    let mut sentences = answers.iter().map(reason).collect_vec();
    if let [one, other] = answers {
        sentences.extend(interaction(&one.pair, &other.pair).map(str::to_owned));
    }
    sentences
}

/// For a terminal, where the table comes last so that it stays on the screen.
pub(super) fn brief(all: &[Findings<'_>]) -> Vec<Block> {
    let answers = self::all(all);
    let mut blocks = Vec::new();
    for question in answers.chunk_by(|one, next| one.question == next.question) {
        blocks.push(Block::heading(3, &question[0].question.title));
        blocks.extend(Block::list(reasons(question)));
    }
    if !answers.is_empty() {
        blocks.extend([Block::heading(2, "The answers"), table(&answers)]);
    }
    blocks
}

/// Nothing if the two settings give alike answers, or if the luck of a layout may be what parts them.
fn interaction(one: &HeadToHead<'_>, other: &HeadToHead<'_>) -> Option<&'static str> {
    if by_layout(one).or(by_layout(other)).is_some() {
        return None;
    }
    let ((low, high), (other_low, other_high)) = one.time.interval.zip(other.time.interval)?;
    let differ = high < other_low || other_high < low;
    differ.then_some(if one.winner() == other.winner() {
        "The setting changes the size of the gap, but not the answer."
    } else {
        "So the setting changes the answer."
    })
}
