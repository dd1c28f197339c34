//! The first screen: what was measured, the answers, and who won by how much and why.

use super::{charts, lines};
use constlab_measure::record::text::{capitalised, counted, listed_briefly};
use constlab_measure::record::{ContenderInfo, Kind};
use constlab_measure::stats::{Findings, HeadToHead};
use constlab_report::verdict::why;
use constlab_report::{Block, Report, answers, ranking};

pub fn introduction(report: &Report<'_>) -> Block {
    let runs = &report.record.problems[..report.ranked().len()];
    let contenders = runs.iter().map(|run| run.contenders.len()).sum();
    let names = listed_briefly(&Vec::from_iter(runs.iter().map(|run| &run.name)));
    let what = match (report.record.kind, runs.len()) {
        (Kind::Programs, _) => format!("{} on {names}", counted(contenders, "program")),
        (Kind::Variants, 1) => format!("{} to do one job, {names}", counted(contenders, "way")),
        (Kind::Variants, jobs) => format!("{} to do {jobs} jobs ({names})", counted(contenders, "way")),
    };
    Block::text(format!(
        "This report times {what}, each on the input that is worst for it. \
         A ratio is one time over another, and its brackets hold a 99% interval."
    ))
}

/// Nothing if no question has both its sides measured.
pub fn answers(all: &[Findings<'_>]) -> Vec<Block> {
    let found = answers::all(all);
    if found.is_empty() {
        return Vec::new();
    }
    let rows = Vec::from_iter(found.iter().map(|answer| {
        let subject = answer.sides()[1].trim_start_matches("the ");
        (format!("{}, {}", capitalised(subject), answer.contrast.setting), answer.pair.time)
    }));
    let chart = charts::ratios("answers", "answers", "Time over that of the other choice", &rows);
    let mut blocks = vec![Block::heading(2, "The answers"), answers::table(&found), chart];
    let mut reasons = Vec::new();
    for question in found.chunk_by(|one, next| one.question == next.question) {
        reasons.push(Block::heading(3, &question[0].question.title));
        reasons.extend(Block::list(answers::reasons(question)));
        for answer in question {
            let mut differences = answer.findings.run.differences.iter();
            let difference = differences.find(|difference| difference.names == answer.pair.names());
            reasons.extend(difference.into_iter().flat_map(lines::of_contrast));
        }
    }
    blocks.extend(Block::folded("Why, on which inputs, and where in the code", reasons));
    blocks
}

pub fn winners(all: &[Findings<'_>]) -> Vec<Block> {
    let paragraph = |findings: &Findings<'_>| {
        let mut sentences = Vec::new();
        if all.len() > 1 {
            sentences.push(format!("{}: {}.", findings.run.name, findings.run.title));
        }
        sentences.push(ranking::winner(findings));
        sentences.extend(lead_over_the_published(findings).or_else(|| reason(findings)));
        Block::text(sentences.join(" "))
    };
    [Block::heading(2, "Who wins")].into_iter().chain(all.iter().map(paragraph)).collect()
}

/// Why the first beats the best crate, or else the first row that it is shown to beat.
fn reason(findings: &Findings<'_>) -> Option<String> {
    let ranking = findings.fits.first()?.ranking();
    let beaten = || ranking.iter().filter(|row| row.rank > 1);
    let is_a_crate = |name| findings.run.contender(name).is_some_and(|info| info.from_crate.is_some());
    let rival = beaten().find(|row| is_a_crate(row.name)).or(beaten().next())?;
    let reason = why(findings, &findings.head_to_head(ranking[0].name, rival.name)?)?;
    Some(format!("Why {} beats {}: {}", ranking[0].name, rival.name, lower_first(&reason)))
}

fn lead_over_the_published(findings: &Findings<'_>) -> Option<String> {
    let best = findings.fits.first()?.ranking().first()?.name;
    let published = findings.run.published.as_deref()?;
    let lead = findings.head_to_head(best, published).filter(|pair| pair.winner() == Some(0))?;
    let mut text = format!(
        "{best} is {} as fast as the published design, written here in Rust as “{published}”.",
        lead.time
    );
    if let Some((step, pair)) = largest_step(findings, best, published) {
        let change = step.parent.as_ref().map_or("", |parent| &parent.change);
        text += &format!(" The step that bought most, {}, is {}: {change}.", pair.time, step.name);
    }
    Some(text)
}

/// Of the changes that lead from `origin` to `best`. The ratio is the parent's time over the child's.
fn largest_step<'f>(
    findings: &'f Findings<'_>,
    best: &str,
    origin: &str,
) -> Option<(&'f ContenderInfo, HeadToHead<'f>)> {
    let run = findings.run;
    let line = std::iter::successors(run.contender(best), |one| run.contender(&one.parent.as_ref()?.name));
    // A stored record's parents may go in a circle.
    let line = line.take(run.contenders.len()).take_while(|one| one.name != origin);
    let steps =
        line.filter_map(|one| Some((one, findings.head_to_head(&one.name, &one.parent.as_ref()?.name)?)));
    let gains =
        steps.filter(|(_, pair)| pair.winner() == Some(0) && pair.fit.board.n == findings.fits[0].board.n);
    gains.max_by(|one, other| one.1.time.estimate.total_cmp(&other.1.time.estimate))
}

/// For a sentence that starts with a plain word.
fn lower_first(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
