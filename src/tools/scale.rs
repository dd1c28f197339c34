//! How the default variant holds up from tiny cases to very large ones.

use super::{juries, was_interrupted};
use crate::analysis::{Fit, Ratio};
use crate::contender::{
    Contender, Outcome, Placement, ProgramContender, VariantContender, Workshop, borrowed,
};
use crate::engine::rounds::Plan;
use crate::engine::{Engine, Goal, Heat};
use crate::model::units::{Bytes, Nanos};
use crate::problem::{AnyGenerator, AnyProblem, AnyVariant, Test, sweep_sizes};
use crate::sys::console::stage;
use crate::sys::process::Limits;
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
    let (champion, workshop) = (problem.variant_or_default(None)?, Workshop::plain(CALL_LIMIT)?);
    let contenders: Vec<_> =
        problem.variants.iter().map(|variant| VariantContender::new(problem, variant, &workshop)).collect();
    let mut jury = juries::of_variants(problem, &[], &workshop);
    jury.witnesses.clear();
    let mut scaling = Scaling { problem, champion, engine: Engine::new(borrowed(&contenders), jury) };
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

    fn measure(&mut self, tests: Vec<Test>, entered: &[&'a dyn Contender], goal: &Goal) -> Result<Heat> {
        let mut heat = Heat::default();
        self.engine.check(&mut heat, tests, entered, &ProgressBar::hidden())?;
        let call = heat
            .board
            .cells_of(self.champion.name())
            .next()
            .map_or(Duration::ZERO, |cell| cell.rough_time().duration());
        self.engine.time(&mut heat, goal, &Plan::silent(LEAST_BUDGET.max(call * CALLS_IN_A_BUDGET), 1))?;
        match self.engine.entrants().into_iter().find_map(|entrant| Some((entrant.failure?, entrant.name))) {
            Some((failure, name)) => Err(anyhow::Error::new(failure).context(name)),
            None => Ok(heat),
        }
    }

    fn row(&mut self, generator: &AnyGenerator, sizes: &[usize]) -> Result<Row> {
        let (champion, mut entered, mut against_best) =
            (self.champion.name(), self.engine.sound(), Vec::new());
        let largest = *sizes.last().context("the problem takes no size from 10 to a million")?;
        let goal = Goal { places: 3, finest_reach: 0.03, ..Goal::default() };
        for &n in sizes {
            let heat = self.measure(vec![self.test(generator, n)?], &entered, &goal)?;
            let fit = Fit::of(&heat.board);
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
        let heat = self.measure(tests, &entered, &Goal::against_the_first_cell(1))?;
        let fit = Fit::of(&heat.board);
        let [large, small] = fit.all() else { anyhow::bail!("{champion} does not take n = {largest}") };
        let solve = ProgramContender::solving(self.problem, self.champion)?;
        let solve =
            ProgramContender::new(champion.to_owned(), Ok(solve), Limits::wall_only(CALL_LIMIT), None);
        let resident = match solve.answer(&heat.tests[0], Placement::default())?.outcome {
            Outcome::Done(sample) => sample.peak,
            Outcome::Skipped(_) => None,
            Outcome::Failed(failure) => return Err(failure.into()),
        };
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
