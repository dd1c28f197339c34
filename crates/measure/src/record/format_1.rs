//! Converts a record of format 1, as it loads.
//!
//! That format timed each contender by itself, and then some pairs again in alternation. The first
//! kind of run becomes round 0, and each alternation a round of its own. So only what was timed in
//! pairs gets an interval.

use super::units::Nanos;
use super::{Board, ProblemRun};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

/// What format 1 has beside a `ProblemRun`.
#[derive(Deserialize)]
struct OldRun {
    boards: Vec<OldBoard>,
    /// One contender against itself, on the first board that has it.
    noise_floor: Option<Pairing>,
}

#[derive(Deserialize)]
struct OldBoard {
    #[serde(default)]
    duels: Vec<Pairing>,
}

#[derive(Deserialize)]
struct Pairing {
    first: String,
    second: String,
    bouts: Vec<PairedTimes>,
}

#[derive(Deserialize)]
struct PairedTimes {
    input: String,
    first: Vec<Nanos>,
    second: Vec<Nanos>,
}

/// `stored` is what `run` was read from.
pub fn convert(run: &mut ProblemRun, stored: &Value) -> Result<()> {
    let OldRun { boards, mut noise_floor } = OldRun::deserialize(stored)?;
    let cells = run.boards.iter_mut().chain(&mut run.sweep).flat_map(|board| &mut board.cells);
    for cell in cells.filter(|cell| cell.rounds.is_empty()) {
        ensure!(!cell.times.is_empty(), "{:?} has no times", cell.contender);
        (cell.rounds, cell.layouts) = (vec![0; cell.times.len()], vec![0; cell.times.len()]);
    }
    for (board, old) in run.boards.iter_mut().zip(boards) {
        let own = noise_floor.take_if(|pairing| board.has(&pairing.first));
        old.duels.into_iter().chain(own).try_for_each(|pairing| add_rounds(board, pairing))?;
    }
    Ok(())
}

fn add_rounds(board: &mut Board, pairing: Pairing) -> Result<()> {
    let start = 1 + board.cells.iter().flat_map(|cell| cell.rounds.last()).max().unwrap_or(&0);
    for PairedTimes { input, first, second } in pairing.bouts {
        ensure!(first.len() == second.len(), "the times on {input:?} are not in pairs");
        for (round, times) in (start..).zip(first.into_iter().zip(second)) {
            for (name, time) in [(&pairing.first, times.0), (&pairing.second, times.1)] {
                let cell = board.cells.iter_mut().find(|cell| cell.contender == *name && cell.input == input);
                let cell = cell.with_context(|| format!("the run does not list {name:?} on {input:?}"))?;
                cell.add(round, 0, super::Sample { time, ..Default::default() });
            }
        }
    }
    Ok(())
}
