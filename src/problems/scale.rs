//! How the default variant holds up from tiny cases to very large ones.

use anyhow::{Context, Result};
use constlab_lab::contender::{VariantContender, WorkerConfig};
use constlab_lab::problem::{AnyGenerator, AnyProblem, sweep_sizes};
use constlab_lab::sweep::{Sweep, call_time};

use constlab_measure::engine::{Experiment, Goal, Plan, was_interrupted};
use constlab_measure::os::console::Progress;
use constlab_measure::os::console::stage;
use constlab_measure::os::process::{Launch, Limits, own_executable};
use constlab_measure::record::Board;
use constlab_measure::record::units::{Bytes, Nanos};
use constlab_measure::stats::{Fit, Ratio};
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
    let contenders = VariantContender::sharing_processes(contenders);
    let mut sweep = Sweep::new(problem, &contenders, 1);
    let bar = stage(
        format_args!("{}: measuring each generator at {} sizes", problem.spec.name, sizes.len()),
        problem.generators.len(),
    );
    let mut rows = Vec::new();
    let is_interrupted =
        was_interrupted(bar.over(problem.generators.iter()).try_for_each(|generator| {
            row(&mut sweep, problem, generator, &sizes).map(|row| rows.push(row))
        }))?;
    Ok(Scale { champion: champion.name(), sizes, rows, is_interrupted })
}

fn row(
    sweep: &mut Sweep<'_>,
    problem: &AnyProblem,
    generator: &AnyGenerator,
    sizes: &[usize],
) -> Result<Row> {
    let champion = problem.variant_or_default(None)?.name();
    let largest = *sizes.last().context("the problem takes no size from 10 to a million")?;
    let goes_on = |boards: &[Board], _, name: &str| {
        let Some(last) = boards.last().filter(|_| name != champion) else { return true };
        let rivals = problem.variants.iter().filter(|rival| rival.name() != champion).filter_map(|rival| {
            let takes_every_size = rival.about.max_n >= largest;
            Some(Rival { name: rival.name(), time: call_time(last, rival.name())?, takes_every_size })
        });
        hopeful(&Vec::from_iter(rivals)).contains(&name)
    };
    let budget = |board: &Board, _| {
        LEAST_BUDGET.max(call_time(board, champion).unwrap_or_default() * CALLS_IN_A_BUDGET)
    };
    let mut boards = Vec::new();
    sweep.run((generator, sizes), &mut boards, goes_on, budget)?;
    let against_best = boards.iter().map(Fit::of).map(|fit| {
        let best = fit.ranking().into_iter().find(|standing| standing.name != champion)?;
        Some((fit.ratio(fit.worst(champion)?, best.worst), best.name.to_owned()))
    });
    let against_best = against_best.collect();

    // Two sizes of the sweep would differ by the machine's drift, so these share their rounds.
    let tests = [largest, (largest / 10).max(1)].map(|n| {
        let mut test = problem.generated_test(generator, generator.sizes(&problem.spec, n), sweep.seed)?;
        test.about.name += &format!(" at n = {n}");
        Ok(test)
    });
    let (engine, mut experiment) = (&mut sweep.engine, Experiment::default());
    let entered = Vec::from_iter(engine.sound().into_iter().filter(|one| one.name() == champion));
    engine.check(
        &mut experiment,
        tests.into_iter().collect::<Result<_>>()?,
        &entered,
        &Progress::hidden(),
    )?;
    let plan = Plan::silent(budget(&experiment.board, 1), sweep.seed);
    engine.time(&mut experiment, &Goal::first_cell_against(1), &plan)?;
    if let Some((failure, name)) =
        engine.infos().into_iter().find_map(|info| Some((info.failure?, info.name)))
    {
        return Err(anyhow::Error::new(failure).context(name));
    }
    let fit = Fit::of(&experiment.board);
    let [large, small] = fit.all() else { anyhow::bail!("{champion} does not take n = {largest}") };
    let words = ["solve", problem.spec.name, "--variant", champion].map(Into::into);
    let solve = Launch::new([own_executable()?].into_iter().chain(words), Limits::wall_only(CALL_LIMIT));
    let finished = Launch { input: Some(experiment.tests[0].input.path()), ..solve }.run()?;
    finished.failure().map_or(Ok(()), Err)?;
    let resident = finished.usage.resources.peak;
    Ok(Row { generator: generator.name, against_best, times: [large.time, small.time], resident })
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
