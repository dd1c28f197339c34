//! Every cell of a record as one row, in base units.

use anyhow::Result;
use constlab_measure::record::text::printable;
use constlab_measure::record::units::Nanos;
use constlab_measure::record::{Board, ProblemRun};
use constlab_measure::stats::{Estimate, Findings, Measure};
use constlab_report::document::shown;
use serde::Serialize;

#[derive(Default, Serialize)]
struct Row {
    problem: String,
    board: &'static str,
    n: Option<usize>,
    contender: String,
    input: String,
    status: String,
    cases: Option<usize>,
    median_ns: Option<f64>,
    cpu_median_ns: Option<f64>,
    samples: Option<usize>,
    peak_bytes: Option<u64>,
    timed_path: String,
    instructions: Option<u64>,
    first_level_misses: Option<u64>,
    last_level_misses: Option<u64>,
    branch_misses: Option<u64>,
    counted_path: String,
    /// The figure that is shown and ranked. `median_ns` is that of the raw runs.
    time_ns: Option<f64>,
    system_ns: Option<f64>,
    page_faults: Option<f64>,
    item_ns: Option<f64>,
    set_up_ns: Option<f64>,
    allocations: Option<u64>,
}

pub fn render(all: &[Findings<'_>]) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for Findings { run, fits, sweep } in all {
        for (kind, fit) in
            fits.iter().map(|fit| ("ranking", fit)).chain(sweep.iter().map(|fit| ("sweep", fit)))
        {
            let board = fit.board;
            let start = |contender: &str, status: String| Row {
                board: kind,
                n: board.n,
                ..row(run, contender, &status)
            };
            for estimate in fit.all() {
                writer.serialize(with_figures(
                    start(&estimate.cell.contender, "ok".to_owned()),
                    board,
                    estimate,
                ))?;
            }
            for skip in &board.skips {
                writer.serialize(start(&skip.contender, format!("skipped: {}", skip.reason)))?;
            }
        }
        for (name, failure) in run.failed() {
            writer.serialize(row(run, name, &format!("failed: {failure}")))?;
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn row(run: &ProblemRun, contender: &str, status: &str) -> Row {
    Row { problem: text(&run.name), contender: text(contender), status: text(status), ..Row::default() }
}

fn with_figures(row: Row, board: &Board, estimate: &Estimate<'_>) -> Row {
    let cell = estimate.cell;
    let counts = cell.counts.as_ref();
    Row {
        input: text(&cell.input),
        cases: board.inputs.iter().find(|input| input.name == cell.input).and_then(|input| input.cases),
        median_ns: Some(Nanos::rounded(cell.rough_time().0).0),
        cpu_median_ns: Nanos::median(&cell.cpu_times).map(|time| time.0),
        samples: Some(cell.timed_runs()),
        peak_bytes: cell.peak.map(|peak| peak.0),
        timed_path: text(&shown(cell.vector_path.as_ref())),
        instructions: counts.map(|counts| counts.instructions),
        first_level_misses: counts.and_then(|counts| counts.first_level_misses),
        last_level_misses: counts.and_then(|counts| counts.last_level_misses),
        branch_misses: counts.and_then(|counts| counts.branch_misses),
        counted_path: text(&shown(counts.and_then(|counts| counts.vector_path.as_ref()))),
        time_ns: Some(estimate.time.0),
        system_ns: Measure::SystemTime.of(estimate),
        page_faults: Measure::PageFaults.of(estimate),
        item_ns: board.per_item(&cell.input, estimate.time).map(|time| time.0),
        set_up_ns: Nanos::median(&cell.set_up_times).map(|time| time.0),
        allocations: cell.allocations,
        ..row
    }
}

/// A spreadsheet would run a field that starts like a formula.
fn text(field: &str) -> String {
    let field = printable(field);
    if field.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{field}") } else { field }
}
