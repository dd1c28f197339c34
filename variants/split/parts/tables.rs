//! The two n × n tables of the dense algorithm: outcomes, in either layout, and split points.

use super::outcome::Outcome;
use super::prefix_sums::{advance_mid, prefix_sums};

/// Both tables together take about 430 MB at this size.
pub const MAX_N: usize = 6000;

/// Outcomes, at index `l * n + r`.
pub trait Layout {
    fn new(states: usize) -> Self;
    fn get(&self, state: usize) -> Outcome;
    fn set(&mut self, state: usize, outcome: Outcome);
}

/// Tuples rather than `Outcome`s: `vec!` gets zeroed tuples from the system untouched, as it does
/// the other layout's arrays, and so never pays for the unused half of the table.
pub struct ArrayOfStructs(Vec<(bool, u32)>);

impl Layout for ArrayOfStructs {
    fn new(states: usize) -> Self {
        Self(vec![(false, 0); states])
    }

    #[inline]
    fn get(&self, state: usize) -> Outcome {
        let (wins, element) = self.0[state];
        Outcome { wins, element }
    }

    #[inline]
    fn set(&mut self, state: usize, outcome: Outcome) {
        self.0[state] = (outcome.wins, outcome.element);
    }
}

pub struct StructOfArrays {
    wins: Vec<bool>,
    elements: Vec<u32>,
}

impl Layout for StructOfArrays {
    fn new(states: usize) -> Self {
        Self { wins: vec![false; states], elements: vec![0; states] }
    }

    #[inline]
    fn get(&self, state: usize) -> Outcome {
        Outcome { wins: self.wins[state], element: self.elements[state] }
    }

    #[inline]
    fn set(&mut self, state: usize, outcome: Outcome) {
        self.wins[state] = outcome.wins;
        self.elements[state] = outcome.element;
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
        let mut tables = Self { n, outcomes: L::new(n * n), mids: vec![0; n * n] };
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
        self.outcomes.get(l * self.n + r)
    }

    #[inline]
    pub fn set(&mut self, l: usize, r: usize, outcome: Outcome) {
        self.outcomes.set(l * self.n + r, outcome);
    }

    #[inline]
    pub fn mid(&self, l: usize, r: usize) -> usize {
        self.mids[l * self.n + r] as usize
    }
}
