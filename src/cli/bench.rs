//! `cargo bench`.

use super::compare::{self, ThresholdOptions};
use super::rank::RunOptions;
use super::{Status, print, print_blocks};
use crate::lab::baseline::Baseline;
use crate::lab::cargo::BenchTarget;
use crate::lab::problem::Lab;
use crate::lab::rank::Choice;
use crate::os::console::{tell, warn};
use crate::report::stored::compare_runs;
use crate::report::{comparison, terminal};
use anyhow::Result;
use clap::Parser;

/// Check, time, count and rank every variant, and write a report.
#[derive(Parser)]
#[command(bin_name = "cargo bench --")]
struct Options {
    /// Keep what has any of these in its PROBLEM/VARIANT/GENERATOR
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// A filter must be a whole PROBLEM/VARIANT/GENERATOR
    #[arg(long)]
    exact: bool,
    /// Print what would be measured, and stop
    #[arg(long)]
    list: bool,
    /// Show which lines of each variant take the time, and write reports/profile, in place of a ranking
    #[arg(long, conflicts_with_all = ["baseline", "save_baseline", "seconds"])]
    profile: bool,
    #[command(flatten)]
    run: RunOptions,
    /// Also keep this run under a name, in reports/baselines
    #[arg(long, value_name = "NAME")]
    save_baseline: Option<String>,
    /// Compare this run with the one of that name, and fail on a regression
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    #[command(flatten)]
    thresholds: ThresholdOptions,
}

pub fn run(lab: &Lab, target: BenchTarget) -> Result<Status> {
    // Cargo passes this under `cargo bench`, and not under `cargo test --all-targets`.
    let (marks, arguments): (Vec<_>, Vec<_>) =
        std::env::args_os().partition(|argument| argument == "--bench");
    if marks.is_empty() {
        tell("the lab measures only under `cargo bench`");
        return Ok(Status::Fine);
    }
    let mut options = Options::parse_from(arguments);
    lab.check_registry()?;
    let choice =
        Choice { filters: options.filters, is_exact: options.exact, n: options.run.n, ..Choice::default() };
    let cargo = target.cargo();
    if cargo.as_ref().is_ok_and(|cargo| !cargo.runs_alone) && choice.matches_nothing(lab) {
        tell(format_args!("nothing in {} matches the filter", target.crate_name));
        return Ok(Status::Fine);
    }
    let cargo =
        cargo.inspect_err(|error| warn(format_args!("there is only one code layout: {error:#}"))).ok();
    options.run.own_folder = cargo.as_ref().filter(|cargo| cargo.shares_its_folder).and_then(|cargo| {
        // A folder that was named for this target alone is its own already.
        (options.run.out.is_none() || !cargo.runs_alone).then(|| cargo.bench.clone())
    });
    if options.list {
        let ids = choice.requests(lab)?.into_iter().flat_map(|request| request.ids());
        return print(ids.map(|id| format!("{id}: benchmark\n")).collect::<String>()).map(|_| Status::Fine);
    }
    if options.profile {
        return options.run.profile(lab, &choice);
    }
    let old = options.baseline.map(|name| Baseline::named(&name, cargo.as_ref())?.load()).transpose()?;
    let new = options.save_baseline.map(|name| Baseline::named(&name, cargo.as_ref())).transpose()?;

    let measured = options.run.rank(lab, &choice, cargo)?;
    let saved = new.filter(|_| !measured.is_interrupted).map_or(Ok(()), |new| new.save(&measured.record));
    let status = options.run.conclude(&measured).and_then(|status| saved.map(|()| status))?;
    let Some(old) = old else { return Ok(status) };
    let found = compare_runs(&old, &measured.record, options.thresholds.thresholds())?;
    if options.run.json {
        terminal::render(&comparison::blocks(&found)).lines().for_each(tell);
    } else {
        print("\n").and_then(|_| print_blocks(&comparison::blocks(&found)))?;
    }
    Ok(Status::finding_if(compare::status(&found)? == Status::Finding || status == Status::Finding))
}
