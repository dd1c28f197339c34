//! `cargo bench`.

use super::flags::Flags;
use super::output::{Printed, conclude};
use super::run::RunOptions;
use super::{Status, libtest, print, thresholds};
use crate::baseline::Baseline;
use crate::problem::Lab;
use crate::rank::Choice;
use crate::sides::SideRequest;
use anyhow::Result;
use constlab_measure::os::console::{tell, warn};
use constlab_measure::stats::compare::compare_sides;
use constlab_report::Report;
use constlab_report::comparison::compare_runs;
use constlab_revisions::Build;
use constlab_revisions::cargo::BenchTarget;
use std::ffi::OsString;

const USAGE: &str = "Check, time, count and rank every variant, and write a report

Usage: cargo bench -- [OPTIONS] [FILTER]...

A run keeps what has any FILTER in its PROBLEM/VARIANT/GENERATOR.";

fn declared() -> getopts::Options {
    let mut flags = RunOptions::flags();
    flags.optflag("", "exact", "A filter must be a whole PROBLEM/VARIANT/GENERATOR");
    flags.optflag("", "list", "Print what would be measured, and stop");
    flags.optflag("", "profile", "Show which lines of each variant take the time, in place of a ranking");
    flags.optflag("", "asm", "With --profile, also show the instructions of the hot loops");
    flags.optopt("", "save-baseline", "Also keep this run under a name, in reports/baselines", "NAME");
    flags.optopt(
        "",
        "baseline",
        "Compare this run with the one of that name, and fail on a regression",
        "NAME",
    );
    flags.optopt("", "against", "Time this git revision in the same rounds, and fail on a regression", "REV");
    flags.optmulti(
        "",
        "build",
        "Time another build in the same rounds, such as native=target-cpu=native,lto=fat. It may be given several times",
        "NAME=SETTINGS",
    );
    flags.optflag(
        "",
        "one-layout",
        "Link nothing again, which is quicker under LTO. A gap may then be luck in where the code landed",
    );
    flags.optopt(
        "",
        "output-format",
        "bencher: print each time as libtest does, for CI dashboards",
        "FORMAT",
    );
    thresholds::declare(&mut flags);
    libtest::declare(&mut flags);
    flags
}

pub fn run(lab: &Lab, target: BenchTarget, arguments: &[OsString]) -> Result<Status> {
    let Some(flags) = Flags::read(declared(), USAGE, arguments)? else { return Ok(Status::Fine) };
    flags.exclude("profile", &["baseline", "save-baseline", "seconds", "against", "build"])?;
    flags.exclude("against", &["baseline", "save-baseline"])?;
    flags.exclude("build", &["baseline", "save-baseline"])?;
    anyhow::ensure!(flags.has("profile") || !flags.has("asm"), "--asm needs --profile");
    flags.exclude("output-format", &["json", "profile"])?;
    let is_bencher = flags
        .value("output-format", |format| {
            anyhow::ensure!(format == "bencher", "the only format is bencher");
            Ok(())
        })?
        .is_some();
    let mut options = RunOptions::from_flags(&flags)?;
    let thresholds = thresholds::from_flags(&flags)?;

    // One --build may be followed by several.
    let (mut builds, mut filters) = (flags.all("build"), flags.words().to_vec());
    builds.extend(filters.extract_if(.., |word| flags.has("build") && word.contains('=')));
    let builds = builds.iter().map(|text| text.parse()).collect::<Result<Vec<Build>>>()?;
    let sides =
        SideRequest { against: flags.text("against"), builds, has_one_layout: flags.has("one-layout") };

    lab.check_registry()?;
    let choice = Choice {
        filters,
        is_exact: flags.has("exact"),
        skips: flags.all("skip"),
        n: options.n,
        ..Choice::default()
    };
    if flags.has("ignored") {
        return Ok(Status::Fine);
    }
    if flags.has("list") || libtest::is_testing(&flags) {
        // A filter is for all the tests of a workspace, so it need match nothing here.
        let requests = if choice.matches_nothing(lab) { Vec::new() } else { choice.requests(lab)? };
        if !flags.has("list") {
            return libtest::test(&requests);
        }
        let ids = requests.iter().flat_map(|request| request.ids());
        return print(ids.map(|id| format!("{id}: benchmark\n")).collect::<String>()).map(|_| Status::Fine);
    }
    let cargo = target.cargo();
    if cargo.as_ref().is_ok_and(|cargo| !cargo.runs_alone) && choice.matches_nothing(lab) {
        tell(format_args!("nothing in {} matches the filter", target.crate_name));
        return Ok(Status::Fine);
    }
    let cargo = if sides.is_empty() { cargo } else { Ok(cargo?) };
    let cargo =
        cargo.inspect_err(|error| warn(format_args!("there is only one code layout: {error:#}"))).ok();
    options.own_folder = cargo.as_ref().filter(|cargo| cargo.shares_its_folder).and_then(|cargo| {
        // A folder that was named for this target alone is its own already.
        (options.out.is_none() || !cargo.runs_alone).then(|| cargo.bench.clone())
    });

    if flags.has("profile") {
        #[cfg(feature = "profile")]
        return super::profile::run(lab, &choice, &options, flags.has("asm"));
        #[cfg(not(feature = "profile"))]
        anyhow::bail!(
            r#"--profile needs a feature. In Cargo.toml, add this to constlab's entry: features = ["profile"]"#
        );
    }

    let baseline = |flag| flags.text(flag).map(|name| Baseline::named(&name, cargo.as_ref())).transpose();
    let old = baseline("baseline")?.map(|old| old.load()).transpose()?;
    let new = baseline("save-baseline")?;
    options.has_baseline = old.is_some() || new.is_some();
    let has_sides = !sides.is_empty();
    let measured = options.rank(lab, &choice, cargo, sides)?;
    let saved = new.filter(|_| !measured.is_interrupted).map_or(Ok(()), |new| new.save(&measured.record));
    let report = Report::of(&measured.record);
    let found = match old.filter(|_| !measured.is_interrupted) {
        Some(old) => Some(compare_runs(&old, &measured.record, thresholds)?),
        None => has_sides.then(|| compare_sides(&report.findings, thresholds).unwrap_or_default()),
    };
    let printed = if is_bencher { Printed::Bencher } else { options.json.then(|| report.json()).into() };
    let status = conclude(&report, &measured, found.as_ref(), printed, &options.report_folder())?;
    saved.map(|()| status)
}
