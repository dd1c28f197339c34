//! Products of ratios of worst cases, such as their geometric mean, or one over another.

use super::jackknife::Jackknifed;
use super::{Estimate, Fit, allowance};
use crate::stats::Ratio;

/// One time over another, to a power.
pub type Term<'e> = (&'e Estimate<'e>, &'e Estimate<'e>, f64);

impl Fit<'_> {
    /// Its interval holds together with those of so many `ratios` in all.
    pub fn product_among(&self, ratios: usize, terms: &[Term<'_>]) -> Ratio {
        let sum = |part: &dyn Fn(&Estimate<'_>, &Estimate<'_>, f64) -> f64| -> f64 {
            terms.iter().map(|&(over, under, power)| part(over, under, power)).sum()
        };
        let logs = terms
            .iter()
            .flat_map(|&(over, under, power)| [(&over.log_time, power), (&under.log_time, -power)]);
        let stretches =
            terms.iter().map(|term| term.0.stretches.min(term.1.stretches)).fold(f64::MAX, f64::min);
        let [product, one] =
            [1.0, 0.0].map(|scale| Jackknifed::sum(logs.clone().map(|(log, power)| (log, scale * power))));
        // What a single ratio allows for does not average out, nor does the doubt over which input is the worst.
        let allowed = sum(&|over, under, power| {
            let doubt = self.ratio_of_worst(over, under).reach() - self.ratio(over, under).reach();
            power.abs() * (allowance(over, under) + doubt)
        });
        let estimate = sum(&|over, under, power| power * (over.time.0 / under.time.0).ln()).exp();
        Ratio::new(estimate, product.reach_against(&one, stretches, ratios), allowed).among_many()
    }
}
