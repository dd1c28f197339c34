//! `constlab calibrate`.

use super::{Status, print_blocks};
use crate::Lab;
use crate::console::stage;
use crate::measure::calibrate::{BASE_CALLS, trial, with_other_cores_busy};
use crate::problem::AnyProblem;
use crate::report::{Block, Table};
use crate::stats::{Ratio, median};
use crate::units::times;
use anyhow::{Context, Result};

#[derive(clap::Args)]
pub struct Options {
    /// Whose default variant is the workload [default: the first]
    problem: Option<String>,
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=10_000))]
    trials: u64,
}

type Experiment = (&'static str, u32, &'static str, fn(Ratio) -> bool);

const EXPERIMENTS: [Experiment; 2] = [
    ("identical code", BASE_CALLS, "tie", Ratio::is_tie),
    ("5% more work", BASE_CALLS + BASE_CALLS / 20, "slower", Ratio::is_above_one),
];

pub fn run(lab: &Lab, options: &Options) -> Result<Status> {
    let problem =
        *lab.problems_or_all(options.problem.as_deref())?.first().context("the lab has no problems")?;
    let mut table = Table::new()
        .texts(["Other cores", "Second side", "Right verdict"])
        .figures(["Given", "Median ratio"]);
    let idle = experiments(problem, "idle", options.trials, &mut table)?;
    let busy = with_other_cores_busy(|| experiments(problem, "busy", options.trials, &mut table))?;
    let verdict = if idle && busy {
        "Every verdict was right at least 19 times in 20."
    } else {
        "Close results cannot be trusted on this machine now."
    };
    print_blocks(&[table.into_block(), Block::text(verdict)])?;
    Ok(Status::finding_if(!(idle && busy)))
}

fn experiments(problem: &AnyProblem, load: &str, trials: u64, table: &mut Table) -> Result<bool> {
    let mut holds = true;
    for (name, calls, verdict, is_right) in EXPERIMENTS {
        let bar = stage(format_args!("{name}, other cores {load}"), trials as usize);
        let ratios: Vec<_> = bar
            .wrap_iter(1..=trials)
            .filter_map(|seed| trial(problem, calls, seed).transpose())
            .collect::<Result<_>>()?;
        let right = ratios.iter().filter(|&&ratio| is_right(ratio)).count() as u64;
        holds &= 20 * right >= 19 * trials;
        let typical = median(ratios.iter().map(|ratio| ratio.estimate)).map(times).unwrap_or_default();
        table.push([
            load.to_owned(),
            name.to_owned(),
            verdict.to_owned(),
            format!("{right} of {trials}"),
            typical,
        ]);
    }
    Ok(holds)
}
