//! The order of a board's contenders by their worst case, with ties.

use super::{Estimate, Fit, Ratio};
use crate::record::average::geometric_mean;
use crate::record::units::{Bytes, Nanos};
use crate::record::{CollectVec, sort_by};
use std::collections::HashSet;

pub struct Standing<'a> {
    pub name: &'a str,
    /// Contenders that are not shown to differ share one, and the next rank skips as many.
    pub rank: usize,
    pub worst: &'a Estimate<'a>,
    /// Its worst case over the first row's.
    pub ratio: Ratio,
    /// Geometric, over the inputs.
    pub mean: Nanos,
    /// The most on any input.
    pub peak: Option<Bytes>,
}

impl Fit<'_> {
    /// Fastest first.
    pub fn ranking(&self) -> Vec<Standing<'_>> {
        let mut seen = HashSet::new();
        let names = self.board.cells.iter().map(|cell| &*cell.contender).filter(|name| seen.insert(*name));
        let mut order = names.filter_map(|name| self.worst(name)).collect_vec();
        sort_by(&mut order, |one| one.time.0);

        let ranks = ranks(order.len(), |row, first| self.ratio_of_worst(order[row], order[first]));
        let standings = order.iter().zip(ranks).map(|(&worst, rank)| {
            let all = || self.of_contender(&worst.cell.contender);
            Standing {
                name: &worst.cell.contender,
                rank,
                worst,
                ratio: self.ratio_of_worst(worst, order[0]),
                mean: geometric_mean(all().map(|one| one.time.0)).map_or(worst.time, Nanos::rounded),
                peak: all().filter_map(|one| one.cell.peak).max(),
            }
        });
        standings.collect_vec()
    }
}

/// For rows in rising order, given the ratio of any one to an earlier one. A row joins a rank only if it
/// is not shown to differ from any row that has it.
pub fn ranks(rows: usize, ratio: impl Fn(usize, usize) -> Ratio) -> Vec<usize> {
    let mut ranks = Vec::new();
    let mut first = 0;
    for row in 0..rows {
        if (first..row).any(|earlier| ratio(row, earlier).winner().is_some()) {
            first = row;
        }
        ranks.push(first + 1);
    }
    ranks
}
