//! The sections about one board: who wins, where, and at what cost in memory.

use super::charts;
use super::document::{Block, Entry, Table, listed, shown};
use crate::analysis::effects::is_counted_on_another_path;
use crate::analysis::{Standing, standings};
use crate::record::{Board, Kind, ProblemRun};
use crate::units::{Nanos, events, grouped, percent, times};
use anyhow::Result;

/// Marks figures that were counted on another vector path than they were timed on.
pub const OTHER_PATH: &str = " †";
/// The heat map's steps, as multiples of the best time on the same input.
const HEAT_STEPS: [f64; 5] = [1.25, 2.0, 5.0, 20.0, 100.0];

fn memory_title(kind: Kind) -> &'static str {
    if kind == Kind::Variants { "Peak heap" } else { "Peak memory" }
}

fn noun(kind: Kind) -> &'static str {
    if kind == Kind::Variants { "Variant" } else { "Program" }
}

pub fn main_section(kind: Kind, run: &ProblemRun) -> Result<Vec<Block>> {
    let Some(board) = run.boards.first() else { return Ok(Vec::new()) };
    let standings = standings(run, board);
    let mut blocks = vec![Block::heading(3, format!("Ranking {}", board.place()))];
    if standings.is_empty() {
        blocks.extend(table_with_notes(kind, run, board));
        return Ok(blocks);
    }
    blocks.push(charts::ranking(&run.name, &board.place(), &standings)?);
    blocks.extend(table_with_notes(kind, run, board));
    blocks.push(Block::text(
        "The order and the ratios come from times taken in alternating pairs, with 99% intervals; “over best” multiplies them. The times shown were \
         taken apart, so close ones may seem out of order. A shared rank means no clear difference.",
    ));
    blocks.push(Block::heading(3, "Time on each input"));
    blocks.push(Block::text(format!(
        "Each row's worst case is bold. On the HTML page, the shade darkens at {} the best time in its column.",
        listed(&HEAT_STEPS.map(|step| format!("{step}×")))
    )));
    blocks.push(heat_map(kind, board, &standings));
    Ok(blocks)
}

pub fn table_with_notes(kind: Kind, run: &ProblemRun, board: &Board) -> Vec<Block> {
    let standings = standings(run, board);
    let mut table = Table::new().figures(["Rank"]).texts([noun(kind)]).figures([
        "Worst case",
        "CPU time",
        "Over best",
        "Over row above",
    ]);
    table = table.texts(["Worst input"]).figures(["Geo. mean", memory_title(kind), "Instructions"]);
    for standing in &standings {
        let worst = standing.worst;
        let step = standing.step.map(|step| {
            step.paired.map_or(format!("{} unpaired", times(step.estimate)), |ratio| ratio.to_string())
        });
        let mark = if is_counted_on_another_path(worst) { OTHER_PATH } else { "" };
        table.push([
            standing.rank.to_string(),
            standing.name.to_owned(),
            worst.time().to_string(),
            shown(Nanos::median(&worst.cpu_times)),
            times(standing.ratio),
            shown(step),
            worst.input.clone(),
            standing.mean.to_string(),
            shown(standing.peak),
            shown(worst.counts.as_ref().map(|counts| events(counts.instructions) + mark)),
        ]);
    }
    let mut notes = Vec::new();
    for skip in &board.skips {
        table.push(["–", &skip.contender, "skipped"].map(str::to_owned));
        let measured = run.boards.iter().find(|other| other.has(&skip.contender));
        let measured = measured.map_or(String::new(), |other| format!(" It is measured {}.", other.place()));
        notes.push(format!("{} is skipped here: {}.{measured}", skip.contender, skip.reason));
    }
    for (name, failure) in run.failed() {
        table.push(["–".to_owned(), name.to_owned(), format!("failed: {}", failure.verdict)]);
        notes.push(format!("{name} failed: {failure}"));
    }
    if let Some(cell) =
        standings.iter().map(|standing| standing.worst).find(|cell| is_counted_on_another_path(cell))
    {
        let counted = cell.counts.as_ref().and_then(|counts| counts.vector_path.as_ref());
        notes.push(format!(
            "{} Timed on the {} path, but counted on {}, the widest that Valgrind runs.",
            OTHER_PATH.trim(),
            shown(cell.vector_path.as_ref()),
            shown(counted)
        ));
    }
    let uncounted = standings.iter().filter(|standing| standing.worst.counts.is_none()).count();
    if uncounted > 0
        && run.boards.iter().flat_map(|board| &board.cells).any(|cell| cell.counts.is_some())
        && kind == Kind::Variants
    {
        notes.push("Variants with no instruction count are too slow to simulate at this size.".to_owned());
    }
    std::iter::once(table.into_block()).chain(Block::list(notes)).collect()
}

fn heat_map(kind: Kind, board: &Board, standings: &[Standing<'_>]) -> Block {
    let mut table = Table::new().texts([noun(kind)]).figures(board.inputs.iter().map(|input| &*input.name));
    for standing in standings {
        let entries = board.inputs.iter().filter_map(|input| {
            let time = board.cell(standing.name, &input.name)?.time();
            let best = standings
                .iter()
                .filter_map(|other| Some(board.cell(other.name, &input.name)?.time().0))
                .fold(time.0, f64::min);
            let heat = HEAT_STEPS.iter().filter(|&&step| time.0 >= step * best).count();
            Some(Entry {
                heat: Some(heat),
                is_strong: input.name == standing.worst.input,
                ..time.to_string().into()
            })
        });
        table.push(std::iter::once(standing.name.to_owned().into()).chain(entries));
    }
    table.into_block()
}

pub fn memory_section(kind: Kind, run: &ProblemRun) -> Result<Vec<Block>> {
    let standings = run.boards.first().map(|board| standings(run, board)).unwrap_or_default();
    let point = |standing: &Standing<'_>| Some((standing.peak?.0.max(1) as f64, standing.worst.time().0));
    let points: Vec<_> =
        standings.iter().filter_map(|standing| Some((standing.name, point(standing)?))).collect();
    if points.is_empty() {
        return Ok(Vec::new());
    }
    let mut blocks = vec![
        Block::heading(3, "Time and memory"),
        charts::time_against_memory(&run.name, memory_title(kind), points)?,
    ];
    if let Some((judge, inputs)) = run.judge.zip(run.inputs_per_judge_file) {
        let scaling = if inputs == 1.0 {
            String::new()
        } else {
            format!(" The judge's largest file is taken as {} the worst case.", times(inputs))
        };
        let reading = if kind == Kind::Variants { " Reading the input is not included." } else { "" };
        blocks.push(Block::text(format!(
            "Shares of the limits, {} and {}, on this machine.{scaling}{reading}",
            judge.time,
            judge.memory.as_judge_limit()
        )));
        let mut table = Table::new().texts([noun(kind)]).figures(["Time limit", "Memory limit"]);
        for standing in &standings {
            let memory = standing.peak.map(|peak| percent(peak.0 as f64 / judge.memory.0 as f64));
            table.push([
                standing.name.to_owned(),
                percent(standing.worst.time().0 * inputs / judge.time.0),
                shown(memory),
            ]);
        }
        blocks.push(table.into_block());
    }
    Ok(blocks)
}

/// The smaller boards, and what the names stand for.
pub fn appendix(kind: Kind, run: &ProblemRun) -> Vec<Block> {
    let mut blocks = vec![Block::heading(3, "More detail")];
    for board in run.boards.iter().skip(1) {
        let mut inner = table_with_notes(kind, run, board);
        inner.push(heat_map(kind, board, &standings(run, board)));
        blocks.push(Block::Folded { title: format!("Ranking {}", board.place()), blocks: inner });
    }
    let mut contenders =
        Table::new().texts([noun(kind), if kind == Kind::Variants { "Idea" } else { "How it ran" }]);
    run.contenders
        .iter()
        .for_each(|contender| contenders.push([contender.name.clone(), contender.idea.clone()]));
    blocks.push(Block::Folded { title: format!("{}s", noun(kind)), blocks: vec![contenders.into_block()] });

    let mut inputs =
        Table::new().texts(["Input", "What it is"]).figures(["Cases", "Seed"]).texts(["Hurts most"]);
    for board in run.boards.iter().take(1) {
        let standings = standings(run, board);
        for input in &board.inputs {
            let hurt = standings.iter().filter_map(|standing| {
                Some((board.cell(standing.name, &input.name)?.time().0 / standing.mean.0, standing.name))
            });
            let hurt = hurt
                .max_by(|one, other| one.0.total_cmp(&other.0))
                .map(|(ratio, name)| format!("{name}, {} its mean", times(ratio)));
            inputs.push([
                input.name.clone(),
                input.description.clone(),
                shown(input.cases.map(|cases| grouped(cases as u64))),
                shown(input.seed),
                shown(hurt),
            ]);
        }
    }
    blocks.push(Block::Folded { title: "Inputs".to_owned(), blocks: vec![inputs.into_block()] });
    blocks
}
