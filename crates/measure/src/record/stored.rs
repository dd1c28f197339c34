//! Reads a stored record of any format, refusing damaged ones.
//!
//! Format 1 is converted as it loads. Format 2 reads as it is, with no pilot runs.

use super::units::Nanos;
use super::{Board, Cell, ProblemRun, Record, format_1, parse_json};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::{HashMap, HashSet};

pub const FORMAT: u32 = 3;
const MOST_LAYOUTS: usize = 64;

impl Record {
    /// A record is written only here, so that this is compiled once.
    pub fn to_json(&self) -> Result<Vec<u8>> {
        Ok(serde_json::to_vec(self)?)
    }

    /// As it is, without the checks and conversions of `read`.
    pub fn from_value(json: &serde_json::Value) -> Result<Self> {
        Ok(Self::deserialize(json)?)
    }

    pub fn read(text: &[u8]) -> Result<Self> {
        const DAMAGED: &str = "this is no run record, or it is damaged";
        let json = parse_json(text).context(DAMAGED)?;
        let format = json["format"].as_u64().filter(|&format| format > 0);
        let format = format.context("it has no format version").context(DAMAGED)?;
        ensure!(
            format <= u64::from(FORMAT),
            "its format is {format}, which is newer than this constlab reads ({FORMAT}); update constlab"
        );
        let mut record = Self::from_value(&json).context(DAMAGED)?;
        for (index, run) in record.problems.iter_mut().enumerate().filter(|_| format == 1) {
            format_1::convert(run, &json["problems"][index]).context(DAMAGED)?;
        }
        record.problems.iter().try_for_each(check_problem).context(DAMAGED)?;
        Ok(record)
    }
}

fn check_problem(run: &ProblemRun) -> Result<()> {
    let contenders: HashSet<_> = run.contenders.iter().map(|contender| &contender.name).collect();
    ensure!(contenders.len() == run.contenders.len(), "two contenders share a name");
    ensure!(run.contenders.iter().all(|one| one.layouts <= MOST_LAYOUTS), "a contender has too many layouts");
    ensure!(
        run.sweep.iter().all(|board| board.n > Some(0) && board.inputs.len() == 1),
        "a sweep has no size or no input"
    );
    run.boards.iter().chain(&run.sweep).try_for_each(|board| check_board(run, board))
}

fn check_board(run: &ProblemRun, board: &Board) -> Result<()> {
    let inputs: HashSet<_> = board.inputs.iter().map(|input| &input.name).collect();
    ensure!(board.inputs.iter().all(|input| input.cases != Some(0)), "an input has no cases");
    let mut measured: HashMap<_, HashSet<_>> = HashMap::new();
    for cell in &board.cells {
        let place = || format!("{:?} on {:?}", cell.contender, cell.input);
        let known = run.contender(&cell.contender).filter(|_| inputs.contains(&cell.input));
        let contender = known.with_context(|| format!("the run does not list {}", place()))?;
        check_cell(cell, contender.layouts).with_context(place)?;
        ensure!(measured.entry(&cell.contender).or_default().insert(&cell.input), "{} stands twice", place());
    }
    for (name, measured) in measured {
        ensure!(measured.len() == board.inputs.len(), "{name:?} does not have times for each input");
    }
    Ok(())
}

fn check_cell(cell: &Cell, layouts: usize) -> Result<()> {
    ensure!(cell.pilot_runs < cell.times.len(), "there are no times");
    ensure!(cell.counts.as_ref().is_none_or(|counts| counts.instructions > 0), "an instruction count is 0");
    ensure!(
        [cell.rounds.len(), cell.layouts.len()] == [cell.times.len(); 2],
        "not every time has its round and layout"
    );
    ensure!(cell.layouts.iter().all(|&layout| layout < layouts), "a time is of an unknown layout");
    ensure!(
        cell.system_times.iter().all(|time| (0.0..1e18).contains(&time.0)),
        "a system time is impossible"
    );
    [&cell.times, &cell.cpu_times, &cell.yardstick].into_iter().try_for_each(|times| check_times(times))
}

fn check_times(times: &[Nanos]) -> Result<()> {
    ensure!(
        times.iter().all(|time| (1e-3..1e18).contains(&time.0)),
        "a time is not positive, or is absurdly large"
    );
    Ok(())
}
