//! The two n × n tables of the dense algorithm: outcomes, in any layout, and split points.

use super::outcome::Outcome;
use super::prefix_sums::{advance_mid, prefix_sums};

/// Both tables together take about 430 MB at this size.
pub const MAX_N: usize = 6000;

/// Where the outcomes of the states `(l, r)` lie in memory, for `l <= r < n`.
pub trait Layout {
    /// A table for `n` elements.
    fn new(n: usize) -> Self;
    /// What was set for this state.
    fn get(&self, l: usize, r: usize) -> Outcome;
    /// Each state is set once, before it is read. An element may be any `u32`.
    fn set(&mut self, l: usize, r: usize, outcome: Outcome);
}

/// Row by row, with a state's two fields side by side.
pub struct ArrayOfStructs {
    n: usize,
    /// Tuples rather than `Outcome`s: `vec!` gets zeroed tuples from the system untouched, as it does
    /// plain arrays, and so never pays for the unused half of the table.
    states: Vec<(bool, u32)>,
}

impl Layout for ArrayOfStructs {
    fn new(n: usize) -> Self {
        Self { n, states: vec![(false, 0); n * n] }
    }

    #[inline]
    fn get(&self, l: usize, r: usize) -> Outcome {
        let (wins, element) = self.states[l * self.n + r];
        Outcome { wins, element }
    }

    #[inline]
    fn set(&mut self, l: usize, r: usize, outcome: Outcome) {
        self.states[l * self.n + r] = (outcome.wins, outcome.element);
    }
}

/// Row by row, with an array for each field: five bytes a state for eight, but two cache lines for one.
pub struct StructOfArrays {
    n: usize,
    wins: Vec<bool>,
    elements: Vec<u32>,
}

impl Layout for StructOfArrays {
    fn new(n: usize) -> Self {
        Self { n, wins: vec![false; n * n], elements: vec![0; n * n] }
    }

    #[inline]
    fn get(&self, l: usize, r: usize) -> Outcome {
        Outcome { wins: self.wins[l * self.n + r], element: self.elements[l * self.n + r] }
    }

    #[inline]
    fn set(&mut self, l: usize, r: usize, outcome: Outcome) {
        self.wins[l * self.n + r] = outcome.wins;
        self.elements[l * self.n + r] = outcome.element;
    }
}

/// Each length's states together, so that filling by length reads and writes in order. The triangle is
/// packed, with no unused half.
pub struct PackedDiagonals {
    n: usize,
    states: Vec<(bool, u32)>,
}

impl PackedDiagonals {
    #[inline]
    fn index(&self, l: usize, r: usize) -> usize {
        let longer_lengths = self.n - 1 - (r - l);
        longer_lengths * (longer_lengths + 1) / 2 + l
    }
}

impl Layout for PackedDiagonals {
    fn new(n: usize) -> Self {
        Self { n, states: vec![(false, 0); n * (n + 1) / 2] }
    }

    #[inline]
    fn get(&self, l: usize, r: usize) -> Outcome {
        let (wins, element) = self.states[self.index(l, r)];
        Outcome { wins, element }
    }

    #[inline]
    fn set(&mut self, l: usize, r: usize, outcome: Outcome) {
        let index = self.index(l, r);
        self.states[index] = (outcome.wins, outcome.element);
    }
}

pub struct Tables<L> {
    n: usize,
    outcomes: L,
    mids: Vec<u32>,
}

impl<L: Layout> Tables<L> {
    /// Holds every split point, and the outcomes of single elements.
    pub fn new(values: &[u32]) -> Self {
        let n = values.len();
        let sums = prefix_sums(values);
        let mut tables = Self { n, outcomes: L::new(n), mids: vec![0; n * n] };
        for l in 0..n {
            tables.set(l, l, Outcome::stuck(values[l]));
            let mut mid = l;
            for r in l + 1..n {
                mid = advance_mid(&sums, l, r, mid);
                tables.mids[l * n + r] = mid as u32;
            }
        }
        tables
    }

    #[inline]
    pub fn get(&self, l: usize, r: usize) -> Outcome {
        self.outcomes.get(l, r)
    }

    #[inline]
    pub fn set(&mut self, l: usize, r: usize, outcome: Outcome) {
        self.outcomes.set(l, r, outcome);
    }

    #[inline]
    pub fn mid(&self, l: usize, r: usize) -> usize {
        self.mids[l * self.n + r] as usize
    }
}
