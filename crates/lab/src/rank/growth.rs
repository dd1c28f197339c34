//! A ranking's growth sweep: the typical generator, at as many sizes as the budget allows.

use super::Ranking;
use crate::sweep::{Sweep, call_time};
use constlab_measure::engine::Contender;

use anyhow::Result;
use constlab_measure::os::console::tell;
use constlab_measure::record::Board;
use std::time::{Duration, Instant};

/// It takes this many to fit an exponent with an interval.
const FEWEST_SIZES: usize = 3;
/// A variant leaves the sweep when its next call would take more than the budget over this.
const CALLS_IN_A_BUDGET: u32 = 200;

impl Ranking<'_> {
    pub(super) fn sweep(&mut self, budget: Duration) -> Result<()> {
        let (problem, sound) = (self.request.problem, self.engine.sound());
        let mut contenders = self.contenders.to_vec();
        contenders.retain(|contender| sound.iter().any(|one| one.name() == contender.name()));

        let Some(generator) = self.request.generators.first().filter(|_| !contenders.is_empty()) else {
            return Ok(());
        };
        tell(self.titled(&format!("sweeping sizes on {}", generator.name)));
        let mut sweep = Sweep::new(problem, &contenders, self.settings.seed);

        let mut sizes = problem.spec.sweep_sizes.clone();
        sizes.retain(|n| problem.spec.accepted_n.contains(n));

        let (deadline, is_whole) =
            (Instant::now() + budget, problem.spec.is_sweep_chosen && !self.settings.quick);
        let left = || deadline.saturating_duration_since(Instant::now());
        // In seconds, by the variant's declared complexity.
        let next_call = |last: &Board, n: usize, name: &str| {
            let exponent = problem.variant(name).ok()?.about.complexity.exponent;
            Some(call_time(last, name)?.as_secs_f64() * (n as f64 / last.n? as f64).powf(exponent))
        };
        let goes_on = |boards: &[Board], n, name: &str| {
            let fits = |call| is_whole || call <= (budget / CALLS_IN_A_BUDGET).as_secs_f64();
            boards.len() < FEWEST_SIZES
                || boards.last().and_then(|last| next_call(last, n, name)).is_some_and(fits)
        };
        sweep
            .run((generator, &sizes), &mut self.sweep, goes_on, |_, sizes_left| left() / sizes_left as u32)?;
        self.engine.adopt_failures(&sweep.engine);
        Ok(())
    }
}
