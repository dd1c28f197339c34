//! `constlab calibrate`.

use super::{Status, print_blocks, seconds};
use anyhow::Result;
use constlab_lab::cli::thresholds::share;
use constlab_lab::problem::Lab;
use constlab_measure::record::average::median;
use constlab_measure::record::units::{Nanos, percent};
use constlab_programs::built_in::Catalog;
use constlab_programs::calibrate::{Request, Series, calibrate};
use constlab_programs::race::DEFAULT_BUDGET;
use constlab_report::{Block, Entry, Table};
use std::time::Duration;

#[derive(clap::Args)]
pub struct Options {
    /// Whose default variant is the work [default: a chain of multiplications]
    problem: Option<String>,
    /// How many races, on an idle machine and again on a busy one
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=10_000))]
    trials: u64,
    /// The budget of each race [default: 30]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// How much more work the third program does. On the busy machine it is twice this
    #[arg(long, value_name = "PERCENT", default_value = "1", value_parser = share)]
    extra: f64,
}

pub fn run(lab: &Lab, options: &Options) -> Result<Status> {
    let problems = super::Problems::of(lab);
    let problem = options.problem.as_deref().map(|name| problems.built_in(name)).transpose()?;
    let (budget, extra) = (options.seconds.unwrap_or(DEFAULT_BUDGET), [options.extra, 2.0 * options.extra]);
    let both = calibrate(&Request { problem, trials: options.trials, budget, extra })?;
    let titles = ["Identical programs tie", "More work", "It ranks lower", "Median ratio", "A race took"];
    let mut table = Table::new().texts(["Other cores"]).figures(titles);
    for series in &both {
        let of_all = |count: u64| Entry::from(format!("{count} of {}", options.trials));
        let ratio = median(series.ratios.iter().copied()).map(Entry::times);
        let load = if series.is_busy { "busy" } else { "idle" };
        table.push([
            load.into(),
            of_all(series.ties),
            percent(series.extra).into(),
            of_all(series.found),
            ratio.into(),
            Nanos::from(series.time).into(),
        ]);
    }
    let holds = both.iter().all(Series::holds);
    let verdict = match holds {
        true => {
            "Identical programs tied at least 19 times in 20, and more work was found at least 18 times in 20."
        }
        false => "Gaps this small cannot be trusted on this machine now.",
    };
    print_blocks(&[table.into_block(), Block::text(verdict)])?;
    Ok(Status::finding_if(!holds))
}
