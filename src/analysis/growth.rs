//! What the size sweep shows.

use super::Findings;

impl<'a> Findings<'a> {
    /// `(n, nanoseconds a case)`, or an item where there are any. An input that was also ranked has
    /// the ranking's time, which rests on more runs.
    pub fn growth(&self, name: &str) -> Vec<(f64, f64)> {
        let points = self.sweep.iter().filter_map(|fit| {
            let input = fit.board.inputs.first()?;
            let cases = input.items.map(|items| items.get()).or(input.cases)?;
            let ranked = self.fits.iter().find_map(|ranked| {
                let same = ranked.board.inputs.iter().find(|one| one.digest == input.digest)?;
                ranked.get(name, &same.name)
            });
            Some((fit.board.n? as f64, ranked.or(fit.worst(name))?.time.0 / cases as f64))
        });
        points.collect()
    }

    /// Each leader but `auto`, with the first size at which it leads. One keeps the lead until it
    /// is shown to be slower.
    pub fn lead_changes(&self) -> Vec<(usize, &str)> {
        let mut changes: Vec<(usize, &str)> = Vec::new();
        for fit in &self.sweep {
            let is_rival = |name: &str| self.run.contender(name).is_some_and(|contender| !contender.is_auto);
            let Some(fastest) = fit.ranking().into_iter().find(|standing| is_rival(standing.name)) else {
                continue;
            };
            let holder = changes.last().and_then(|change| fit.worst(change.1));
            if holder.is_none_or(|holder| fit.ratio(holder, fastest.worst).is_above_one()) {
                changes.extend(fit.board.n.map(|n| (n, fastest.name)));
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
