//! Statistics that assume nothing about the shape of the noise.

use crate::units::{Nanos, three_digits, times};
use std::fmt;

/// The chance that an interval misses the true median.
const MISS_CHANCE: f64 = 0.01;
/// The fewest samples that give such an interval: 2 / 2^8 is below `MISS_CHANCE`.
pub const FEWEST_PAIRS: usize = 8;
/// Code and data layout alone move a time this much, so a smaller gap is no finding.
const TIE_MARGIN: f64 = 1.01;

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let sorted = sorted(values);
    Some((sorted.get(sorted.len() / 2)? + sorted[(sorted.len() - 1) / 2]) / 2.0)
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (count, sum) =
        values.into_iter().fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value.ln()));
    (count > 0.0).then(|| f64::exp(sum / count))
}

/// The standard deviation that the median absolute deviation implies. Outliers do not move it.
pub fn robust_deviation(values: &[f64]) -> Option<f64> {
    let centre = median(values.iter().copied())?;
    Some(1.4826 * median(values.iter().map(|value| (value - centre).abs()))?)
}

fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
}

/// The median of some ratios, with its 99% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Ratio {
    /// The sign test's interval: each sample falls below the true median as a fair coin falls.
    /// None for fewer than `FEWEST_PAIRS` samples.
    pub fn of(ratios: impl IntoIterator<Item = f64>) -> Option<Self> {
        let ratios = sorted(ratios);
        let n = ratios.len();
        let (mut log_chance, mut tail, mut outside) = (-(n as f64) * 2f64.ln(), 0.0, 0);
        loop {
            tail += log_chance.exp();
            if 2.0 * tail > MISS_CHANCE {
                break;
            }
            outside += 1;
            log_chance += ((n + 1 - outside) as f64 / outside as f64).ln();
        }
        let low = *ratios.get(outside.checked_sub(1)?)?;
        Some(Self { low, high: ratios[n - outside], estimate: median(ratios)? })
    }

    /// `over[i] / under[i]`, for times that were taken side by side.
    pub fn of_pairs(over: &[Nanos], under: &[Nanos]) -> Option<Self> {
        Self::of(over.iter().zip(under).map(|(over, under)| over.0 / under.0))
    }

    fn inverse(self) -> Self {
        Self { estimate: 1.0 / self.estimate, low: 1.0 / self.high, high: 1.0 / self.low }
    }

    pub fn is_above_one(self) -> bool {
        self.low > TIE_MARGIN
    }

    pub fn is_below_one(self) -> bool {
        self.inverse().is_above_one()
    }

    pub fn is_tie(self) -> bool {
        !self.is_above_one() && !self.is_below_one()
    }

    /// How far the interval reaches from 1, as a share.
    pub fn reach(self) -> f64 {
        self.high.max(1.0 / self.low) - 1.0
    }

    /// More pairs would change nothing: the interval is tiny, or small beside the gap it shows.
    pub fn is_settled(self) -> bool {
        (self.high / self.low).ln() < (self.estimate.ln().abs() / 5.0).clamp(0.012, 0.1)
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}–{})", times(self.estimate), three_digits(self.low), three_digits(self.high))
    }
}

/// The exponent of a power law, and the half-width of its 95% interval.
#[derive(Clone, Copy, Debug)]
pub struct Exponent {
    pub estimate: f64,
    pub margin: f64,
}

impl Exponent {
    /// Student's t at 97.5%, for 1 to 3 degrees of freedom.
    const STUDENT: [f64; 3] = [12.706, 4.303, 3.182];

    /// Least squares on log-log axes, through the last three to five `(size, cost)` points.
    /// Smaller sizes show set-up cost rather than growth.
    pub fn fit(points: &[(f64, f64)]) -> Option<Self> {
        let logs: Vec<_> =
            points.iter().rev().take(Self::STUDENT.len() + 2).map(|(x, y)| (x.ln(), y.ln())).collect();
        let freedom = logs.len().checked_sub(2).filter(|&freedom| freedom > 0)?;
        let sum = |term: &dyn Fn(f64, f64) -> f64| logs.iter().map(|&(x, y)| term(x, y)).sum::<f64>();
        let (mean_x, mean_y) = (sum(&|x, _| x) / logs.len() as f64, sum(&|_, y| y) / logs.len() as f64);
        let spread = sum(&|x, _| (x - mean_x).powi(2));
        let slope = sum(&|x, y| (x - mean_x) * (y - mean_y)) / spread;
        let residual = sum(&|x, y| (y - mean_y - slope * (x - mean_x)).powi(2));
        let margin = Self::STUDENT[freedom - 1] * (residual / freedom as f64 / spread).sqrt();
        slope.is_finite().then_some(Self { estimate: slope, margin })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    /// A few percent of jitter, and now and then an interruption that triples the time.
    fn noise(rng: &mut Rng) -> f64 {
        let jitter = 1.0 + f64::from(rng.range(0..=1000) + rng.range(0..=1000)) / 20_000.0;
        if rng.one_in(10) { 3.0 * jitter } else { jitter }
    }

    fn trials(truth: f64, pairs: usize) -> Vec<Ratio> {
        let mut rng = Rng::new(pairs as u64);
        (0..1000)
            .map(|_| Ratio::of((0..pairs).map(|_| truth * noise(&mut rng) / noise(&mut rng))).unwrap())
            .collect()
    }

    #[test]
    fn intervals_cover_the_truth_99_times_in_100() {
        for pairs in [8, 30, 200] {
            let misses =
                trials(1.3, pairs).iter().filter(|ratio| ratio.low > 1.3 || ratio.high < 1.3).count();
            assert!((1..=20).contains(&misses), "{misses} misses in 1000 with {pairs} pairs");
        }
    }

    #[test]
    fn equal_work_ties_and_five_percent_more_is_found() {
        assert!(trials(1.0, 100).iter().filter(|ratio| ratio.is_tie()).count() >= 995);
        assert!(trials(1.05, 100).iter().filter(|ratio| ratio.is_above_one()).count() >= 990);
    }

    #[test]
    fn interval_ends_are_the_sign_tests_order_statistics() {
        let ends = |n: u32| Ratio::of((1..=n).map(f64::from)).map(|ratio| (ratio.low, ratio.high));
        assert_eq!([ends(0), ends(FEWEST_PAIRS as u32 - 1)], [None, None]);
        assert_eq!([ends(8), ends(20), ends(100)], [Some((1.0, 8.0)), Some((4.0, 17.0)), Some((37.0, 64.0))]);
        // 2^-5000 is no f64, so the sum must be kept in logarithms.
        assert_eq!(ends(5000), Some((2409.0, 2592.0)));
    }

    #[test]
    fn fitted_exponents_cover_the_truth() {
        let mut rng = Rng::new(1);
        let covers = |_: &u32| {
            let points =
                [1e1, 1e2, 1e3, 1e4, 1e5].map(|n: f64| (n, n * n * f64::from(rng.range(900..=1100))));
            let fit = Exponent::fit(&points).unwrap();
            assert!(fit.margin < 0.1);
            (fit.estimate - 2.0).abs() <= fit.margin
        };
        assert!((910..=980).contains(&(0..1000).filter(covers).count()));
        assert!(Exponent::fit(&[(1.0, 1.0), (2.0, 4.0)]).is_none());
    }
}
