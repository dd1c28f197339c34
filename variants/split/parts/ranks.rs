//! 16-bit ranks, which serve since players only compare elements.

use super::outcome::Outcome;

pub struct Ranks {
    /// Equal values share a rank.
    pub of_position: Vec<u16>,
    value_of_rank: Vec<u32>,
}

impl Ranks {
    /// Takes at most 65,536 values.
    pub fn new(values: &[u32]) -> Self {
        let mut sorted: Vec<u64> =
            values.iter().zip(0..).map(|(&value, at)| u64::from(value) << 32 | at).collect();
        sorted.sort_unstable();
        let mut of_position = vec![0; values.len()];
        let mut value_of_rank = vec![0; values.len()];
        let (mut rank, mut last) = (0, sorted[0] >> 32);
        for key in sorted {
            rank += u16::from(key >> 32 != last);
            last = key >> 32;
            value_of_rank[usize::from(rank)] = last as u32;
            of_position[key as u32 as usize] = rank;
        }
        Self { of_position, value_of_rank }
    }

    pub fn restore(&self, outcome: Outcome) -> Outcome {
        Outcome { element: self.value_of_rank[outcome.element as usize], ..outcome }
    }
}
