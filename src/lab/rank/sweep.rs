//! The growth sweep: every size, on the typical generator, timed by criterion.

use super::Ranking;
use crate::engine::rounds::Plan;
use crate::engine::{Contender, Engine, Experiment, StoppingRule, borrowed};
use crate::lab::contender::VariantContender;
use crate::lab::judges;
use crate::lab::worker::Timer;
use crate::os::console::stage;
use crate::record::Board;
use anyhow::Result;
use indicatif::ProgressBar;
use std::time::{Duration, Instant};

/// It takes this many to fit an exponent with an interval.
const FEWEST_SIZES: usize = 3;
const CRITERION_TIME: Duration = Duration::from_millis(4);
/// A variant leaves the sweep when its next call would take more than the budget over this.
const CALLS_IN_A_BUDGET: u32 = 150;
/// Enough for `auto`, the leader, and whoever may take the lead.
const PLACES: usize = 3;

impl Ranking<'_> {
    pub(super) fn sweep(&mut self, budget: Duration, rule: &StoppingRule) -> Result<()> {
        let (problem, seed, deadline) = (self.request.problem, self.settings.seed, Instant::now() + budget);
        let is_sound = |contender: &&VariantContender| {
            self.engine.sound().iter().any(|one| one.name() == contender.name())
        };
        let mut contenders: Vec<_> = self.contenders.iter().filter(is_sound).cloned().collect();
        contenders.iter_mut().for_each(|contender| contender.timer = Timer::Criterion(CRITERION_TIME));
        let (Some(generator), Some(any)) = (self.request.generators.first(), contenders.first()) else {
            return Ok(());
        };
        let mut judge = judges::of_variants(problem, &[], &any.workers);
        // The main size had witnesses. Here they would be asked at sizes that they cannot take.
        judge.witnesses.clear();
        let mut engine = Engine::new(borrowed(&contenders), judge);
        let rule = StoppingRule {
            places: PLACES,
            finest_reach: 0.02,
            pairs: rule.close_looks.clone(),
            ..StoppingRule::default()
        };

        let sizes: Vec<_> = problem
            .spec
            .sweep_sizes
            .iter()
            .copied()
            .filter(|n| problem.spec.accepted_n.contains(n))
            .collect();
        let is_whole = problem.spec.is_sweep_chosen && !self.settings.quick;
        let bar = stage(self.titled(&format!("sweeping sizes on {}", generator.name)), sizes.len());
        for (index, &n) in bar.wrap_iter(sizes.iter().enumerate()) {
            let (last, is_needed) = (self.sweep.last(), index < FEWEST_SIZES);
            let goes_on = |one: &&dyn Contender| {
                let next_call = last.and_then(|last| self.next_call(one.name(), last, n));
                is_needed
                    || is_whole && next_call.is_some()
                    || Instant::now() < deadline
                        && next_call.is_some_and(|call| call <= (budget / CALLS_IN_A_BUDGET).as_secs_f64())
            };
            let entered: Vec<_> = engine.sound().into_iter().filter(goes_on).collect();
            if entered.is_empty() {
                break;
            }
            let (mut experiment, test) =
                (Experiment::at(Some(n)), problem.generated_test(generator, vec![n], seed)?);
            engine.check(&mut experiment, vec![test], &entered, &ProgressBar::hidden())?;
            let share = deadline.saturating_duration_since(Instant::now()) / (sizes.len() - index) as u32;
            engine.time(&mut experiment, &rule, &Plan::silent(share, seed))?;
            self.sweep.push(experiment.board);
        }
        self.engine.adopt_failures(&engine);
        Ok(())
    }

    /// In seconds, by the variant's declared complexity.
    fn next_call(&self, name: &str, last: &Board, n: usize) -> Option<f64> {
        let (last_n, exponent) =
            (last.n?, self.request.problem.variant(name).ok()?.about.complexity.exponent);
        let time = last.cells_of(name).next()?.rough_time().duration().as_secs_f64();
        Some(time * (n as f64 / last_n as f64).powf(exponent))
    }
}
