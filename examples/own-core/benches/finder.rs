//! A segment finder of your own, ranked against the lab's: alone, and inside the solver of `token`.

use constlab::cores::{self, BoundaryTags, Calendar, Finder, LengthBuckets, Runs, Sweep, VectorPerCell};
use constlab::{Lab, Solver};
use std::collections::BinaryHeap;
use std::ops::Range;

/// Each end of a run holds its length, and a heap has every run that there has been, longest on top.
struct Heap {
    /// 0 for a blocked strength.
    lengths: Vec<usize>,
    runs: BinaryHeap<(usize, usize)>,
}

impl Heap {
    fn add(&mut self, run: Range<usize>) {
        if !run.is_empty() {
            (self.lengths[run.start], self.lengths[run.end - 1]) = (run.len(), run.len());
            self.runs.push((run.len(), run.start));
        }
    }
}

impl Finder for Heap {
    fn new(strongest: usize) -> Self {
        Self { lengths: vec![0; strongest + 2], runs: BinaryHeap::new() }
    }

    fn free(&mut self, strength: usize) {
        self.lengths[strength] = 1;
        self.add(strength - self.lengths[strength - 1]..strength + 1 + self.lengths[strength + 1]);
    }

    fn cut(&mut self, keep: usize, mut lose: impl FnMut(Range<usize>)) {
        while let Some(&(length, start)) = self.runs.peek().filter(|run| run.0 > keep) {
            self.runs.pop();
            // Skip a run that has since been joined or cut. Drop the first test, and see what the lab says.
            if self.lengths[start - 1] == 0 && self.lengths[start] == length {
                let kept = start + length - keep;
                self.lengths[start..kept].fill(0);
                self.add(kept..start + length);
                lose(start..kept);
            }
        }
    }
}

constlab::bench_main!(
    Lab::new()
        .with_bench(cores::finders().finder::<Heap>("heap").part_of("sweep", "heap-linked"))
        .with_bench(constlab::grid!(
            cores::token_inputs("sweep"),
            finder: type F = [Runs<BoundaryTags, LengthBuckets> as "tags", Heap as "heap"],
            queue: type Q = [Calendar as "linked", VectorPerCell as "vectors"]
            => variant(|raises| Sweep::<F, Q>::solve(raises))
        ))
);
