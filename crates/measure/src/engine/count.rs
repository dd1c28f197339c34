//! Counts instructions and simulated misses. They do not depend on load, so all cores are used.

use super::{Contender, Engine, Experiment, TimedTest};
use crate::os::callgrind::{self, Events};
use crate::os::console::Progress;
use crate::os::machine::{jobs_at_once, on_all_cores};
use crate::os::process::interrupt;
use crate::record::{CollectVec, Counts, sort_by};
use anyhow::Result;
use std::collections::BTreeMap;
use std::time::Duration;

/// What to count of one contender, in one process.
pub struct Tally {
    pub contender: String,
    /// Each is an experiment, and a cell of its board.
    pub cells: Vec<(usize, usize)>,
    pub events: Events,
}

impl Tally {
    /// Every cell of every contender, with its misses.
    pub fn of_everything(experiment: &Experiment) -> Vec<Self> {
        let mut tallies: Vec<Self> = Vec::new();
        for (index, cell) in experiment.board.cells.iter().enumerate() {
            match tallies.iter_mut().find(|tally| tally.contender == cell.contender) {
                Some(tally) => tally.cells.push((0, index)),
                None => tallies.push(Self {
                    contender: cell.contender.clone(),
                    cells: vec![(0, index)],
                    events: Events::WithMisses,
                }),
            }
        }
        tallies
    }
}

/// A tally that is ready to run, apart from its engine, so that those of several engines can share the cores.
pub struct Counting<'a> {
    contender: &'a dyn Contender,
    tests: Vec<(super::Test, Duration)>,
    events: Events,
}

impl Counting<'_> {
    fn cost(&self) -> Duration {
        self.tests.iter().map(|test| test.1).sum::<Duration>() * self.events.slowdown()
    }

    fn timed_tests(&self) -> Vec<TimedTest<'_>> {
        self.tests.iter().map(|(test, time)| (test, *time)).collect_vec()
    }

    fn alone(&self) -> Result<Vec<Counts>> {
        self.contender.count(&self.timed_tests(), self.events)
    }
}

/// Each list is of one engine. The results are in the order of all their countings.
pub fn count_all(lists: &[Vec<Counting<'_>>], bar: &Progress) -> Result<Vec<Result<Vec<Counts>>>> {
    let countings = lists.iter().flatten().collect_vec();
    let batches = batches(lists);
    let of_batches = on_all_cores(&batches, |batch| {
        let counts = together(&batch.iter().map(|&place| countings[place]).collect_vec());
        counts.iter().flatten().for_each(|_| bar.step());
        counts
    });
    let mut results = Vec::new();
    for (batch, counts) in batches.iter().zip(of_batches) {
        results.extend(batch.iter().zip(counts).filter_map(|(&place, counts)| Some((place, Ok(counts?)))));
    }

    let is_left = |place: &usize| results.iter().all(|(done, _)| done != place);
    let mut left = (0..countings.len()).filter(is_left).collect_vec();
    // The longest go first, so that the cores finish together.
    sort_by(&mut left, |&place| -countings[place].cost().as_secs_f64());
    results.extend(on_all_cores(&left, |&place| {
        let counts = countings[place].alone();
        bar.step();
        (place, counts)
    }));
    interrupt::check()?;
    sort_by(&mut results, |&(place, _)| place as f64);
    Ok(results.into_iter().map(|result| result.1).collect_vec())
}

/// Countings that take less than Valgrind's start are to share one, as long as every core has work.
/// Each is given by its place among all.
fn batches(lists: &[Vec<Counting<'_>>]) -> Vec<Vec<usize>> {
    let mut kinds = BTreeMap::<_, Vec<usize>>::new();
    let all = lists.iter().enumerate().flat_map(|(engine, list)| list.iter().map(move |one| (engine, one)));
    for (place, (engine, one)) in all.enumerate().filter(|(_, (_, one))| one.cost() < callgrind::START) {
        kinds.entry((engine, one.events)).or_default().push(place);
    }
    let largest = kinds.values().map(Vec::len).sum::<usize>().div_ceil(jobs_at_once());
    let batches = kinds.values().flat_map(|kind| kind.chunks(largest));
    batches.filter(|batch| batch.len() > 1).map(Vec::from).collect_vec()
}

fn together(batch: &[&Counting<'_>]) -> Vec<Option<Vec<Counts>>> {
    let tests = batch.iter().map(|one| one.timed_tests()).collect_vec();
    let all = batch.iter().zip(&tests).map(|(one, tests)| (one.contender.name(), &tests[..])).collect_vec();
    batch[0].contender.count_together(&all, batch[0].events)
}

impl<'a> Engine<'a> {
    pub fn count(&mut self, experiments: &mut [Experiment], tallies: &[Tally], bar: &Progress) -> Result<()> {
        let countings = self.countings(experiments, tallies);
        for (tally, counts) in tallies.iter().zip(count_all(&[countings], bar)?) {
            self.keep_counts(experiments, tally, counts);
        }
        Ok(())
    }

    pub fn countings(&self, experiments: &[Experiment], tallies: &[Tally]) -> Vec<Counting<'a>> {
        tallies.iter().map(|tally| self.counting(experiments, tally)).collect_vec()
    }

    fn counting(&self, experiments: &[Experiment], tally: &Tally) -> Counting<'a> {
        let test = |&(experiment, cell): &(usize, usize)| {
            let cell = &experiments[experiment].board.cells[cell];
            (experiments[experiment].test(&cell.input).clone(), cell.rough_time().duration())
        };
        let contender = self.contenders[self.index(&tally.contender)];
        Counting { contender, tests: tally.cells.iter().map(test).collect_vec(), events: tally.events }
    }

    pub fn keep_counts(
        &mut self,
        experiments: &mut [Experiment],
        tally: &Tally,
        counts: Result<Vec<Counts>>,
    ) {
        match counts {
            Ok(counts) => {
                for (&(experiment, cell), counts) in tally.cells.iter().zip(counts) {
                    experiments[experiment].board.cells[cell].counts = Some(counts);
                }
            }
            Err(error) => self.notes.push(format!("Valgrind could not count {}: {error:#}", tally.contender)),
        }
    }
}
