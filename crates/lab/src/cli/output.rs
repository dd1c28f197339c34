//! Stores and prints the result of a run.

use super::{Status, print, print_blocks};
use anyhow::{Result, ensure};
use constlab_measure::engine::Measured;
use constlab_measure::os::console::{tell, warn};
use constlab_measure::os::process::interrupt::Interrupted;
use constlab_measure::record::CollectVec;
use constlab_measure::stats::compare::Comparison;
use constlab_report::{Report, comparison, folder, json, markdown, terminal};
use serde_json::Value;
use std::path::Path;

/// As the value of `--out`: Markdown on standard output, and no files.
pub const STANDARD_OUTPUT: &str = "-";

pub fn is_standard_output(out: &Path) -> bool {
    out == Path::new(STANDARD_OUTPUT)
}

/// What goes to standard output.
pub enum Printed {
    ForPeople,
    Json(Value),
    /// libtest's lines, which CI dashboards read.
    Bencher,
}

impl From<Option<Value>> for Printed {
    fn from(json: Option<Value>) -> Self {
        json.map_or(Self::ForPeople, Self::Json)
    }
}

/// Where a program is to read the output, what is for people goes to standard error.
pub fn print_report(
    report: &Report<'_>,
    found: Option<&Comparison>,
    printed: impl Into<Printed>,
    out: &Path,
) -> Result<()> {
    match (printed.into(), found) {
        (Printed::Bencher, _) => {
            let blocks = report.brief().into_iter().chain(found.into_iter().flat_map(comparison::blocks));
            terminal::render(&Vec::from_iter(blocks)).lines().for_each(tell);
            print(report.bencher()).map(drop)
        }
        (Printed::Json(mut json), _) => {
            let blocks = found.into_iter().flat_map(comparison::blocks).chain(report.warnings());
            terminal::render(&Vec::from_iter(blocks)).lines().filter(|line| !line.is_empty()).for_each(tell);
            found.into_iter().for_each(|found| json["comparison"] = comparison::json(found));
            print(json::text(&json)).map(drop)
        }
        (Printed::ForPeople, Some(found)) if is_standard_output(out) => {
            print(comparison::summary(found, &report.record.notes)).map(drop)
        }
        (Printed::ForPeople, None) if is_standard_output(out) => {
            print(folder::scrub::text(&markdown::render(&report.brief()))).map(drop)
        }
        (Printed::ForPeople, None) => print_blocks(&report.brief()),
        (Printed::ForPeople, Some(found)) => {
            // A ranking that mixes two revisions says nothing that the comparison has not.
            let mut contenders = report.record.problems.iter().flat_map(|run| &run.contenders);
            let has_older_side =
                contenders.any(|one| one.counterpart.as_ref().is_some_and(|other| other.is_older));
            let rest = if has_older_side { report.warnings() } else { report.brief() };
            print_blocks(&comparison::blocks(found).into_iter().chain(rest).collect_vec())
        }
    }
}

/// Stores a run and prints it. Neither is lost if the other fails. An interrupted run is only printed.
pub fn conclude(
    report: &Report<'_>,
    measured: &Measured,
    found: Option<&Comparison>,
    printed: impl Into<Printed>,
    out: &Path,
) -> Result<Status> {
    let written = if measured.is_interrupted {
        tell("This is what was measured so far. It is not stored, and replaces nothing.");
        Err(Interrupted.into())
    } else if is_standard_output(out) {
        Ok(())
    } else {
        report.write(
            pages,
            found.map(|found| comparison::summary(found, &report.record.notes)),
            out,
            &measured.given,
        )
    };
    written.and(print_report(report, found, printed, out))?;
    ensure!(!measured.record.has_judged_nothing(), "the checker itself failed, so nothing could be judged");
    match measured.record.has_failure() {
        true => Ok(Status::Finding),
        false => found.map_or(Ok(Status::Fine), status_of),
    }
}

pub fn status_of(found: &Comparison) -> Result<Status> {
    found.warnings.iter().for_each(warn);
    if !found.regressions.is_empty() {
        return Ok(Status::Finding);
    }
    ensure!(
        !found.compared_nothing(),
        "nothing was compared: the two sides share no time or count of the same contender on the same input, built the same way"
    );
    ensure!(
        !found.may_hide_a_regression,
        "some figures rose, but there is no verdict on them; \"No verdict\" says why"
    );
    Ok(Status::Fine)
}

#[cfg(feature = "pages")]
use constlab_pages::files as pages;

#[cfg(not(feature = "pages"))]
fn pages(_: &Report<'_>) -> Result<folder::Files> {
    tell(r#"For a page with charts, add this to constlab's entry in Cargo.toml: features = ["report"]"#);
    Ok(Vec::new())
}
