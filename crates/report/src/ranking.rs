//! Who wins a board, and who is not on it.

use super::document::{Block, Entry, Table};
use super::head_to_head::{OTHER_PATH, OTHER_PATH_NOTE, title};
use super::{charts, inputs, memory_title, noun};
use constlab_measure::record::Kind;
use constlab_measure::record::text::{listed, listed_briefly};
use constlab_measure::record::units::Nanos;
use constlab_measure::stats::{Findings, Fit, Measure, Standing};

/// A narrower spread over layouts is not worth a reader's attention.
const NOTABLE_SPREAD: f64 = 1.03;
const MISSES: [Measure; 2] = [Measure::FirstLevelMisses, Measure::BranchMisses];

pub fn section(kind: Kind, findings: &Findings<'_>) -> Vec<Block> {
    let Some(fit) = findings.fits.first() else { return Vec::new() };
    let standings = fit.ranking();
    let mut blocks = vec![Block::text(winner(fit, &standings))];
    blocks.extend(
        findings
            .run
            .failed()
            .map(|(name, failure)| Block::warning(format!("{name} is not ranked. {failure}"))),
    );
    blocks.push(table(kind, findings, fit, &MISSES));
    let calling = findings.run.calling.map(|calling| super::method::calling(calling).to_owned());
    blocks.extend(Block::list(
        notes(findings, fit).into_iter().chain(layout_notes(findings, &standings)).chain(calling),
    ));
    if standings.len() > 1 {
        blocks.extend(Block::folded(
            "The ranking as a chart",
            vec![charts::ranking(&findings.run.name, &fit.board.place(), &standings)],
        ));
    }
    blocks
}

pub fn brief(kind: Kind, findings: &Findings<'_>) -> Vec<Block> {
    let Some(fit) = findings.fits.first() else { return Vec::new() };
    let (standings, run) = (fit.ranking(), findings.run);
    let mut blocks = vec![Block::heading(2, format!("{}: worst case {}", run.name, fit.board.place()))];
    blocks.push(table(kind, findings, fit, if kind == Kind::Programs { &MISSES } else { &[] }));
    let failures = run.failed().map(|(name, failure)| format!("{name} failed: {failure}"));
    blocks
        .extend(Block::list(failures.chain(notes(findings, fit)).chain(layout_notes(findings, &standings))));
    blocks.push(Block::text(winner(fit, &standings)));
    blocks
}

pub fn smaller_sizes(kind: Kind, findings: &Findings<'_>) -> Vec<Block> {
    let folded = |fit: &Fit<'_>| {
        let blocks =
            [table(kind, findings, fit, &MISSES)].into_iter().chain(Block::list(notes(findings, fit)));
        Block::folded(
            format!("Ranking {}", fit.board.place()),
            blocks.chain(inputs::heat_map(kind, fit)).collect(),
        )
    };
    findings.fits.iter().skip(1).filter_map(folded).collect()
}

fn winner(fit: &Fit<'_>, standings: &[Standing<'_>]) -> String {
    let Some(best) = standings.first() else { return "Nothing could be ranked.".to_owned() };
    let winners: Vec<_> =
        standings.iter().filter(|standing| standing.rank == 1).map(|standing| standing.name).collect();
    let (claim, whose) = match winners.len() {
        _ if standings.len() == 1 => ("is the only one ranked", "Its".to_owned()),
        1 => ("is the fastest", "Its".to_owned()),
        _ => ("tie for first", format!("For {}, the", best.name)),
    };
    let (names, place, worst) = (listed_briefly(&winners), fit.board.place(), best.worst);
    let mut text =
        format!("{names} {claim} {place}. {whose} worst case is {}, on {}.", worst.time, worst.cell.input);
    text.extend(
        standings
            .get(winners.len())
            .map(|next| format!(" Next is {}, at {} that time.", next.name, next.ratio)),
    );
    text
}

fn layout_range(standing: &Standing<'_>) -> Option<(Nanos, Nanos)> {
    standing.worst.layout_range.filter(|(least, most)| most.0 > NOTABLE_SPREAD * least.0)
}

fn table(kind: Kind, findings: &Findings<'_>, fit: &Fit<'_>, misses: &[Measure]) -> Block {
    let mut table = Table::new()
        .figures(["Rank"])
        .names(noun(kind))
        .figures(["Worst case", &format!("Per {}", findings.run.item.as_deref().unwrap_or("item"))])
        .figures(["Over the best", "By layout", "CPU time", "Set-up"])
        .texts(["Worst input"])
        .figures(["Geo. mean", memory_title(kind), "Allocations", "Instructions"])
        .figures(misses.iter().map(|&measure| title(measure)));
    let named =
        |name: &str| Entry::from(name).meaning(findings.run.contender(name).map_or("", |info| &info.idea));
    for standing in fit.ranking() {
        let worst = standing.worst;
        let count = |measure: Measure| Entry::from(measure.of(worst).map(|count| Entry::count(count as u64)));
        let mut instructions = count(Measure::Instructions);
        instructions.text.extend(worst.cell.is_counted_on_another_path().then_some(OTHER_PATH));
        let row = [
            Entry::figure(standing.rank.to_string(), standing.rank as f64),
            named(standing.name),
            worst.time.into(),
            fit.board.per_item(&worst.cell.input, worst.time).into(),
            standing.ratio.into(),
            layout_range(&standing)
                .map(|(least, most)| Entry::figure(format!("{least} to {most}"), most.0 / least.0))
                .into(),
            worst.part(&worst.cell.cpu_times).into(),
            Nanos::median(&worst.cell.set_up_times).into(),
            (*worst.cell.input).into(),
            (fit.board.inputs.len() > 1).then_some(standing.mean).into(),
            standing.peak.into(),
            count(Measure::Allocations),
            instructions,
        ];
        table.push(row.into_iter().chain(misses.iter().map(|&measure| count(measure))));
    }
    for skip in &fit.board.skips {
        table.push(["–".into(), named(&skip.contender), Entry::from("skipped")]);
    }
    for (name, failure) in findings.run.failed() {
        table.push(["–".into(), named(name), Entry::from(format!("failed: {}", failure.verdict))]);
    }
    table.into_block()
}

fn notes(findings: &Findings<'_>, fit: &Fit<'_>) -> Vec<String> {
    let unchecked = "These variants have no answers to compare, so nothing shows that they do the same job.";
    let mut notes = Vec::from_iter(findings.run.is_unchecked.then(|| unchecked.to_owned()));
    for skip in &fit.board.skips {
        let measured = findings.run.boards.iter().find(|other| other.has(&skip.contender));
        let measured = measured.map_or(String::new(), |other| format!(" It is measured {}.", other.place()));
        notes.push(format!("{} is skipped here: {}.{measured}", skip.contender, skip.reason));
    }
    let standings = fit.ranking();
    if standings.iter().any(|standing| standing.worst.cell.is_counted_on_another_path()) {
        notes.push(OTHER_PATH_NOTE.to_owned());
    }
    if standings.iter().any(|standing| standing.ratio.interval.is_none()) {
        notes.push("With no interval, there were too few runs, and only a wide gap is believed. Give more --seconds.".to_owned());
    }
    notes
}

fn layout_notes(findings: &Findings<'_>, standings: &[Standing<'_>]) -> Vec<String> {
    let names = |holds: &dyn Fn(&Standing<'_>) -> bool| -> Vec<_> {
        standings.iter().filter(|standing| holds(standing)).map(|standing| standing.name).collect()
    };
    let depending = names(&|standing| layout_range(standing).is_some());
    let fixed =
        names(&|standing| findings.run.contender(standing.name).is_some_and(|info| info.layouts <= 1));
    let mut notes = Vec::new();
    if !depending.is_empty() {
        notes.push(format!(
            "The time of {} depends on where the code lands in memory. The time shown is the mean over layouts; one \
             build may draw either end of the range under “By layout”.",
            listed_briefly(&depending)
        ));
    }
    if !fixed.is_empty() {
        let whom =
            if fixed.len() == standings.len() { String::new() } else { format!(" for {}", listed(&fixed)) };
        notes.push(format!(
            "Only one code layout was timed{whom}, so a gap may be luck in where the code landed."
        ));
    }
    notes
}
