//! Counts the cells that are cheap enough. Counts do not depend on load, so all cores are used.

use super::callgrind::Counter;
use super::machine::cores;
use super::{Bench, Session};
use crate::console::tell;
use crate::process::interrupt;
use crate::variants::common::cpu::VectorPath;
use crate::worker::CountedCalls;
use anyhow::Result;
use std::sync::Mutex;

impl Session<'_> {
    pub(super) fn count(&mut self, benches: &mut [Bench], counter: Counter) -> Result<()> {
        let mut jobs = Vec::new();
        for (index, bench) in benches.iter().enumerate() {
            for name in self.names_on(&bench.board) {
                let cost = bench.board.total_time(name).duration();
                if cost <= self.effort.counted_calls {
                    jobs.push((
                        cost,
                        index,
                        CountedCalls { variant: name.to_owned(), sources: bench.sources.clone() },
                    ));
                }
            }
        }
        // The longest go first, so that the cores finish together.
        jobs.sort_by_key(|(cost, ..)| std::cmp::Reverse(*cost));
        let bar = self.stage("counting instructions and simulated misses", jobs.len());
        let (problem, widest) = (self.problem().spec.name, VectorPath::current());
        let queue = Mutex::new(jobs.iter());
        let count_queued = || {
            let jobs = std::iter::from_fn(|| queue.lock().ok()?.next());
            let counted =
                jobs.map(|(_, index, job)| (*index, job, counter.count_calls(problem, job, widest)));
            counted.inspect(|_| bar.inc(1)).collect::<Vec<_>>()
        };
        let results: Vec<_> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..cores().min(8)).map(|_| scope.spawn(count_queued)).collect();
            threads.into_iter().flat_map(|thread| thread.join().expect("counting does not panic")).collect()
        });
        interrupt::check()?;

        for (index, job, result) in results {
            let board = &mut benches[index].board;
            match result {
                // A contender's cells are in the order of the inputs.
                Ok(counts) => {
                    let cells = board.cells.iter_mut().filter(|cell| cell.contender == job.variant);
                    cells.zip(counts).for_each(|(cell, counts)| cell.counts = Some(counts));
                }
                Err(error) => {
                    let note = format!(
                        "Valgrind could not count {} of {problem} {}: {error:#}",
                        job.variant,
                        board.place()
                    );
                    tell(&note);
                    self.notes.push(note);
                }
            }
        }
        Ok(())
    }
}
