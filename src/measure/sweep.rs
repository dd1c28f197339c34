//! The size sweep, on the typical generator.

use super::duels::OrderDuels;
use super::effort::CALL_LIMIT;
use super::{Bench, Session};
use crate::analysis::{Referee, leader};
use crate::problem::AnyVariant;
use crate::record::Board;
use anyhow::Result;
use indicatif::ProgressBar;

/// A branch predictor learns one small case by heart, so small sizes get this many values in all.
const FEWEST_VALUES: usize = 3000;

/// It takes this many to fit an exponent with an interval.
const FEWEST_SIZES: usize = 3;

/// 10, 30, 100, 300 and so on, to a million.
pub fn sizes() -> impl Iterator<Item = usize> {
    (1..=6).flat_map(|power| [10usize.pow(power), 3 * 10usize.pow(power)]).filter(|&n| n <= 1_000_000)
}

/// Enough cases of size `n` to time.
pub fn batch(n: usize) -> Vec<usize> {
    vec![n; FEWEST_VALUES.div_ceil(n)]
}

impl Session<'_> {
    pub(super) fn sweep(&mut self) -> Result<Vec<Board>> {
        let Some(generator) = self.request.generators.first() else { return Ok(Vec::new()) };
        let sizes: Vec<_> = sizes().filter(|n| self.problem().spec.accepted_n.contains(n)).collect();
        let bar = self.stage(format_args!("sweeping sizes on {}", generator.name), sizes.len());
        let mut boards: Vec<Board> = Vec::new();
        let mut incumbent = None;
        for n in bar.wrap_iter(sizes.into_iter()) {
            let goes_on = |variant: &&AnyVariant| {
                boards.len() < FEWEST_SIZES
                    || boards.last().is_some_and(|last| self.can_grow(variant, last, n))
            };
            let variants: Vec<_> = self.sound().into_iter().filter(goes_on).collect();
            if variants.is_empty() {
                break;
            }
            let mut bench = Bench { board: Board { n: Some(n), ..Board::default() }, ..Bench::default() };
            bench.add_generated(self.request, generator, batch(n));
            self.probe(&mut bench, &variants, Vec::new(), CALL_LIMIT, &ProgressBar::hidden())?;
            self.time(&mut bench, &ProgressBar::hidden())?;

            let rivals: Vec<_> =
                self.sound().into_iter().filter(|variant| !variant.is_auto()).map(AnyVariant::name).collect();
            let mut referee = Referee::new(&bench.board);
            leader(&mut referee, &rivals, incumbent);
            if let Some((matchup, budget)) =
                OrderDuels::within(self.effort.duel, 4 * self.effort.duel).next(&referee)
            {
                let duel = self.duel(&bench, matchup, budget)?;
                bench.board.duels.extend(duel);
            }
            incumbent = leader(&mut Referee::new(&bench.board), &rivals, incumbent);
            boards.push(bench.board);
        }
        Ok(boards)
    }

    fn can_grow(&self, variant: &AnyVariant, last: &Board, n: usize) -> bool {
        let Some(last_n) = last.n.filter(|_| last.has(variant.name())) else { return false };
        let growth = (n as f64 / last_n as f64).powf(variant.about.complexity.exponent);
        let calls = batch(n).len() as f64 / batch(last_n).len() as f64;
        last.total_time(variant.name()).duration().as_secs_f64() * growth * calls
            <= self.effort.sweep_call.as_secs_f64()
    }
}
