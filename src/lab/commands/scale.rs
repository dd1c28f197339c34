//! How the default variant holds up from tiny cases to very large ones.

use crate::engine::rounds::Plan;
use crate::engine::{Contender, Engine, Experiment, StoppingRule, Test, borrowed, was_interrupted};
use crate::lab::contender::{VariantContender, WorkerConfig};
use crate::lab::judges;
use crate::lab::problem::{AnyGenerator, AnyProblem, AnyVariant, sweep_sizes};
use crate::os::console::stage;
use crate::os::process::{Launch, Limits, own_executable};
use crate::record::units::{Bytes, Nanos};
use crate::stats::{Fit, Ratio};
use anyhow::{Context, Result};
use indicatif::ProgressBar;
use std::time::Duration;

const CALL_LIMIT: Duration = Duration::from_secs(60);
/// A size gets this long, or this many of the champion's calls.
const LEAST_BUDGET: Duration = Duration::from_millis(1200);
const CALLS_IN_A_BUDGET: u32 = 6;
/// A variant that is this slow, and this far behind, is not tried at larger sizes.
const HOPELESS: (Duration, f64) = (Duration::from_millis(10), 2.5);

pub struct Scale {
    pub champion: &'static str,
    pub sizes: Vec<usize>,
    /// Those that were finished, if Ctrl-C cut the run short.
    pub rows: Vec<Row>,
    pub is_interrupted: bool,
}

pub struct Row {
    pub generator: &'static str,
    /// At each size, the champion's time over that of the best other variant, and which that is.
    pub against_best: Vec<Option<(Ratio, String)>>,
    /// At the largest size, and at a tenth of it.
    pub times: [Nanos; 2],
    /// Of a whole `solve` process at the largest size.
    pub resident: Option<Bytes>,
}

/// A variant that fails is an error of type `Failure`.
pub fn scale(problem: &AnyProblem) -> Result<Scale> {
    let sizes: Vec<_> =
        sweep_sizes().filter(|n| problem.spec.accepted_n.contains(n) && *n != 300_000).collect();
    let (champion, workers) = (problem.variant_or_default(None)?, WorkerConfig::plain(CALL_LIMIT)?);
    let contenders: Vec<_> =
        problem.variants.iter().map(|variant| VariantContender::new(problem, variant, &workers)).collect();
    let mut judge = judges::of_variants(problem, &[], &workers);
    judge.witnesses.clear();
    let mut scaling = Scaling { problem, champion, engine: Engine::new(borrowed(&contenders), judge) };
    let bar = stage(
        format_args!("{}: measuring each generator at {} sizes", problem.spec.name, sizes.len()),
        problem.generators.len(),
    );
    let mut rows = Vec::new();
    let is_interrupted = was_interrupted(
        bar.wrap_iter(problem.generators.iter())
            .try_for_each(|generator| scaling.row(generator, &sizes).map(|row| rows.push(row))),
    )?;
    Ok(Scale { champion: champion.name(), sizes, rows, is_interrupted })
}

struct Scaling<'a> {
    problem: &'a AnyProblem,
    champion: &'a AnyVariant,
    engine: Engine<'a>,
}

impl<'a> Scaling<'a> {
    fn test(&self, generator: &AnyGenerator, n: usize) -> Result<Test> {
        let sizes = generator.sizes(&self.problem.spec, n);
        let mut test = self.problem.generated_test(generator, sizes, 1)?;
        test.about.name = format!("{} at n = {n}", generator.name);
        Ok(test)
    }

    fn measure(
        &mut self,
        tests: Vec<Test>,
        entered: &[&'a dyn Contender],
        rule: &StoppingRule,
    ) -> Result<Experiment> {
        let mut experiment = Experiment::default();
        self.engine.check(&mut experiment, tests, entered, &ProgressBar::hidden())?;
        let call = experiment
            .board
            .cells_of(self.champion.name())
            .next()
            .map_or(Duration::ZERO, |cell| cell.rough_time().duration());
        self.engine.time(
            &mut experiment,
            rule,
            &Plan::silent(LEAST_BUDGET.max(call * CALLS_IN_A_BUDGET), 1),
        )?;
        match self.engine.infos().into_iter().find_map(|info| Some((info.failure?, info.name))) {
            Some((failure, name)) => Err(anyhow::Error::new(failure).context(name)),
            None => Ok(experiment),
        }
    }

    fn row(&mut self, generator: &AnyGenerator, sizes: &[usize]) -> Result<Row> {
        let (champion, mut entered, mut against_best) =
            (self.champion.name(), self.engine.sound(), Vec::new());
        let largest = *sizes.last().context("the problem takes no size from 10 to a million")?;
        let rule = StoppingRule { places: 3, finest_reach: 0.03, ..StoppingRule::default() };
        for &n in sizes {
            let experiment = self.measure(vec![self.test(generator, n)?], &entered, &rule)?;
            let fit = Fit::of(&experiment.board);
            let ranking = fit.ranking();
            let best = ranking.iter().find(|standing| standing.name != champion).zip(fit.worst(champion));
            against_best.push(best.map(|(best, own)| (fit.ratio(own, best.worst), best.name.to_owned())));
            let rivals: Vec<_> = (ranking.iter().filter(|standing| standing.name != champion))
                .map(|standing| Rival {
                    name: standing.name,
                    time: standing.worst.time.duration(),
                    takes_every_size: (self.problem.variant(standing.name))
                        .is_ok_and(|variant| variant.about.max_n >= largest),
                })
                .collect();
            let hopeful = hopeful(&rivals);
            entered.retain(|one| one.name() == champion || hopeful.contains(&one.name()));
        }

        entered.retain(|one| one.name() == champion);
        let tests = vec![self.test(generator, largest)?, self.test(generator, (largest / 10).max(1))?];
        let experiment = self.measure(tests, &entered, &StoppingRule::against_the_first_cell(1))?;
        let fit = Fit::of(&experiment.board);
        let [large, small] = fit.all() else { anyhow::bail!("{champion} does not take n = {largest}") };
        let words = ["solve", self.problem.spec.name, "--variant", champion].map(Into::into);
        let solve = Launch::new([own_executable()?].into_iter().chain(words), Limits::wall_only(CALL_LIMIT));
        let finished = solve.reading(experiment.tests[0].input.path()).run()?;
        finished.failure().map_or(Ok(()), Err)?;
        let resident = Some(Bytes(finished.usage.resources.peak_bytes));
        Ok(Row { generator: generator.name, against_best, times: [large.time, small.time], resident })
    }
}

struct Rival<'a> {
    name: &'a str,
    time: Duration,
    takes_every_size: bool,
}

/// Only one that stays to the end sets the pace, or the largest sizes could be left with no rival.
fn hopeful<'a>(rivals: &[Rival<'a>]) -> Vec<&'a str> {
    let pace = rivals.iter().filter(|rival| rival.takes_every_size).map(|rival| rival.time).min();
    let bound = pace.map_or(Duration::MAX, |pace| pace.mul_f64(HOPELESS.1).max(HOPELESS.0));
    rivals.iter().filter(|rival| rival.time < bound).map(|rival| rival.name).collect()
}

#[cfg(test)]
mod tests {
    use super::{Duration, Rival, hopeful};

    #[test]
    fn a_leader_with_a_size_limit_puts_no_one_out() {
        let rivals =
            [("limited", 10, false), ("lasting", 40, true), ("close", 60, true), ("slow", 200, true)].map(
                |(name, millis, takes_every_size)| Rival {
                    name,
                    time: Duration::from_millis(millis),
                    takes_every_size,
                },
            );
        assert_eq!(hopeful(&rivals), ["limited", "lasting", "close"]);
    }
}
