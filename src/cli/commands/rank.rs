//! `constlab rank`.

use super::Status;
use crate::cli::output::conclude;
use crate::cli::rank::RunOptions;
use crate::lab::problem::Lab;
use crate::lab::rank::Choice;
use crate::report::Report;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// [default: all]
    problem: Option<String>,
    /// Rank only these variants
    #[arg(long = "variant", value_name = "NAME")]
    variants: Vec<String>,
    /// Use only these generators
    #[arg(long = "generator", value_name = "NAME")]
    generators: Vec<String>,
    /// Use your own judge-format files, and only the generators that you name
    #[arg(long = "input", value_name = "FILE", requires = "problem")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    run: RunOptions,
}

pub fn run(lab: &Lab, options: Options) -> Result<Status> {
    let Options { problem, variants, generators, inputs: files, run } = options;
    let choice = Choice { problem, variants, generators, files, n: run.n, ..Choice::default() };
    let measured = run.rank(lab, &choice, None, Default::default())?;
    let report = Report::of(&measured.record);
    conclude(&report, &measured, None, run.json.then(|| report.json()), &run.report_folder())
}
