//! Two indexes of the runs by length.

use std::collections::BTreeSet;
use std::ops::Range;

/// Holds runs that are disjoint and not empty.
pub trait Lengths {
    /// No runs, among strengths `1..=strongest`.
    fn new(strongest: usize) -> Self;
    /// Adds a run.
    fn insert(&mut self, run: Range<usize>);
    /// Takes out a run that it holds.
    fn remove(&mut self, run: Range<usize>);
    /// Takes out any run that is longer than `length`, if there is one.
    fn pop_longer_than(&mut self, length: usize) -> Option<Range<usize>>;
}

/// A `BTreeSet` of runs, as `(length, start)`.
pub struct LengthSet(BTreeSet<(u32, u32)>);

impl Lengths for LengthSet {
    fn new(_strongest: usize) -> Self {
        Self(BTreeSet::new())
    }

    #[inline]
    fn insert(&mut self, run: Range<usize>) {
        self.0.insert((run.len() as u32, run.start as u32));
    }

    #[inline]
    fn remove(&mut self, run: Range<usize>) {
        self.0.remove(&(run.len() as u32, run.start as u32));
    }

    #[inline]
    fn pop_longer_than(&mut self, length: usize) -> Option<Range<usize>> {
        self.0.last().filter(|longest| longest.0 as usize > length)?;
        self.0.pop_last().map(|(length, start)| start as usize..(start + length) as usize)
    }
}

/// A doubly linked list of runs for each length. A run is named by its start, and 0 by none.
pub struct LengthBuckets {
    first: Vec<u32>,
    /// `(previous, next)`.
    links: Vec<(u32, u32)>,
    /// No run is longer. Each step down is paid for by a strength that loses.
    longest: usize,
}

impl LengthBuckets {
    #[inline]
    pub(crate) fn clear(&mut self) {
        if self.longest > 0 {
            self.first[..=self.longest].fill(0);
            self.longest = 0;
        }
    }
}

impl Lengths for LengthBuckets {
    fn new(strongest: usize) -> Self {
        Self { first: vec![0; strongest + 1], links: vec![(0, 0); strongest + 1], longest: 0 }
    }

    #[inline]
    fn insert(&mut self, run: Range<usize>) {
        let next = std::mem::replace(&mut self.first[run.len()], run.start as u32);
        self.links[run.start] = (0, next);
        self.links[next as usize].0 = run.start as u32;
        self.longest = self.longest.max(run.len());
    }

    #[inline]
    fn remove(&mut self, run: Range<usize>) {
        let (previous, next) = self.links[run.start];
        self.links[next as usize].0 = previous;
        // Without a branch: entry 0 of either array takes the write that is not needed.
        self.links[previous as usize].1 = next;
        self.first[if previous == 0 { run.len() } else { 0 }] = next;
    }

    #[inline]
    fn pop_longer_than(&mut self, length: usize) -> Option<Range<usize>> {
        while self.longest > length {
            let start = self.first[self.longest] as usize;
            if start != 0 {
                let run = start..start + self.longest;
                self.remove(run.clone());
                return Some(run);
            }
            self.longest -= 1;
        }
        None
    }
}
