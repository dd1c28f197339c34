//! One round: its contenders meet the same moments of the machine, in whichever way they can.
//!
//! Short calls alternate in one process. Longer runs take turns on one core. The rest run one after the other.

mod trials;
mod turn_lengths;

use super::judge::NOT_EVERY_TIME;
use super::timing::Run;
use super::{Attempt, Contender, Engine, Outcome, Placement, Test};
use crate::os::process::turns;
use crate::record::units::{Bytes, Nanos};
use crate::record::{Board, Cell, CollectVec, Failure, Occupancy, Sample};
use anyhow::Result;
use std::collections::HashMap;
use std::time::Duration;
use turn_lengths::TurnLengths;

/// Calls this short may share a process.
pub(super) const SHORT_CALL: Nanos = Nanos(1e6);
/// Of cells in one process, or of processes that take turns.
const LARGEST_GROUP: usize = 24;

/// What one board's rounds share.
pub(super) struct Rounds<'e, 'a> {
    engine: &'e mut Engine<'a>,
    tests: HashMap<&'e str, &'e Test>,
    /// A board of the same size, to say where a failure was.
    place: Board,
    lengths: TurnLengths,
    /// What trials of turns may still take.
    time_for_trials: Duration,
}

/// A cell that is about to run.
#[derive(Clone, Copy)]
struct Entry<'r> {
    cell: &'r Cell,
    contender: &'r dyn Contender,
    test: &'r Test,
    placement: Placement,
}

impl<'r> Entry<'r> {
    fn name(&self) -> &'r str {
        &self.cell.contender
    }
}

impl<'e, 'a> Rounds<'e, 'a> {
    pub fn new(engine: &'e mut Engine<'a>, tests: &'e [Test], n: Option<usize>, budget: Duration) -> Self {
        let tests = tests.iter().map(|test| (&*test.about.name, test)).collect();
        Self {
            engine,
            tests,
            place: Board { n, ..Board::default() },
            lengths: TurnLengths::default(),
            time_for_trials: budget / 3,
        }
    }

    pub fn run(&mut self, cells: &[&Cell], placement: Placement) -> Result<Vec<Option<Run>>> {
        let entries = cells
            .iter()
            .map(|&cell| {
                let contender = self.engine.contenders[self.engine.index(&cell.contender)];
                let placement =
                    Placement { layout: placement.layout % contender.info().layouts, ..placement };
                Entry { cell, contender, test: self.tests[&*cell.input], placement }
            })
            .collect_vec();
        let mut runs = Vec::new();
        for group in groups(&entries) {
            let together = match in_one_process(group)? {
                Some(samples) => samples.into_iter().map(Some).collect_vec(),
                None => self.in_turns(group)?,
            };
            for (entry, sample) in group.iter().zip(together) {
                let sample = if sample.is_some() { sample } else { self.alone(entry)? };
                runs.push(sample.map(|sample| Run { sample, layout: entry.placement.layout }));
            }
        }
        Ok(runs)
    }

    /// None if it fails. Only a run alone gives a verdict.
    fn alone(&mut self, entry: &Entry<'_>) -> Result<Option<Sample>> {
        if !self.engine.is_sound(entry.name()) {
            return Ok(None);
        }
        match self.engine.judge.assess(entry.test, &entry.contender.time(entry.test, entry.placement)?)? {
            Outcome::Done(sample) => Ok(Some(sample)),
            Outcome::Skipped(reason) => unreachable!("{reason}, yet it has answered this input"),
            Outcome::Failed(failure) => {
                self.fail(entry, failure);
                Ok(None)
            }
        }
    }

    fn fail(&mut self, entry: &Entry<'_>, failure: Failure) {
        self.engine.fail_on(entry.name(), failure.and(NOT_EVERY_TIME), entry.test, &self.place);
    }

    /// None for each that is yet to run alone.
    fn in_turns(&mut self, group: &[Entry<'_>]) -> Result<Vec<Option<Sample>>> {
        if !turns::are_possible() {
            return Ok(vec![None; group.len()]);
        }
        self.refuse_newcomers_if_time_is_short(group);
        // A round whose turns prove too short is run again.
        while let Some(turn) = self.turn_for(group) {
            let samples = self.take_turns(group, turn)?;
            let runs = group
                .iter()
                .zip(&samples)
                .filter_map(|(&entry, sample)| Some((entry, sample.as_ref()?.time)));
            self.try_newcomers(runs.collect_vec(), turn)?;
            if self.turn_for(group) == Some(turn) {
                return Ok(samples);
            }
        }
        Ok(vec![None; group.len()])
    }

    fn turn_for(&self, group: &[Entry<'_>]) -> Option<Duration> {
        let able = group.iter().filter(|entry| self.may_take_turns(entry));
        self.lengths.for_all(&able.map(|entry| entry.cell).collect_vec())
    }

    fn may_take_turns(&self, entry: &Entry<'_>) -> bool {
        entry.cell.occupancy == Occupancy::OneCore && self.engine.is_sound(entry.name())
    }

    /// None for each that did not take part, or did not end well. It takes two.
    fn take_turns(&mut self, group: &[Entry<'_>], turn: Duration) -> Result<Vec<Option<Sample>>> {
        let mut entrants = Vec::new();
        let mut readers = Vec::new();
        for (place, entry) in group.iter().enumerate().filter(|(_, entry)| self.may_take_turns(entry)) {
            let time = entry.cell.rough_time().duration();
            if let Some(run) = entry.contender.in_turns(entry.test, entry.placement, time)? {
                entrants.push(run.entrant);
                readers.push((place, run.read));
            }
        }
        let mut samples = vec![None; group.len()];
        if entrants.len() > 1 {
            for ((place, read), finished) in readers.into_iter().zip(turns::run(entrants, turn)?) {
                samples[place] = self.assess_turns(&group[place], &read(finished)?)?;
            }
        }
        Ok(samples)
    }

    fn assess_turns(&mut self, entry: &Entry<'_>, attempt: &Attempt) -> Result<Option<Sample>> {
        let has_ended_well = matches!(attempt.outcome, Outcome::Done(_));
        match self.engine.judge.assess(entry.test, attempt)? {
            Outcome::Done(sample) => return Ok(Some(Sample { took_turns: true, ..sample })),
            // An answer is wrong however it was timed. Any other failure may be the turns' doing.
            Outcome::Failed(failure) if has_ended_well => self.fail(entry, failure),
            _ => self.lengths.refuse(entry.name()),
        }
        Ok(None)
    }
}

/// As few as fit in half of the free memory, in their order.
fn groups<'s, 'r>(mut entries: &'s [Entry<'r>]) -> Vec<&'s [Entry<'r>]> {
    let room = crate::os::system::free_memory().map_or(u64::MAX, |free| free.0 / 2);
    let size = entries.len().div_ceil(entries.len().div_ceil(LARGEST_GROUP).max(1));
    let mut groups = Vec::new();
    while !entries.is_empty() {
        let mut bytes = 0;
        let fitting = entries.iter().take(size).take_while(|entry| {
            bytes += entry.cell.peak.unwrap_or(Bytes(0)).0;
            bytes <= room
        });
        let (group, rest) = entries.split_at(fitting.count().max(1));
        groups.push(group);
        entries = rest;
    }
    groups
}

/// None if they cannot share one, or if any failed.
fn in_one_process(group: &[Entry<'_>]) -> Result<Option<Vec<Sample>>> {
    if group.iter().any(|entry| entry.cell.rough_time() > SHORT_CALL) {
        return Ok(None);
    }
    let cells = group.iter().map(|entry| (entry.contender.name(), entry.test)).collect_vec();
    group[0].contender.time_together(&cells, group[0].placement)
}
