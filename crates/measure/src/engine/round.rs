//! One round: its contenders meet the same moments of the machine, in whichever way they can.
//!
//! Short calls alternate in one process. Longer runs take turns on one core. The rest run one after the other.

use super::judge::NOT_EVERY_TIME;
use super::timing::Run;
use super::turn_taking::{Evidence, TurnTaking, most_slowdown};
use super::{Attempt, Contender, Engine, Outcome, Placement, Test};
use crate::os::process::turns;
use crate::record::units::{Bytes, Nanos};
use crate::record::{Board, Cell, CollectVec, Occupancy, Sample, sort_by};
use anyhow::Result;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

/// Calls this short may share a process.
const SHORT_CALL: Nanos = Nanos(1e6);
/// Of cells in one process, or of processes that take turns.
const LARGEST_GROUP: usize = 24;

/// What one board's rounds share.
pub(super) struct Rounds<'e, 'a> {
    engine: &'e mut Engine<'a>,
    tests: HashMap<&'e str, &'e Test>,
    /// A board of the same size, to say where a failure was.
    place: Board,
    turns: TurnTaking,
}

/// A cell that is about to run.
#[derive(Clone, Copy)]
struct Entry<'r> {
    cell: &'r Cell,
    contender: &'r dyn Contender,
    test: &'r Test,
    placement: Placement,
}

impl<'e, 'a> Rounds<'e, 'a> {
    pub fn new(engine: &'e mut Engine<'a>, tests: &'e [Test], n: Option<usize>) -> Self {
        let tests = tests.iter().map(|test| (&*test.about.name, test)).collect();
        Self { engine, tests, place: Board { n, ..Board::default() }, turns: TurnTaking::new() }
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
        if !self.engine.is_sound(&entry.cell.contender) {
            return Ok(None);
        }
        match self.engine.judge.assess(entry.test, &entry.contender.time(entry.test, entry.placement)?)? {
            Outcome::Done(sample) => Ok(Some(sample)),
            Outcome::Skipped(reason) => unreachable!("{reason}, yet it has answered this input"),
            Outcome::Failed(failure) => {
                self.engine.fail_on(
                    &entry.cell.contender,
                    failure.and(NOT_EVERY_TIME),
                    entry.test,
                    &self.place,
                );
                Ok(None)
            }
        }
    }

    /// None for each that is yet to run alone.
    fn in_turns(&mut self, group: &[Entry<'_>]) -> Result<Vec<Option<Sample>>> {
        self.try_turns(group)?;
        let able = group.iter().filter(|entry| self.may_take_turns(entry));
        let is_suited = self.turns.suit_all(able.map(|entry| &*entry.cell.contender));
        let attempts = take_turns(group, |entry| is_suited && self.may_take_turns(entry), self.turns.turn)?;
        let mut samples = Vec::new();
        for (entry, attempt) in group.iter().zip(attempts) {
            let assessed = attempt.as_ref().map(|attempt| self.engine.judge.assess(entry.test, attempt));
            samples.push(match assessed.transpose()? {
                Some(Outcome::Done(sample)) => Some(Sample { took_turns: true, ..sample }),
                // An answer is wrong however it was timed.
                Some(Outcome::Failed(failure))
                    if attempt.is_some_and(|one| matches!(one.outcome, Outcome::Done(_))) =>
                {
                    self.engine.fail_on(
                        &entry.cell.contender,
                        failure.and(NOT_EVERY_TIME),
                        entry.test,
                        &self.place,
                    );
                    None
                }
                Some(_) => {
                    self.turns.refuse(&entry.cell.contender);
                    None
                }
                None => None,
            });
        }
        Ok(samples)
    }

    fn may_take_turns(&self, entry: &Entry<'_>) -> bool {
        entry.cell.occupancy == Occupancy::OneCore && self.engine.is_sound(&entry.cell.contender)
    }

    /// Sets the time of each newcomer in turns against its time alone, until that is settled.
    fn try_turns(&mut self, group: &[Entry<'_>]) -> Result<()> {
        let able = group.iter().copied().filter(|entry| self.may_take_turns(entry)).collect_vec();
        if able.iter().any(|entry| self.turns.is_refused(&entry.cell.contender)) {
            return Ok(());
        }
        let turn = self.turns.turn;
        let mut tried = slowest_of_each(able);
        self.clear_those_who_hardly_notice(&tried)?;
        let mut evidence: HashMap<&str, Evidence> = HashMap::new();
        // Longer turns are tried in the next round, when a noisy moment may have passed.
        while self.turns.turn == turn {
            tried = self.newcomers_and_an_evicter(&tried);
            let attempts = take_turns(&tried, |_| true, turn)?;
            let mut is_settled = true;
            for (entry, attempt) in tried.iter().zip(attempts) {
                let name = &*entry.cell.contender;
                let Some(attempt) = attempt.filter(|_| !self.turns.is_known(name)) else { continue };
                let alone = self.alone(entry)?.map(|run| run.time);
                match evidence
                    .entry(name)
                    .or_default()
                    .weigh(slowdown(attempt, alone), most_slowdown(entry.contender))
                {
                    Some(is_unchanged) => self.turns.note(name, turn, is_unchanged),
                    None => is_settled = false,
                }
            }
            if is_settled {
                break;
            }
        }
        Ok(())
    }

    /// The run that checked a contender was a run alone, which spares most of them another.
    fn clear_those_who_hardly_notice(&mut self, entries: &[Entry<'_>]) -> Result<()> {
        if !entries.iter().any(|entry| self.turns.is_new(&entry.cell.contender)) {
            return Ok(());
        }
        let tried = self.newcomers_and_an_evicter(entries);
        for (entry, attempt) in tried.iter().zip(take_turns(&tried, |_| true, self.turns.magnified_turn())?) {
            let Cell { contender, cpu_times, times, .. } = entry.cell;
            let checked = cpu_times.first().or(times.first()).copied();
            let has_passed =
                attempt.is_some_and(|attempt| slowdown(attempt, checked) < most_slowdown(entry.contender));
            if has_passed && self.turns.is_new(contender) {
                self.turns.note(contender, self.turns.turn, true);
            }
        }
        Ok(())
    }

    /// Of those who are known, only the one with the most memory stays, as the likeliest to evict.
    fn newcomers_and_an_evicter<'r>(&self, tried: &[Entry<'r>]) -> Vec<Entry<'r>> {
        let is_known = |entry: &&Entry<'_>| self.turns.is_known(&entry.cell.contender);
        let mut entries = tried.iter().filter(|entry| !is_known(entry)).copied().collect_vec();
        if !entries.is_empty() {
            entries.extend(tried.iter().filter(is_known).max_by_key(|entry| entry.cell.peak));
        }
        entries
    }
}

/// The time in turns over the time alone. Infinite if either run failed.
fn slowdown(in_turns: Attempt, alone: Option<Nanos>) -> f64 {
    match (in_turns.outcome, alone) {
        (Outcome::Done(in_turns), Some(alone)) => in_turns.time.0 / alone.0,
        _ => f64::INFINITY,
    }
}

/// Each contender on its slowest input. It takes two to take turns, so one that is alone comes twice.
fn slowest_of_each(mut entries: Vec<Entry<'_>>) -> Vec<Entry<'_>> {
    sort_by(&mut entries, |entry| -entry.cell.rough_time().0);
    let mut seen = HashSet::new();
    let mut slowest =
        entries.iter().copied().filter(|entry| seen.insert(&entry.cell.contender)).collect_vec();
    if slowest.len() == 1 {
        slowest.extend(entries.get(1));
    }
    slowest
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

/// None for each that did not take part. It takes two.
fn take_turns(
    group: &[Entry<'_>],
    is_wanted: impl Fn(&Entry<'_>) -> bool,
    turn: Duration,
) -> Result<Vec<Option<Attempt>>> {
    let mut attempts = group.iter().map(|_| None).collect_vec();
    let mut entrants = Vec::new();
    let mut readers = Vec::new();
    for (place, entry) in
        group.iter().enumerate().filter(|(_, entry)| turns::are_possible() && is_wanted(entry))
    {
        let time = entry.cell.rough_time().duration();
        if let Some(run) = entry.contender.in_turns(entry.test, entry.placement, time)? {
            entrants.push(run.entrant);
            readers.push((place, run.read));
        }
    }
    if entrants.len() > 1 {
        for ((place, read), finished) in readers.into_iter().zip(turns::run(entrants, turn)?) {
            attempts[place] = Some(read(finished)?);
        }
    }
    Ok(attempts)
}
