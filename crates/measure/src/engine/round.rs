//! One round: its contenders meet the same moments of the machine, in whichever way they can.
//!
//! Short calls alternate in one process. Longer runs take turns on one core. The rest run one after the other.

use super::judge::NOT_EVERY_TIME;
use super::timing::Run;
use super::turn_taking::TurnTaking;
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

/// Each turn starts with the caches that the others left. Turns this many times shorter magnify what that
/// costs, so that a single run shows it through the noise.
const MAGNIFICATION: u32 = 3;
/// A contender that is this much slower in those than alone would lose over 7% in the usual turns.
const MOST_MAGNIFIED_SLOWDOWN: f64 = 1.2;
/// Noise may slow a few trials, but not each of these.
const TRIALS: usize = 6;
/// Fewer will do once the factors by which they pass that bound multiply to this.
const BEYOND_NOISE: f64 = 2.0;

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

    /// Sets the time of each newcomer in short turns against its time alone, on its slowest input here.
    fn try_turns(&mut self, group: &[Entry<'_>]) -> Result<()> {
        let mut entries = group.iter().copied().filter(|entry| self.may_take_turns(entry)).collect_vec();
        if entries.iter().any(|entry| self.turns.is_refused(&entry.cell.contender)) {
            return Ok(());
        }
        sort_by(&mut entries, |entry| -entry.cell.rough_time().0);
        let mut seen = HashSet::new();
        let (mut tried, spare): (Vec<Entry<'_>>, Vec<Entry<'_>>) =
            entries.iter().partition(|entry| seen.insert(&entry.cell.contender));
        if tried.len() == 1 {
            tried.extend(spare.first());
        }
        let turn = self.turns.turn;
        let mut excess = HashMap::new();
        for trial in 1..=TRIALS {
            let (known, open): (Vec<_>, Vec<_>) =
                tried.iter().partition(|entry| self.turns.is_known(&entry.cell.contender));
            // Longer turns are tried in the next round, when a noisy moment may have passed.
            if open.is_empty() || self.turns.turn != turn {
                break;
            }
            // Of those who are known, only the one with the most memory stays, as the likeliest to evict.
            let evicter = known.into_iter().max_by_key(|entry: &Entry<'_>| entry.cell.peak);
            tried = open.into_iter().chain(evicter).collect_vec();
            for (entry, attempt) in tried.iter().zip(take_turns(&tried, |_| true, turn / MAGNIFICATION)?) {
                let name = &entry.cell.contender;
                let Some(attempt) = attempt.filter(|_| !self.turns.is_known(name)) else { continue };
                // The run that checked it was a run alone, which spares most of them another.
                let checked = entry.cell.cpu_times.first().unwrap_or(&entry.cell.times[0]);
                let alone = if trial == 1 { Some(*checked) } else { self.alone(entry)?.map(|run| run.time) };
                let over_the_bound = match (attempt.outcome, alone) {
                    (Outcome::Done(in_turns), Some(alone)) => {
                        in_turns.time.0 / alone.0 / MOST_MAGNIFIED_SLOWDOWN
                    }
                    _ => f64::INFINITY,
                };
                let excess = excess.entry(name).or_insert(1.0);
                *excess *= over_the_bound;
                let is_unchanged = over_the_bound < 1.0;
                if is_unchanged || *excess > BEYOND_NOISE || trial == TRIALS {
                    self.turns.note(name, turn, is_unchanged);
                }
            }
        }
        Ok(())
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
