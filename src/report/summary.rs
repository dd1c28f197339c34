//! The verdict that opens a report.

use super::document::{Block, Table, listed, shown};
use crate::analysis::{Standing, standings, worst_case_ratio};
use crate::record::{ProblemRun, Record};
use crate::units::{grouped, percent, times};

/// Identical code whose interval reaches this far from 1 hides gaps that users care about.
const HIGH_NOISE: f64 = 0.05;

pub fn verdict(record: &Record) -> Vec<Block> {
    let mut blocks = Vec::from_iter(Block::list(
        record.problems.iter().map(|run| format!("{}: {}", run.name, winner(run))),
    ));
    blocks.extend(headline(record));
    for run in &record.problems {
        blocks.extend(run.failed().map(|(name, failure)| {
            Block::warning(format!("{name} failed on {} and is not ranked. {failure}", run.name))
        }));
        blocks.extend(noise_floor(run));
    }
    blocks.extend(record.notes.iter().map(Block::warning));
    blocks
}

fn winners<'a>(standings: &[Standing<'a>]) -> Vec<&'a str> {
    standings.iter().filter(|standing| standing.rank == 1).map(|standing| standing.name).collect()
}

pub fn winner(run: &ProblemRun) -> String {
    let Some((board, standings)) =
        run.boards.first().map(|board| (board, standings(run, board))).filter(|(_, all)| !all.is_empty())
    else {
        return "Nothing could be ranked.".to_owned();
    };
    let (winners, best) = (winners(&standings), &standings[0]);
    let claim = match winners.len() {
        _ if standings.len() == 1 => "is the only one ranked",
        1 => "is the fastest",
        _ => "tie for first",
    };
    let mut text = format!(
        "{} {claim} {}, with a worst case of {} on {}.",
        listed(&winners),
        board.place(),
        best.worst.time(),
        best.worst.input
    );
    if let Some(next) = standings.get(winners.len()) {
        text += &format!(" Next is {}, at {} the time.", next.name, times(next.ratio));
    }
    text
}

fn headline(record: &Record) -> Option<Block> {
    let mut table = Table::new()
        .texts(["Problem"])
        .figures(["n"])
        .texts(["Fastest"])
        .figures(["Its worst case"])
        .texts(["Slowest ranked"])
        .figures(["Its worst case", "Ratio"]);
    for (run, board) in record.problems.iter().filter_map(|run| Some((run, run.boards.first()?))) {
        let standings = standings(run, board);
        if let [best, .., last] = &standings[..] {
            let (fast, slow) = (best.worst.time(), last.worst.time());
            let n = shown(board.n.map(|n| grouped(n as u64)));
            table.push([
                run.name.clone(),
                n,
                winners(&standings).join(", "),
                fast.to_string(),
                last.name.to_owned(),
                slow.to_string(),
                times(last.ratio),
            ]);
        }
    }
    (!table.rows.is_empty()).then(|| table.into_block())
}

pub fn noise_floor(run: &ProblemRun) -> Option<Block> {
    let duel = run.noise_floor.as_ref()?;
    let start = format!("Noise floor of {}: {} against itself", run.name, duel.first);
    Some(match worst_case_ratio(duel) {
        None => Block::warning(format!("{start} was too slow to time often enough for an interval.")),
        Some(ratio) if ratio.reach() > HIGH_NOISE || !ratio.is_tie() => Block::warning(format!(
            "{start} gave {ratio}. That is high: gaps under {} may show as ties. Run again on an idle machine.",
            percent(ratio.reach())
        )),
        Some(ratio) => Block::text(format!("{start} gave {ratio}.")),
    })
}
