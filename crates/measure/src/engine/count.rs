//! Counts instructions and simulated misses. They do not depend on load, so all cores are used.

use super::{Engine, Experiment};
use crate::os::console::stage;
use crate::os::machine::on_all_cores;
use crate::os::process::interrupt;
use crate::record::units::Nanos;
use crate::stats::Fit;
use anyhow::Result;
use std::time::Duration;

/// Simulation is about a hundred times slower than a run, so both are bounds on a run's time.
#[derive(Clone, Copy)]
pub struct CountPlan {
    /// A contender is counted on every input if they take no longer than this together.
    pub every_input: Duration,
    /// Otherwise it is counted on its worst input, if that takes no longer than this.
    pub worst_input: Duration,
}

impl Engine<'_> {
    pub fn count(&mut self, experiments: &mut [Experiment], plan: CountPlan, title: &str) -> Result<()> {
        let mut jobs = Vec::new();
        for (index, experiment) in experiments.iter().enumerate() {
            let fit = Fit::of(&experiment.board);
            for (contender, worst) in
                self.sound().into_iter().filter_map(|one| Some((one, fit.worst(one.name())?)))
            {
                let total = Nanos(fit.of_contender(contender.name()).map(|one| one.time.0).sum()).duration();
                if total <= plan.every_input {
                    jobs.push((
                        total,
                        index,
                        contender,
                        fit.of_contender(contender.name()).map(|one| one.index).collect(),
                    ));
                } else if worst.time.duration() <= plan.worst_input {
                    jobs.push((worst.time.duration(), index, contender, vec![worst.index]));
                } else {
                    self.notes.push(format!(
                        "{} is too slow to count {}.",
                        contender.name(),
                        experiment.board.place()
                    ));
                }
            }
        }
        // The longest go first, so that the cores finish together.
        jobs.sort_by_key(|job| std::cmp::Reverse(job.0));
        let bar = stage(title, jobs.len());
        let results = on_all_cores(&jobs, |(native, index, contender, cells)| {
            let experiment = &experiments[*index];
            let tests: Vec<_> =
                cells.iter().map(|&cell| experiment.test(&experiment.board.cells[cell].input)).collect();
            let counted = contender.count(&tests, *native);
            bar.step();
            counted
        });
        for ((_, index, contender, cells), result) in jobs.into_iter().zip(results) {
            let board = &mut experiments[index].board;
            match result {
                Ok(counts) => cells
                    .into_iter()
                    .zip(counts)
                    .for_each(|(cell, counts)| board.cells[cell].counts = Some(counts)),
                Err(_) if interrupt::check().is_err() => {}
                Err(error) => self.notes.push(format!(
                    "Valgrind could not count {} {}: {error:#}",
                    contender.name(),
                    board.place()
                )),
            }
        }
        Ok(interrupt::check()?)
    }
}
