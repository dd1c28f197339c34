//! One time for each contender and input, and an interval for the ratio of any two.
//!
//! Every run on a board goes into one model:
//!
//! ```text
//! log time = contender on input + round + contender's layout + that layout on this input + noise
//! ```
//!
//! The round takes up the machine's drift. A time is the mean over the layouts, in a typical round.
//! Its uncertainty comes from a jackknife: the fit is made again without each stretch of rounds.
//! Every run is a fresh process, and a stretch is long enough to hold a burst of noise whole.
//!
//! The largest of many noisy times is too large. So where inputs are close, the worst is chosen on
//! the early rounds, and its time is that of the later ones.

mod allowance;
mod jackknife;
mod model;
mod product;
mod regression;

pub use product::Term;

use super::Ratio;
use crate::record::units::Nanos;
use crate::record::{Board, Cell};
use allowance::{Sensitivity, allowance};
use jackknife::Jackknifed;
use model::Model;
use std::collections::HashMap;

pub struct Fit<'a> {
    pub board: &'a Board,
    /// In the order of the board's cells.
    estimates: Vec<Estimate<'a>>,
    of_contender: HashMap<&'a str, Vec<usize>>,
    places: HashMap<(&'a str, &'a str), usize>,
    worst: HashMap<&'a str, usize>,
}

pub struct Estimate<'a> {
    pub cell: &'a Cell,
    /// Of the cell in its board.
    pub index: usize,
    pub time: Nanos,
    /// Its time in the fastest and the slowest layout, if those are shown to differ.
    pub layout_range: Option<(Nanos, Nanos)>,
    /// The slowest layout's time over the fastest's, whether or not that is only noise.
    pub layout_spread: f64,
    log_time: Jackknifed,
    /// How many equal stretches its runs are worth.
    stretches: f64,
    sensitivity: Option<Sensitivity>,
}

impl<'a> Fit<'a> {
    pub fn of(board: &'a Board) -> Self {
        let (mut of_contender, mut places) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for (index, cell) in board.cells.iter().enumerate() {
            of_contender.entry(&*cell.contender).or_default().push(index);
            places.insert((&*cell.contender, &*cell.input), index);
        }
        let estimates = Model::of(board).estimates(board);
        let mut fit = Self { board, estimates, of_contender, places, worst: HashMap::new() };
        fit.worst = fit.of_contender.keys().filter_map(|&name| Some((name, fit.find_worst(name)?))).collect();
        fit
    }

    /// The one that was chosen, unless another has been shown to be slower since.
    fn find_worst(&self, name: &str) -> Option<usize> {
        let chosen = self.of_contender(name).find(|one| one.cell.chosen_after.is_some());
        let is_slower = |one: &&Estimate<'_>| {
            chosen.is_none_or(|chosen| self.ratio_among(self.board.inputs.len(), one, chosen).is_above_one())
        };
        let slowest = self
            .of_contender(name)
            .filter(is_slower)
            .max_by(|one, other| one.time.0.total_cmp(&other.time.0));
        Some(slowest.or(chosen)?.index)
    }

    pub fn all(&self) -> &[Estimate<'a>] {
        &self.estimates
    }

    /// One for each input, or none.
    pub fn of_contender(&self, name: &str) -> impl Iterator<Item = &Estimate<'a>> + use<'_, 'a> {
        self.of_contender.get(name).into_iter().flatten().map(|&index| &self.estimates[index])
    }

    pub fn get(&self, name: &str, input: &str) -> Option<&Estimate<'a>> {
        self.places.get(&(name, input)).map(|&index| &self.estimates[index])
    }

    pub fn worst(&self, name: &str) -> Option<&Estimate<'a>> {
        self.worst.get(name).map(|&index| &self.estimates[index])
    }

    /// The one time divided by the other.
    pub fn ratio(&self, over: &Estimate<'_>, under: &Estimate<'_>) -> Ratio {
        self.ratio_among(1, over, under)
    }

    /// The same for two contenders' worst cases. Either may be as slow on the other's worst input as
    /// on its own, which the interval allows for. Otherwise equals would be ranked by what was chosen.
    pub fn ratio_of_worst(&self, over: &Estimate<'_>, under: &Estimate<'_>) -> Ratio {
        let ratio = self.ratio(over, under);
        let (low, high) = (self.crossed(under, over), self.crossed(over, under));
        let low = low.map(|under| self.ratio(over, under)).map(|one| one.low().unwrap_or(one.estimate));
        let high = high.map(|over| self.ratio(over, under)).map(|one| one.high().unwrap_or(one.estimate));
        ratio.stretched(low.unwrap_or(ratio.estimate), high.unwrap_or(ratio.estimate))
    }

    /// The contender of `own` on the input of `other`, if that may be as slow as `own`.
    pub fn crossed(&self, own: &Estimate<'_>, other: &Estimate<'_>) -> Option<&Estimate<'a>> {
        let crossed = self.get(&own.cell.contender, &other.cell.input)?;
        (crossed.index != own.index && !self.ratio(crossed, own).is_below_one()).then_some(crossed)
    }

    /// A ratio whose interval holds together with those of so many `ratios` in all (Bonferroni).
    pub fn ratio_among(&self, ratios: usize, over: &Estimate<'_>, under: &Estimate<'_>) -> Ratio {
        let estimate = over.time.0 / under.time.0;
        if over.index == under.index {
            return Ratio::ONE;
        }
        let reach = over.log_time.reach_against(&under.log_time, over.stretches.min(under.stretches), ratios);
        let ratio = Ratio::new(estimate, reach, allowance(over, under));
        if ratios > 1 { ratio.among_many() } else { ratio }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Rng, Sample};

    /// Sixty rounds with 1% of noise, under a load that jumps between 1 and 1.5. Each contender is
    /// its time without load, and the power of the load by which it slows down.
    fn board(contenders: &[(f64, f64)]) -> Board {
        let cell = |index: usize| Cell { contender: index.to_string(), ..Cell::default() };
        let (mut cells, mut rng) = (Vec::from_iter((0..contenders.len()).map(cell)), Rng::new(1));
        for round in 1..=60 {
            let load: f64 = if rng.one_in(2) { 1.0 } else { 1.5 };
            for (cell, (time, power)) in cells.iter_mut().zip(contenders) {
                let time = Nanos(time * load.powf(*power) * f64::from(rng.range(9900..=10_100)));
                cell.add(round, 0, Sample { time, yardstick: Some(Nanos(load)), ..Sample::default() });
            }
        }
        Board { cells, ..Board::default() }
    }

    fn interval(board: &Board, over: usize) -> (f64, f64) {
        let fit = Fit::of(board);
        fit.ratio(&fit.all()[over], &fit.all()[0]).interval.unwrap()
    }

    #[test]
    fn shared_drift_and_an_interrupted_run_leave_a_ratio_as_it_is() {
        let mut board = board(&[(100.0, 1.0), (102.0, 1.0)]);
        board.cells[1].times[30].0 *= 50.0;
        let (low, high) = interval(&board, 1);
        assert!(1.0 < low && low < 1.02 && 1.02 < high && high < 1.04, "{low} to {high}");
    }

    #[test]
    fn code_that_takes_load_differently_gets_an_interval_for_either_load() {
        let (low, high) = interval(&board(&[(100.0, 1.0), (110.0, 0.6)]), 1);
        assert!(low < 1.1 * 1.5f64.powf(-0.4) && high > 1.1, "{low} to {high}");
    }
}
