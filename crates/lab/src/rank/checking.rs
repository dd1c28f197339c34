//! What comes before any timing: every variant answers the small cases, and then every input.

use super::Ranking;
use super::inputs::generated;
use crate::contender::VariantContender;
use crate::sides::Side;
use anyhow::Result;
use constlab_measure::engine::{Contender, Experiment, Outcome, Placement, Test};
use constlab_measure::os::console::{stage, tell};
use constlab_measure::os::machine::on_all_cores;
use constlab_measure::record::CollectVec;
use constlab_measure::record::text::counted;
use constlab_measure::record::units::Nanos;

/// A probe has too few of any longer call to tell a rare cost.
const LONGEST_PROBED_CALL: Nanos = Nanos(10e6);

impl Ranking<'_> {
    pub(super) fn check(&mut self, n: Option<usize>, tests: Vec<Test>, sides: &[Side]) -> Result<()> {
        tell(self.titled(&format!("checking {} on small cases", counted(self.contenders.len(), "variant"))));
        let suites = on_all_cores(self.contenders, VariantContender::run_suite);
        for (contender, passed) in self.contenders.iter().zip(suites) {
            if let Err(failure) = passed? {
                self.engine.fail(contender.name(), failure);
            }
        }
        let largest = tests.iter().filter_map(|test| test.largest_n).max();
        self.check_experiment(n, tests)?;
        if !self.request.problem.has_text && !self.is_a_glance() {
            self.look_into_histories()?;
        }
        if sides.is_empty() { self.check_smaller_size(largest) } else { self.check_declared_sizes(sides) }
    }

    fn check_experiment(&mut self, n: Option<usize>, tests: Vec<Test>) -> Result<()> {
        let experiment = Experiment::at(n);
        let bar =
            stage(self.titled(&format!("checking the answers {}", experiment.board.place())), tests.len());
        self.experiments.push(experiment);
        let last = self.experiments.len() - 1;
        let entered = self.engine.sound();
        self.engine.check(&mut self.experiments[last], tests, &entered, &bar)
    }

    /// A judge calls a solver once, so only a bench's variants have a history.
    fn look_into_histories(&mut self) -> Result<()> {
        let Experiment { board, tests } = &mut self.experiments[0];
        let is_short = |one: &&VariantContender| {
            board.cells_of(one.name()).next().is_some_and(|cell| cell.rough_time() <= LONGEST_PROBED_CALL)
        };
        let probed = self.contenders.iter().filter(is_short).collect_vec();
        on_all_cores(&probed, |contender| contender.look_into_history(tests))
            .into_iter()
            .collect::<Result<()>>()?;
        // Their first times have missed the rare costs.
        for contender in probed.into_iter().filter(|contender| contender.has_history()) {
            let cells = board.cells.iter_mut().filter(|cell| cell.contender == contender.name());
            for (cell, test) in cells.zip(&*tests) {
                if let Outcome::Done(sample) = contender.time(test, Placement::default())?.outcome {
                    cell.times[0] = sample.time;
                }
            }
        }
        Ok(())
    }

    /// There skipped variants have their turn, and those too slow for Valgrind are counted.
    fn check_smaller_size(&mut self, largest: Option<usize>) -> Result<()> {
        let request = self.request;
        let n = request.problem.spec.quick_n;
        let has_skips = !self.experiments[0].board.skips.is_empty();
        if Some(n) >= largest || !request.problem.spec.accepted_n.contains(&n) {
            return Ok(());
        }
        let mut generators = request.generators.clone();
        if generators.is_empty() {
            generators.extend(&request.problem.generators);
        }
        if !has_skips {
            generators.truncate(1);
        }
        if has_skips || self.is_too_slow_to_count() {
            self.check_experiment(Some(n), generated(request, &generators, n, self.settings.seed)?)?;
        }
        Ok(())
    }

    /// A comparison looks at every size that a bench names.
    fn check_declared_sizes(&mut self, sides: &[Side]) -> Result<()> {
        let request = self.request;
        let spec = &request.problem.spec;
        if !spec.is_sweep_chosen || request.is_chosen() {
            return Ok(());
        }
        let main_n = self.experiments[0].board.n;
        let is_wanted = |&&n: &&usize| {
            Some(n) != main_n && spec.accepted_n.contains(&n) && (!self.settings.quick || Some(n) < main_n)
        };
        let own = &self.contenders[..request.variants.len()];
        let names = request.problem.variants.iter().map(|one| one.name()).collect_vec();
        for &n in spec.sweep_sizes.iter().rev().filter(is_wanted) {
            let mut tests = generated(request, &request.generators, n, self.settings.seed)?;
            for side in sides {
                side.contenders((own, &names), &mut tests, &mut Vec::new())?;
            }
            self.check_experiment(Some(n), tests)?;
        }
        Ok(())
    }
}
