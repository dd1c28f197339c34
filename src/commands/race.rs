//! `constlab race`.

use super::options::InputOptions;
use super::{DEFAULT_OUT, Status, command_line, conclude, is_standard_output, seconds};
use anyhow::Result;
use constlab_lab::problem::Lab;
use constlab_measure::record::ProblemRun;
use constlab_measure::stats::Findings;
use constlab_programs::parameters::{Parameter, Sweep};
use constlab_programs::race::{DEFAULT_BUDGET, Raced, Request, race};
use constlab_report::{Report, json};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: InputOptions,
    /// Enter a built-in variant, as a process
    #[arg(long = "variant", value_name = "NAME", requires = "problem")]
    variants: Vec<String>,
    /// Enter a source once for each value of a #define, const or constexpr. It may be given several times
    #[arg(long = "param", value_name = "NAME=V,V...", requires = "programs")]
    parameters: Vec<Parameter>,
    /// Enter a source once for each --flags, which follow the compiler's usual ones
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, requires = "programs")]
    flags: Vec<String>,
    /// The most time to spend on timing, after one checking pass [default: 30]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Also count instructions, with Valgrind
    #[arg(long)]
    instructions: bool,
    /// Where to write the record, the report and failing inputs
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT)]
    out: PathBuf,
    /// Print the ranking as JSON
    #[arg(long)]
    json: bool,
    /// With none, the solutions of the package that --problem names
    #[arg(value_name = "PROGRAM", required_unless_present = "problem")]
    programs: Vec<String>,
}

pub fn run(lab: &Lab, options: Options) -> Result<Status> {
    let (setup, selection) = options.inputs.into_parts();
    let request = Request {
        setup,
        selection,
        variants: options.variants,
        programs: options.programs,
        sweep: Sweep { parameters: options.parameters, flags: options.flags },
        budget: options.seconds.unwrap_or(DEFAULT_BUDGET),
        counts_instructions: options.instructions,
        out: if is_standard_output(&options.out) { DEFAULT_OUT.into() } else { options.out.clone() },
        command: command_line("constlab"),
    };
    let Raced { mut measured, typed_names } = race(&super::Problems::of(lab), &request)?;
    measured.record.machine.commit = super::built_from();
    let report = Report::of(&measured.record);
    conclude(
        &report,
        &measured,
        None,
        options.json.then(|| race_json(&report.findings[0], &typed_names)),
        &options.out,
    )
}

/// `typed` are the contenders' names as the user gave them, before repeats were numbered.
fn race_json(findings: &Findings<'_>, typed: &[String]) -> Value {
    let mut race = json!({ "ranking": json::ranking(findings) });
    extend_json(findings.run, &mut race);
    for row in race["ranking"].as_array_mut().into_iter().flatten() {
        let place = findings.run.contenders.iter().position(|contender| row["name"] == *contender.name);
        row["name"] = json!(place.map(|place| &typed[place]));
    }
    race
}

/// Adds to the JSON of a race, and to each row of its ranking.
fn extend_json(run: &ProblemRun, race: &mut Value) {
    let Some(matrix) = &run.matrix else { return };
    let seconds = |time: constlab_measure::record::units::Nanos| time.0 / 1e9;
    race["time_limit"] = json!(run.judge.map(|judge| seconds(judge.time)));
    race["suggested_time_limit"] = json!(matrix.advice.as_ref().and_then(|advice| advice.limit).map(seconds));
    for ranked in race["ranking"].as_array_mut().into_iter().flatten() {
        let Some(row) = matrix.rows.iter().find(|row| ranked["name"] == row.contender) else { continue };
        let runs = matrix.tests.iter().zip(&row.runs).map(|(test, run)| {
            let verdict = run.verdict.map_or(json!("ok"), |verdict| json!(verdict));
            json!({ "name": test, "verdict": verdict, "time_ns": run.took.time, "was_stopped": run.took.was_stopped })
        });
        ranked["expected"] = json!(row.expected);
        ranked["as_expected"] = json!(matrix.is_as_expected(row));
        ranked["stopped_by"] = json!(constlab_report::matrix::stoppers(matrix, row, |_| true));
        ranked["tests"] = runs.collect();
    }
}
