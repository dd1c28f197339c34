//! Loads records, refusing damaged ones.

use super::{Board, Duel, ProblemRun, Record};
use crate::input::decoded;
use crate::units::Nanos;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::HashSet;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

pub const FORMAT: u32 = 1;

impl Record {
    /// `path` is a `run.json`, or the folder that holds one.
    pub fn load(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { path.join("run.json") } else { path.to_owned() };
        let load = || {
            const DAMAGED: &str = "this is no run record, or it is damaged";
            let json: serde_json::Value =
                serde_json::from_reader(BufReader::new(decoded(File::open(&path)?))).context(DAMAGED)?;
            let format = json["format"]
                .as_u64()
                .filter(|&format| format > 0)
                .context("it has no format version")
                .context(DAMAGED)?;
            ensure!(
                format <= u64::from(FORMAT),
                "its format is {format}, which is newer than this constlab reads ({FORMAT}); update constlab"
            );
            let record = Self::deserialize(json).context(DAMAGED)?;
            record.problems.iter().try_for_each(check_problem).context(DAMAGED)?;
            Ok(record)
        };
        load().with_context(|| path.display().to_string())
    }
}

fn check_problem(run: &ProblemRun) -> Result<()> {
    let contenders: HashSet<_> = run.contenders.iter().map(|contender| &contender.name).collect();
    ensure!(contenders.len() == run.contenders.len(), "two contenders share a name");
    ensure!(
        run.sweep.iter().all(|board| board.n > Some(0) && board.inputs.len() == 1),
        "a sweep has no size or no input"
    );
    run.noise_floor.iter().try_for_each(check_duel)?;
    run.boards.iter().chain(&run.sweep).try_for_each(|board| check_board(run, board))
}

fn check_board(run: &ProblemRun, board: &Board) -> Result<()> {
    let inputs: HashSet<_> = board.inputs.iter().map(|input| &input.name).collect();
    ensure!(board.inputs.iter().all(|input| input.cases != Some(0)), "an input has no cases");
    for cell in &board.cells {
        let known = run.contender(&cell.contender).is_some() && inputs.contains(&cell.input);
        ensure!(known, "a cell names {:?} on {:?}, which the run does not list", cell.contender, cell.input);
        ensure!(!cell.times.is_empty(), "{:?} has no times on {:?}", cell.contender, cell.input);
        ensure!(
            cell.counts.as_ref().is_none_or(|counts| counts.instructions > 0),
            "an instruction count is 0"
        );
        [&cell.times, &cell.cpu_times, &cell.yardstick]
            .into_iter()
            .try_for_each(|times| check_times(times))?;
    }
    for contender in run.contenders.iter().filter(|contender| board.has(&contender.name)) {
        let measured: Vec<_> = board.cells_of(&contender.name).map(|cell| &cell.input).collect();
        let whole = measured.len() == board.inputs.len() && HashSet::from_iter(measured) == inputs;
        ensure!(whole, "{:?} does not have one cell for each input", contender.name);
    }
    board.duels.iter().try_for_each(check_duel)
}

fn check_duel(duel: &Duel) -> Result<()> {
    let rounds = duel.bouts.first().map_or(0, |bout| bout.first.len());
    let even = duel.bouts.iter().all(|bout| bout.first.len() == rounds && bout.second.len() == rounds);
    ensure!(even && rounds > 0, "the times of {:?} and {:?} are not in pairs", duel.first, duel.second);
    duel.bouts.iter().try_for_each(|bout| check_times(&bout.first).and(check_times(&bout.second)))
}

fn check_times(times: &[Nanos]) -> Result<()> {
    ensure!(
        times.iter().all(|time| (1e-3..1e18).contains(&time.0)),
        "a time is not positive, or is absurdly large"
    );
    Ok(())
}
