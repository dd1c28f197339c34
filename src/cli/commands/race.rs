//! `constlab race`.

use super::options::InputOptions;
use super::{DEFAULT_OUT, Status, command_line, conclude, is_standard_output, seconds};
use crate::lab::problem::Lab;
use crate::programs::parameters::{Parameter, Sweep};
use crate::programs::race::{DEFAULT_BUDGET, Request, race};
use crate::report::{Report, json};
use anyhow::Result;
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
    let (measured, typed) = race(lab, &request)?;
    let report = Report::of(&measured.record);
    conclude(
        &report,
        &measured,
        None,
        options.json.then(|| json::race(&report.findings[0], &typed)),
        &options.out,
    )
}
