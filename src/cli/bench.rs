//! `cargo bench`.

use super::output::conclude;
use super::rank::RunOptions;
use super::thresholds::ThresholdOptions;
use super::{Status, print};
use crate::lab::baseline::Baseline;
use crate::lab::cargo::BenchTarget;
use crate::lab::problem::Lab;
use crate::lab::rank::Choice;
use crate::lab::sides::{Build, SideRequest};
use crate::os::console::{tell, warn};
use crate::report::Report;
use crate::report::comparison::compare_runs;
use crate::stats::compare::compare_sides;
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
    #[arg(long, conflicts_with_all = ["baseline", "save_baseline", "seconds", "against", "builds"])]
    profile: bool,
    /// With --profile, also show the instructions of the hot loops
    #[arg(long, requires = "profile")]
    asm: bool,
    #[command(flatten)]
    run: RunOptions,
    /// Also keep this run under a name, in reports/baselines
    #[arg(long, value_name = "NAME")]
    save_baseline: Option<String>,
    /// Compare this run with the one of that name, and fail on a regression
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// Time this git revision in the same rounds, and fail on a regression
    #[arg(long, value_name = "REV", conflicts_with_all = ["baseline", "save_baseline"])]
    against: Option<String>,
    /// Time another build in the same rounds, such as native=target-cpu=native,lto=fat. It may be given several times
    #[arg(long = "build", value_name = "NAME=SETTINGS", conflicts_with_all = ["baseline", "save_baseline"])]
    builds: Vec<Build>,
    /// Link nothing again, which is quicker under LTO. A gap may then be luck in where the code landed
    #[arg(long)]
    one_layout: bool,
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
    // One --build may be followed by several.
    let has_builds = !options.builds.is_empty();
    for word in options.filters.extract_if(.., |word| has_builds && word.contains('=')) {
        options.builds.push(word.parse()?);
    }
    lab.check_registry()?;
    let choice =
        Choice { filters: options.filters, is_exact: options.exact, n: options.run.n, ..Choice::default() };
    let cargo = target.cargo();
    if cargo.as_ref().is_ok_and(|cargo| !cargo.runs_alone) && choice.matches_nothing(lab) {
        tell(format_args!("nothing in {} matches the filter", target.crate_name));
        return Ok(Status::Fine);
    }
    let sides =
        SideRequest { against: options.against, builds: options.builds, has_one_layout: options.one_layout };
    let cargo = if sides.is_empty() { cargo } else { Ok(cargo?) };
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
        return options.run.profile(lab, &choice, options.asm);
    }
    let old = options.baseline.map(|name| Baseline::named(&name, cargo.as_ref())?.load()).transpose()?;
    let new = options.save_baseline.map(|name| Baseline::named(&name, cargo.as_ref())).transpose()?;

    options.run.has_baseline = old.is_some() || new.is_some();
    let has_sides = !sides.is_empty();
    let measured = options.run.rank(lab, &choice, cargo, sides)?;
    let saved = new.filter(|_| !measured.is_interrupted).map_or(Ok(()), |new| new.save(&measured.record));
    let (report, thresholds) = (Report::of(&measured.record), options.thresholds.thresholds());
    let found = match old.filter(|_| !measured.is_interrupted) {
        Some(old) => Some(compare_runs(&old, &measured.record, thresholds)?),
        None => has_sides.then(|| compare_sides(&report.findings, thresholds).unwrap_or_default()),
    };
    let json = options.run.json.then(|| report.json());
    conclude(&report, &measured, found.as_ref(), json, &options.run.report_folder())
        .and_then(|status| saved.map(|()| status))
}
