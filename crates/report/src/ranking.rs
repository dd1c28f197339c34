//! Who wins a board, and who is not on it.

use super::document::{Block, Entry, Table};
use super::head_to_head::{OTHER_PATH, title};
use super::notes::{self, bench_notes, layout_notes, notes};
use super::{memory_title, noun};
use constlab_measure::record::text::listed_briefly;
use constlab_measure::record::units::{Bytes, Nanos, grouped};
use constlab_measure::record::{Calling, CollectVec, Kind, ProblemRun};
use constlab_measure::stats::{Doubt, Estimate, Findings, Fit, Measure, Reading, Standing};

/// A narrower spread over layouts is not worth a reader's attention.
const NOTABLE_SPREAD: f64 = 1.03;

/// For the page, whose opening has said who wins.
pub fn section(kind: Kind, findings: &Findings<'_>) -> Vec<Block> {
    let Some(fit) = findings.fits.first() else { return Vec::new() };
    let failures = findings.run.failed().map(|(name, failure)| format!("{name} is not ranked. {failure}"));
    let mut blocks = failures.map(Block::warning).collect_vec();
    blocks.push(table(kind, findings, fit, &[]));
    let calling = findings.run.calling.map(|calling| notes::calling(calling).to_owned());
    blocks.extend(Block::list(all_notes(findings, fit).chain(calling)));
    blocks
}

pub fn brief(kind: Kind, findings: &Findings<'_>) -> Vec<Block> {
    let Some(fit) = findings.fits.first() else { return Vec::new() };
    let run = findings.run;
    let misses: &[_] =
        if kind == Kind::Programs { &[Measure::FirstLevelMisses, Measure::BranchMisses] } else { &[] };
    let mut blocks = vec![
        Block::heading(2, format!("{}: worst case {}", run.name, fit.board.place())),
        table(kind, findings, fit, misses),
    ];
    let failures = run.failed().map(|(name, failure)| format!("{name} failed: {failure}"));
    let calling = run.calling.filter(|&calling| calling == Calling::OwningTheInput).map(notes::calling);
    blocks.extend(Block::list(failures.chain(all_notes(findings, fit)).chain(calling.map(str::to_owned))));
    blocks.push(Block::text(winner(findings)));
    blocks
}

fn all_notes(findings: &Findings<'_>, fit: &Fit<'_>) -> impl Iterator<Item = String> {
    let standings = fit.ranking();
    [bench_notes(findings, &standings), notes(findings, fit), layout_notes(findings, &standings)]
        .into_iter()
        .flatten()
}

/// The ranking at a smaller size, if it has a variant that the main one lacks, and the runs to say something.
pub fn of_the_skipped(kind: Kind, findings: &Findings<'_>) -> Option<Block> {
    let (main, others) = findings.fits.split_first()?;
    let fit = others.iter().find(|fit| main.board.skips.iter().any(|skip| fit.board.has(&skip.contender)))?;
    let says_something = fit.ranking().iter().all(|row| row.ratio.interval.is_some());
    Block::folded(format!("The ranking {}", fit.board.place()), vec![table(kind, findings, fit, &[])])
        .filter(|_| says_something)
}

/// Who wins, by how much and how surely.
pub fn winner(findings: &Findings<'_>) -> String {
    let Some(fit) = findings.fits.first().filter(|fit| !fit.all().is_empty()) else {
        return "Nothing could be ranked.".to_owned();
    };
    let standings = fit.ranking();
    let best = &standings[0];
    let place = fit.board.place();
    let first = standings.iter().filter(|standing| standing.rank == 1).collect_vec();
    let names = listed_briefly(&first.iter().map(|standing| standing.name).collect_vec());
    let all_are = |reading| first[1..].iter().all(|standing| standing.ratio.reading() == reading);
    let claim = match findings.doubt(best.name).filter(|_| standings.len() > 1) {
        Some(Doubt::KeepsState(_)) => {
            format!("{} has the lowest time {place}, but only by keeping state between calls", best.name)
        }
        Some(Doubt::MayBeOptimisedAway) => {
            format!("{} has the lowest time {place}, but its work may have been optimised away", best.name)
        }
        None if standings.len() == 1 => format!("{names} is the only one ranked {place}"),
        None if first.len() == 1 => format!("{names} is the fastest {place}"),
        None if all_are(Reading::Tie) => format!("{names} tie for first {place}"),
        None if all_are(Reading::TooFewRuns) => {
            format!("{names} have too few runs to tell which is the fastest {place}")
        }
        None => format!("{names} are the fastest {place}, and too close to call"),
    };
    let whose = if first.len() == 1 { "Its".to_owned() } else { format!("For {}, the", best.name) };
    let mut text =
        format!("{claim}. {whose} worst case is {}, on {}.", best.worst.time, best.worst.cell.input);
    let of_crate = |standing: &Standing<'_>| findings.run.contender(standing.name)?.from_crate.clone();
    let best_crate = standings.iter().find_map(|standing| Some((standing, of_crate(standing)?)));
    let best_crate = best_crate.filter(|(standing, _)| standing.name != best.name);
    let next = standings
        .get(first.len())
        .filter(|next| best_crate.as_ref().is_none_or(|one| one.0.name != next.name));
    if let Some(next) = next {
        text += &format!(" Next is {}, at {} that time.", next.name, next.ratio);
    }
    if let Some((standing, name)) = best_crate {
        text +=
            &format!(" The best outside crate, {name}, takes {} as long as {}.", standing.ratio, best.name);
    }
    text
}

pub(super) fn layout_range(time: &Estimate<'_>) -> Option<(Nanos, Nanos)> {
    time.layout_range.filter(|(least, most)| most.0 > NOTABLE_SPREAD * least.0)
}

/// It says where the count was taken, unless that is the worst case.
fn instructions(findings: &Findings<'_>, standing: &Standing<'_>) -> Option<Entry> {
    let (n, counted) = findings.counted(standing.worst)?;
    let mut entry = Entry::count(counted.cell.counts.as_ref()?.instructions);
    entry.text.extend(counted.cell.is_counted_on_another_path().then_some(OTHER_PATH));
    if let Some(n) = n {
        entry = format!("{} at n = {}", entry.text, grouped(n as u64)).into();
    } else if counted.cell.input != standing.worst.cell.input {
        entry.text += &format!(" on {}", constlab_measure::record::text::printable(&counted.cell.input));
    }
    Some(entry)
}

fn table(kind: Kind, findings: &Findings<'_>, fit: &Fit<'_>, misses: &[Measure]) -> Block {
    let run = findings.run;
    let is_bytes = run.item.as_deref() == Some(ProblemRun::BYTE);
    let mut table = Table::new()
        .figures(["Rank"])
        .names(noun(kind))
        .figures([
            "Worst case",
            "First call",
            &format!("Per {}", run.item.as_deref().unwrap_or("item")),
            "Throughput",
        ])
        .figures(["Over the best", "By layout", "CPU time", "Set-up"])
        .texts(["Worst input"])
        .figures(["Geo. mean", memory_title(kind), "Allocations", "Instructions"])
        .figures(misses.iter().map(|&measure| title(measure)))
        .texts(["Outside crate"]);
    let named = |name: &str| Entry::from(name).meaning(run.contender(name).map_or("", |info| &info.idea));
    for standing in fit.ranking() {
        let worst = standing.worst;
        let count = |measure: Measure| Entry::from(measure.of(worst).map(|count| Entry::count(count as u64)));
        let per_item = fit.board.per_item(&worst.cell.input, worst.time);
        let throughput = per_item.filter(|_| is_bytes).map(|time| 1e9 / time.0);
        let first_call = match findings.doubt(standing.name) {
            Some(Doubt::KeepsState(first)) => Some(first.time),
            _ => None,
        };
        let mut row = vec![
            Entry::figure(standing.rank.to_string(), standing.rank as f64),
            named(standing.name),
            worst.time.into(),
            first_call.into(),
            per_item.into(),
            throughput.map(|rate| Entry::figure(format!("{}/s", Bytes(rate as u64)), rate)).into(),
            standing.ratio.into(),
            layout_range(standing.worst)
                .map(|(least, most)| Entry::figure(format!("{least} to {most}"), most.0 / least.0))
                .into(),
            worst.part(&worst.cell.cpu_times).into(),
            Nanos::median(&worst.cell.set_up_times).into(),
            (*worst.cell.input).into(),
            (fit.board.inputs.len() > 1).then_some(standing.mean).into(),
            standing.peak.into(),
            count(Measure::Allocations),
            instructions(findings, &standing).into(),
        ];
        row.extend(misses.iter().map(|&measure| count(measure)));
        row.push(run.contender(standing.name).and_then(|info| info.from_crate.clone()).into());
        table.push(row);
    }
    for skip in &fit.board.skips {
        table.push(["–".into(), named(&skip.contender), Entry::from("skipped")]);
    }
    for (name, failure) in run.failed() {
        table.push(["–".into(), named(name), Entry::from(format!("failed: {}", failure.verdict))]);
    }
    table.into_block()
}
