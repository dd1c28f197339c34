//! The sparse algorithm in plain loops, with whatever the compiler makes of them for any x86-64.

use super::parts::band_heads::Singles;
use super::parts::losing_elements::{self, Columns, Stretch};
use super::parts::losing_states::Wide;
use super::parts::outcome::Outcome;
use super::parts::prefix_sums::BinarySearch;
use crate::variants::common::about::{About, Complexity};
use crate::variants::common::solver::Solver;

pub struct SparseScalar;

impl Solver for SparseScalar {
    type Case = [u32];
    type Answer = Outcome;
    const ABOUT: About = About::new(
        "sparse-scalar",
        "Visits only losing states, and sweeps the rows with plain loops",
        Complexity::QUADRATIC,
    )
    .max_n(200_000)
    .parent("no-tables", "visit only the losing states");

    fn solve(values: &[u32]) -> Outcome {
        losing_elements::solve::<BinarySearch, Wide, 1, u32, Plain>(values, &Singles(values))
    }
}

struct Plain {
    covers: Vec<u32>,
    least: Vec<u32>,
}

impl Columns<u32> for Plain {
    fn new(n: usize) -> Self {
        Self { covers: vec![0; n], least: vec![u32::MAX; n] }
    }

    fn cover(&self, column: usize) -> u32 {
        self.covers[column]
    }

    fn set_cover(&mut self, column: usize, element: u32) {
        self.covers[column] = element;
    }

    fn open_window(&mut self, column: usize, least: u32) {
        self.least[column] = least;
    }

    fn least_in_window(&mut self, column: usize) -> u32 {
        self.least[column]
    }

    #[inline]
    fn sweep(&mut self, stretch: Stretch<u32>, ceiling: u32) -> u32 {
        let Stretch { start, mid, cover_end, end, row_cover } = stretch;
        let mut in_window = ceiling;
        for (from, to, row_cover) in [(start, cover_end, row_cover), (cover_end, end, 0)] {
            for (least, &cover) in self.least[from..to].iter_mut().zip(&self.covers[from..to]) {
                *least = cover.max(row_cover).min(*least);
            }
            let window = &self.covers[mid.clamp(from, to)..to];
            in_window = in_window.min(window.iter().copied().fold(u32::MAX, u32::min).max(row_cover));
        }
        in_window
    }
}
