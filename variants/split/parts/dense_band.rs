//! The short states, by the plain recurrence in vector lanes.
//!
//! Plainly, for each span and row: score(l, r) = !(the least score of a child). Here a lane is a row.

use super::band_heads::{Head, Heads};
use super::outcome::Outcome;
use super::prefix_sums::prefix_sums;
use super::ranks::Ranks;
use crate::variants::common::cpu::{self, Kernel};
use crate::variants::common::lanes::{Lanes, ShortLanes};

pub const WIDTH: usize = 16;
/// A score is `WINS + rank` for a win, and its complement for a loss. Each complements its least child.
const WINS: u16 = 1 << 15;
pub const MAX_N: usize = WINS as usize;
const MOST_LANES: usize = 32;

/// Fills the band, from which `finish` finds the answer as a rank. The start must lie outside it.
pub fn solve_beyond(values: &[u32], finish: impl FnOnce(&Band) -> Outcome) -> Outcome {
    let ranks = Ranks::new(values);
    ranks.restore(finish(&cpu::dispatch(Fill(values, &ranks.of_position))))
}

struct Fill<'a>(&'a [u32], &'a [u16]);

impl Kernel for Fill<'_> {
    type Output = Band;

    #[inline(always)]
    fn run<V16: ShortLanes, V32: Lanes<Element = u32>>(self) -> Band {
        Band::new::<V16>(self.0, self.1)
    }
}

pub struct Band {
    stride: usize,
    /// At `span * stride + l`, the least score from that span on, of row `l` or of its column.
    rows: Vec<u16>,
    columns: Vec<u16>,
    /// Spans, then scores, of the row heads; then the same of the column heads.
    heads: [Vec<u16>; 4],
}

impl Band {
    #[inline(always)]
    fn new<V: ShortLanes>(values: &[u32], ranks: &[u16]) -> Self {
        // Lanes past the last state read padding.
        let blocks = values.len().div_ceil(V::COUNT);
        let stride = blocks * V::COUNT + WIDTH;
        let mut sums = prefix_sums(values);
        sums.resize(stride + 1, 0);
        let mut scores = vec![u16::MAX; WIDTH * stride];
        scores.iter_mut().zip(ranks).for_each(|(score, rank)| *score = !(WINS + rank));
        for span in 1..WIDTH {
            for block in 0..(values.len() - span).div_ceil(V::COUNT) {
                let least = least_child::<V>(&sums, &scores, stride, block * V::COUNT, span);
                least.complement().store(&mut scores[span * stride + block * V::COUNT..]);
            }
        }

        let columns = vec![u16::MAX; WIDTH * stride];
        let mut band =
            Self { stride, rows: scores, columns, heads: std::array::from_fn(|_| vec![0; stride]) };
        for block in 0..blocks {
            band.summarise::<V>(block * V::COUNT);
        }
        band
    }

    /// Turns the scores of a block of rows into minima. Later blocks are read, not written.
    #[inline(always)]
    fn summarise<V: ShortLanes>(&mut self, l: usize) {
        let mut heads = [V::all(0), V::highest(), V::all(0), V::highest()];
        let (mut in_row, mut in_column) = (V::highest(), V::highest());
        for span in (0..WIDTH).rev() {
            let at = span * self.stride + l;
            let (row, column) = (V::load(&self.rows[at..]), V::load(&self.rows[at + WIDTH - 1 - span..]));
            // The head is the state at which the minimum first turns into a loss.
            for (index, least, score) in [(0, in_row, row), (2, in_column, column)] {
                heads[index] = least.if_below(V::all(WINS), heads[index], V::index(span));
                heads[index + 1] = least.if_below(V::all(WINS), heads[index + 1], score);
            }
            (in_row, in_column) = (in_row.min(row), in_column.min(column));
            in_row.store(&mut self.rows[at..]);
            in_column.store(&mut self.columns[at..]);
        }
        for index in 0..heads.len() {
            heads[index].store(&mut self.heads[index][l..]);
        }
    }

    #[inline(always)]
    fn head(&self, index: usize, l: usize) -> Head<u16> {
        Head { span: usize::from(self.heads[index][l]), element: !self.heads[index + 1][l] % WINS }
    }

    /// The states in a losing state's window all win.
    #[inline(always)]
    fn least(&self, minima: &[u16], l: usize, span: usize) -> u16 {
        let score = minima[span.min(WIDTH - 1) * self.stride + l];
        if span < WIDTH { score % WINS } else { u16::MAX }
    }
}

#[inline(always)]
fn least_child<V: ShortLanes>(sums: &[u64], scores: &[u16], stride: usize, l: usize, span: usize) -> V {
    let mut halfway = [0; MOST_LANES];
    let (before, through) = (&sums[l..l + V::COUNT], &sums[l + span + 1..l + span + 1 + V::COUNT]);
    for lane in 0..V::COUNT {
        halfway[lane] = (before[lane] + through[lane] + 1) >> 1;
    }
    let mut least = V::highest();
    // Fixed lengths lift the bounds checks out of the loop.
    let sums = &sums[l..][..V::COUNT + WIDTH];
    let shorter =
        || scores[..span * stride].chunks_exact(stride).map(|scores| &scores[l..][..V::COUNT + WIDTH]);
    for ((cut, lefts), rights) in (1..WIDTH).zip(shorter()).zip(shorter().rev()) {
        least = least.min(V::if_sum_below(&sums[cut..], &halfway, V::load(&rights[cut..]), V::load(lefts)));
    }
    least
}

impl Heads<u16> for Band {
    #[inline(always)]
    fn width(&self) -> usize {
        WIDTH
    }

    #[inline(always)]
    fn of_row(&self, l: usize) -> Head<u16> {
        self.head(0, l)
    }

    #[inline(always)]
    fn of_column(&self, l: usize) -> Head<u16> {
        self.head(2, l)
    }

    #[inline(always)]
    fn least_in_row(&self, l: usize, span: usize) -> u16 {
        self.least(&self.rows, l, span)
    }

    #[inline(always)]
    fn least_in_column(&self, l: usize, span: usize) -> u16 {
        self.least(&self.columns, l, span)
    }
}
