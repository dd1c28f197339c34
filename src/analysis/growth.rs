//! What the size sweep shows.

use super::{Estimate, Findings, Fit};

impl<'a> Findings<'a> {
    /// Where the times of `names` on a swept input come from, with those times. A ranking of the
    /// same input rests on more runs, so it goes before the sweep.
    pub(super) fn swept<'s, const N: usize>(
        &'s self,
        sweep: &'s Fit<'a>,
        names: [&str; N],
    ) -> Option<(&'s Fit<'a>, [&'s Estimate<'a>; N])> {
        let digest = &sweep.board.inputs.first()?.digest;
        self.fits.iter().chain([sweep]).find_map(|fit| {
            let input = fit.board.inputs.iter().find(|input| input.digest == *digest)?;
            let estimates: Vec<_> = names.iter().filter_map(|name| fit.get(name, &input.name)).collect();
            Some((fit, estimates.try_into().ok()?))
        })
    }

    /// `(n, nanoseconds a case)`, or an item where there are any.
    pub fn growth(&self, name: &str) -> Vec<(f64, f64)> {
        let points = self.sweep.iter().filter_map(|sweep| {
            let input = sweep.board.inputs.first()?;
            let cases = input.items.map(|items| items.get()).or(input.cases)?;
            let (_, [estimate]) = self.swept(sweep, [name])?;
            Some((sweep.board.n? as f64, estimate.time.0 / cases as f64))
        });
        points.collect()
    }

    /// Each leader but `auto`, with the first size at which it leads. One keeps the lead until it
    /// is shown to be slower.
    pub fn lead_changes(&self) -> Vec<(usize, &str)> {
        let mut changes: Vec<(usize, &str)> = Vec::new();
        for sweep in &self.sweep {
            let rivals = self.run.sound().filter(|contender| !contender.is_auto);
            let timed =
                rivals.filter_map(|rival| Some((&*rival.name, self.swept(sweep, [&rival.name])?.1[0].time)));
            let Some((fastest, _)) = timed.min_by(|one, other| one.1.0.total_cmp(&other.1.0)) else {
                continue;
            };
            let duel = changes.last().and_then(|&(_, holder)| self.swept(sweep, [holder, fastest]));
            if duel.is_none_or(|(fit, [holder, rival])| fit.ratio(holder, rival).is_above_one()) {
                changes.extend(sweep.board.n.map(|n| (n, fastest)));
            }
        }
        changes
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
    use super::Exponent;
    use crate::model::Rng;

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
