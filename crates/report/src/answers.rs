//! The answers to the problems' design questions, with which a report opens.

use super::document::{Block, Entry, Table};
use super::head_to_head::{self, OTHER_PATH_NOTE, mixes_paths, title};
use super::verdict::verdict;
use constlab_measure::record::text::capitalised;
use constlab_measure::stats::{Findings, HeadToHead, Measure};

/// How far each problem's champion is ahead of the published solution.
pub fn leads(all: &[Findings<'_>]) -> Option<Block> {
    Block::list(all.iter().filter_map(|findings| {
        let (published, ranking) = (findings.run.published.as_ref()?, findings.fits.first()?.ranking());
        let (best, behind) = (ranking.first()?, ranking.iter().find(|row| row.name == published && row.rank > 1)?);
        Some(format!(
            "{}: {} is {} as fast as the published solution's design ({published}) {}: {} against {}, at worst.",
            findings.run.name,
            best.name,
            behind.ratio,
            findings.fits[0].board.place(),
            best.worst.time,
            behind.worst.time
        ))
    }))
}

/// Nothing if no question has both its sides measured.
pub fn section(all: &[Findings<'_>]) -> Vec<Block> {
    let mut table =
        Table::new().texts(["One over the other"]).figures(["Time"]).figures(Measure::ALL.map(title));
    let (mut blocks, mut has_mark) = (Vec::new(), false);
    for (findings, question) in
        all.iter().flat_map(|findings| findings.run.questions.iter().map(move |one| (findings, one)))
    {
        let (answers, mut sentences) = (findings.answers(question), Vec::new());
        for (contrast, pair) in &answers {
            let sides = question.sides.as_ref().map_or(pair.names(), |[first, second]| [first, second]);
            sentences.push(format!("{}, {}", capitalised(&contrast.setting), verdict(findings, pair, sides)));
            let start =
                [Entry::from(format!("{} over {}", contrast.second, contrast.first)), pair.time.into()];
            table.push(
                start.into_iter().chain(Measure::ALL.map(|measure| head_to_head::ratio(pair, measure))),
            );
            has_mark |= mixes_paths(pair);
        }
        if let [(_, one), (_, other)] = &answers[..] {
            sentences.extend(interaction(one, other).map(str::to_owned));
        }
        blocks.extend(
            Block::list(sentences).into_iter().flat_map(|list| [Block::heading(3, &question.title), list]),
        );
    }
    if !blocks.is_empty() {
        blocks.insert(0, Block::heading(2, "The answers"));
        table.is_fixed = true;
        blocks.push(table.into_block());
        blocks.push(Block::text(
            "Each side is on its worst input, and brackets hold 99% intervals. What is said of single inputs and sizes allows for their number. L1 and LL are the first and the last \
             level of a simulated cache.",
        ));
        blocks.extend(has_mark.then(|| Block::text(OTHER_PATH_NOTE)));
    }
    blocks
}

/// Nothing if the two settings give alike answers.
fn interaction(one: &HeadToHead<'_>, other: &HeadToHead<'_>) -> Option<&'static str> {
    let ((low, high), (other_low, other_high)) = one.time.interval.zip(other.time.interval)?;
    let differ = high < other_low || other_high < low;
    differ.then_some(if one.winner() == other.winner() {
        "The setting changes the size of the gap, but not the answer."
    } else {
        "So the setting changes the answer."
    })
}

/// For each question, the lines in which its two sides differ most.
pub fn lines(all: &[Findings<'_>]) -> Vec<Block> {
    let questions =
        all.iter().flat_map(|findings| findings.run.questions.iter().map(|one| (findings.run, one)));
    let folds = questions.filter_map(|(run, question)| {
        let differences = run.differences.iter().filter(|difference| {
            question
                .contrasts
                .iter()
                .any(|contrast| difference.names == [&*contrast.first, &*contrast.second])
        });
        let title = format!("{} The lines that differ most", question.title);
        Block::folded(title, differences.flat_map(super::lines::of_contrast).collect())
    });
    folds.collect()
}

/// The figures behind the ratios.
pub fn details(all: &[Findings<'_>]) -> Option<Block> {
    let mut blocks = Vec::new();
    for findings in all {
        for (contrast, pair) in findings.run.questions.iter().flat_map(|question| findings.answers(question))
        {
            blocks.push(Block::heading(4, format!("{} and {}", contrast.first, contrast.second)));
            blocks.extend(head_to_head::table(&pair));
        }
    }
    Block::folded("The figures behind the answers", blocks)
}
