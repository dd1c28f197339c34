//! Counts instructions and simulated misses. They do not depend on load, so all cores are used.

use super::{Contender, Engine, Experiment};
use crate::os::callgrind::Events;
use crate::os::console::Progress;
use crate::os::machine::on_all_cores;
use crate::os::process::interrupt;
use crate::record::{CollectVec, Counts, sort_by};
use anyhow::Result;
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
}

/// The results are in the order of the countings.
pub fn count_all(countings: &[Counting<'_>], bar: &Progress) -> Result<Vec<Result<Vec<Counts>>>> {
    // The longest go first, so that the cores finish together.
    let mut order = countings.iter().enumerate().collect_vec();
    sort_by(&mut order, |(_, one)| -one.cost().as_secs_f64());
    let mut results = on_all_cores(&order, |&(place, counting)| {
        let tests = counting.tests.iter().map(|(test, time)| (test, *time)).collect_vec();
        let counts = counting.contender.count(&tests, counting.events);
        bar.step();
        (place, counts)
    });
    interrupt::check()?;
    sort_by(&mut results, |&(place, _)| place as f64);
    Ok(results.into_iter().map(|result| result.1).collect_vec())
}

impl<'a> Engine<'a> {
    pub fn count(&mut self, experiments: &mut [Experiment], tallies: &[Tally], bar: &Progress) -> Result<()> {
        let countings = tallies.iter().map(|tally| self.counting(experiments, tally)).collect_vec();
        for (tally, counts) in tallies.iter().zip(count_all(&countings, bar)?) {
            self.keep_counts(experiments, tally, counts);
        }
        Ok(())
    }

    pub fn counting(&self, experiments: &[Experiment], tally: &Tally) -> Counting<'a> {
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
