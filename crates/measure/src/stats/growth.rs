//! What the size sweep shows.

use super::{Findings, Fit};
use crate::record::{CollectVec, Input, sort_by};

/// One size of the sweep, and where its times come from.
pub(super) struct Stop<'s, 'a> {
    pub n: usize,
    pub fit: &'s Fit<'a>,
    pub input: &'a Input,
}

/// A stretch of sizes at which one contender has the lowest time.
pub struct Lead<'a> {
    pub name: &'a str,
    pub from: usize,
    pub to: usize,
    /// At one of them at least, it is shown to be faster than the next.
    pub is_shown: bool,
}

impl<'a> Findings<'a> {
    /// A ranking of the same input rests on more runs, so it goes before the sweep. But it must have
    /// all who were swept: times from two boards differ by the machine's drift.
    pub(super) fn stops(&self) -> impl Iterator<Item = Stop<'_, 'a>> {
        let swept = self.sweep.iter().filter_map(|sweep| {
            let (n, digest) = (sweep.board.n?, &sweep.board.inputs.first()?.digest);
            self.fits.iter().chain([sweep]).find_map(|fit| {
                let input = fit.board.inputs.iter().find(|input| input.digest == *digest)?;
                let has_all =
                    sweep.all().iter().all(|one| fit.get(&one.cell.contender, &input.name).is_some());
                has_all.then_some(Stop { n, fit, input })
            })
        });
        // Where the sweep ends short of the ranking's size, the ranking carries it on.
        let last = self.sweep.last().zip(self.fits.first()).and_then(|(sweep, fit)| {
            let n = fit.board.n.filter(|&n| Some(n) > sweep.board.n)?;
            let kind = &sweep.board.inputs.first()?.name;
            Some(Stop { n, fit, input: fit.board.inputs.iter().find(|input| input.name == *kind)? })
        });
        swept.chain(last)
    }

    /// `(n, nanoseconds a case)`, or an item where there are any.
    pub fn growth(&self, name: &str) -> Vec<(f64, f64)> {
        let points = self.stops().filter_map(|Stop { n, fit, input }| {
            let cases = input.items.map(|items| items.get()).or(input.cases)?;
            Some((n as f64, fit.get(name, &input.name)?.time.0 / cases as f64))
        });
        points.collect_vec()
    }

    /// Which of these has the lowest time at each size. Sizes in a row with one leader are one entry.
    pub fn leads(&self, names: &[&str]) -> Vec<Lead<'_>> {
        let mut leads: Vec<Lead<'_>> = Vec::new();
        for Stop { n, fit, input } in self.stops() {
            let mut timed = names.iter().filter_map(|name| fit.get(name, &input.name)).collect_vec();
            sort_by(&mut timed, |one| one.time.0);
            let [fastest, next, ..] = timed[..] else { continue };
            let name = &*fastest.cell.contender;
            let is_shown = fit.ratio(next, fastest).is_above_one();
            match leads.last_mut().filter(|last| last.name == name) {
                Some(last) => {
                    last.to = n;
                    last.is_shown |= is_shown;
                }
                None => leads.push(Lead { name, from: n, to: n, is_shown }),
            }
        }
        leads
    }
}

/// The exponent of a power law, and the half-width of its 95% interval.
#[derive(Clone, Copy, Debug)]
pub struct Exponent {
    pub estimate: f64,
    pub margin: f64,
}

impl Exponent {
    const MOST_POINTS: usize = 5;

    /// Least squares on log-log axes, through the last three to five `(size, cost)` points.
    /// Smaller sizes show set-up cost rather than growth.
    pub fn fit(points: &[(f64, f64)]) -> Option<Self> {
        let logs = points.iter().rev().take(Self::MOST_POINTS).map(|(x, y)| (x.ln(), y.ln())).collect_vec();
        let freedom = logs.len().checked_sub(2).filter(|&freedom| freedom > 0)?;
        let sum = |term: &dyn Fn(f64, f64) -> f64| logs.iter().map(|&(x, y)| term(x, y)).sum::<f64>();
        let (mean_x, mean_y) = (sum(&|x, _| x) / logs.len() as f64, sum(&|_, y| y) / logs.len() as f64);
        let spread = sum(&|x, _| (x - mean_x).powi(2));
        let slope = sum(&|x, y| (x - mean_x) * (y - mean_y)) / spread;
        let residual = sum(&|x, y| (y - mean_y - slope * (x - mean_x)).powi(2));
        let margin = super::critical_value(0.05, freedom) * (residual / freedom as f64 / spread).sqrt();
        slope.is_finite().then_some(Self { estimate: slope, margin })
    }
}

#[cfg(test)]
mod tests {
    use super::Exponent;
    use crate::record::Rng;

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
