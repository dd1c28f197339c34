//! The order of a board's contenders by their worst case, with ties.

use super::{Estimate, Fit, Ratio};
use crate::record::average::geometric_mean;
use crate::record::units::{Bytes, Nanos};
use std::collections::HashSet;

pub struct Standing<'a> {
    pub name: &'a str,
    /// Tied contenders share one, and the next rank skips as many.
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
        let mut order: Vec<_> = names.filter_map(|name| self.worst(name)).collect();
        order.sort_by(|one, other| one.time.0.total_cmp(&other.time.0));

        let mut standings: Vec<Standing<'_>> = Vec::new();
        for (place, &worst) in order.iter().enumerate() {
            // Ties do not chain: a row joins a rank only if it ties with the first of that rank.
            let above = standings.last().map(|above| above.rank);
            let tied_rank = above.filter(|&rank| self.ratio_of_worst(worst, order[rank - 1]).is_tie());
            let all = || self.of_contender(&worst.cell.contender);
            standings.push(Standing {
                name: &worst.cell.contender,
                rank: tied_rank.unwrap_or(place + 1),
                worst,
                ratio: self.ratio_of_worst(worst, order[0]),
                mean: geometric_mean(all().map(|one| one.time.0)).map_or(worst.time, Nanos::rounded),
                peak: all().filter_map(|one| one.cell.peak).max(),
            });
        }
        standings
    }
}
