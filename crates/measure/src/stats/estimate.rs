//! One cell's time, and the difference between two.
//!
//! Everything is in logarithms, in which the machine's changes of speed cancel between the runs of a round.

use super::by_round::ByRound;
use super::student::critical_value;
use crate::record::average::mean;
use crate::record::units::Nanos;
use crate::record::{Cell, CollectVec};

/// The chance that an interval misses.
pub const ERROR_RATE: f64 = 0.01;
/// With fewer runs, a spread says nothing.
const FEWEST_RUNS: usize = 3;

pub struct Estimate<'a> {
    pub cell: &'a Cell,
    /// Of the cell in its board.
    pub index: usize,
    /// The geometric mean of its timed runs, in which each layout counts the same.
    pub time: Nanos,
    /// Its time in the fastest and the slowest layout, if those are shown to differ.
    pub layout_range: Option<(Nanos, Nanos)>,
    /// How much longer than usual it took in each round.
    deviations: ByRound,
    /// Each round's share in the error of the log time. Their squares add up to its variance.
    errors: ByRound,
    /// Degrees of freedom. 0 with too few runs.
    freedom: usize,
}

impl<'a> Estimate<'a> {
    /// A `control` has run in all of this cell's rounds and more. It shows how slow the machine was in just
    /// those, which is taken out (Cochran's ratio estimate in double sampling).
    pub(super) fn of(cell: &'a Cell, index: usize, control: Option<&Estimate<'_>>) -> Self {
        let mut runs = Vec::new();
        let mut layouts = Vec::<Vec<f64>>::new();
        for run in cell.pilot_runs..cell.times.len() {
            let (round, layout) = (cell.rounds[run], cell.layouts[run]);
            let slowness = control.and_then(|control| control.deviations.get(round)).unwrap_or(0.0);
            let log = cell.times[run].0.ln() - slowness;
            layouts.resize(layouts.len().max(layout + 1), Vec::new());
            layouts[layout].push(log);
            runs.push((round, layout, log));
        }
        let layout_means = layouts.iter().map(|logs| mean(logs.iter().copied())).collect_vec();
        let means = layout_means.iter().flatten().copied().collect_vec();
        let log_time = mean(means.iter().copied()).unwrap_or(0.0);

        // Layouts are strata: every one is timed, so their differences are no error, once they can be told from it.
        let is_stratified = layouts.iter().all(|logs| logs.is_empty() || logs.len() >= FEWEST_RUNS);
        let freedom = runs.len() - if is_stratified { means.len() } else { 1 };
        let correction = (runs.len() as f64 / freedom.max(1) as f64).sqrt();
        let mut deviations = ByRound::default();
        let mut errors = control.map(|control| control.errors.clone()).unwrap_or_default();
        for (round, layout, log) in runs {
            let deviation = log - layout_means[layout].filter(|_| is_stratified).unwrap_or(log_time);
            *deviations.entry(round) = deviation;
            *errors.entry(round) += deviation * correction / (means.len() * layouts[layout].len()) as f64;
        }
        let freedom = if deviations.len() < FEWEST_RUNS { 0 } else { freedom.min(deviations.len() - 1) };

        let time = Nanos::rounded(log_time.exp());
        let mut estimate = Self { cell, index, time, layout_range: None, deviations, errors, freedom };
        if is_stratified && freedom > 0 {
            estimate.layout_range = estimate.range_over(&means);
        }
        estimate
    }

    pub(super) fn can_control(&self, cell: &Cell) -> bool {
        let rounds = cell.timed_rounds();
        self.deviations.len() > rounds.len()
            && rounds.iter().all(|&round| self.deviations.get(round).is_some())
    }

    /// Of the log time. None with too few runs.
    pub fn standard_error(&self) -> Option<f64> {
        (self.freedom > 0).then(|| self.errors.sum_of_squares().sqrt())
    }

    fn range_over(&self, layouts: &[f64]) -> Option<(Nanos, Nanos)> {
        let least = layouts.iter().copied().reduce(f64::min)?;
        let most = layouts.iter().copied().reduce(f64::max)?;
        let pairs = (layouts.len() * (layouts.len() - 1) / 2).max(1);
        let error = self.standard_error()? * (2.0 * layouts.len() as f64).sqrt();
        let by_chance = error * critical_value(ERROR_RATE / pairs as f64, self.freedom);
        (most - least > by_chance).then(|| (Nanos::rounded(least.exp()), Nanos::rounded(most.exp())))
    }
}

/// The logarithm of a ratio of times, with its sampling error.
#[derive(Clone, Copy)]
pub struct LogRatio {
    pub value: f64,
    variance: f64,
    /// 0 with too few runs.
    freedom: f64,
}

impl LogRatio {
    /// For two cells with the same rounds, this is the paired t statistic. Rounds that only one of them
    /// has count as independent samples.
    pub fn between(over: &Estimate<'_>, under: &Estimate<'_>) -> Self {
        Self {
            value: (over.time.0 / under.time.0).ln(),
            variance: over.errors.minus(&under.errors).sum_of_squares(),
            freedom: over.freedom.min(under.freedom) as f64,
        }
    }

    /// The mean of a sample.
    pub fn of_sample(logs: &[f64]) -> Self {
        let value = mean(logs.iter().copied()).unwrap_or(0.0);
        Self::of_mean(value, logs.iter().map(|log| (log - value).powi(2)).sum(), logs.len())
    }

    /// The mean of so many values, whose squared deviations add up to `squares`.
    pub(super) fn of_mean(value: f64, squares: f64, count: usize) -> Self {
        let freedom = if count < FEWEST_RUNS { 0.0 } else { count as f64 - 1.0 };
        Self { value, variance: squares / freedom.max(1.0) / count as f64, freedom }
    }

    /// Independent terms, each with a weight. The degrees of freedom are Welch and Satterthwaite's.
    pub fn weighted_sum(terms: &[(Self, f64)]) -> Self {
        let variances = || terms.iter().map(|(term, weight)| (weight * weight * term.variance, term.freedom));
        let variance: f64 = variances().map(|(variance, _)| variance).sum();
        let least_freedom = variances().map(|(_, freedom)| freedom).reduce(f64::min).unwrap_or(0.0);
        let mut freedom = least_freedom;
        if least_freedom > 0.0 && variance > 0.0 {
            freedom =
                variance.powi(2) / variances().map(|(part, freedom)| part * part / freedom).sum::<f64>();
        }
        Self { value: terms.iter().map(|(term, weight)| weight * term.value).sum(), variance, freedom }
    }

    /// None with too few runs.
    pub fn standard_error(self) -> Option<f64> {
        (self.freedom > 0.0).then(|| self.variance.sqrt())
    }

    /// Of an interval that holds together with so many `intervals` in all (Bonferroni).
    pub fn half_width(self, intervals: usize) -> Option<f64> {
        let error_rate = ERROR_RATE / intervals.max(1) as f64;
        // Rounding must not cost a whole degree.
        Some(self.standard_error()? * critical_value(error_rate, (self.freedom + 1e-9) as usize))
    }
}
