//! `constlab rank`.

use super::{Status, conclude};
use anyhow::{Result, ensure};
use constlab_lab::Lab;
use constlab_lab::cli::flags::Flags;
use constlab_lab::cli::run::RunOptions;
use constlab_lab::rank::Choice;
use constlab_report::Report;
use std::ffi::OsString;

const USAGE: &str = "Check, time, count and rank variants, and write a report

Usage: constlab rank [OPTIONS] [PROBLEM]

With no PROBLEM, all are ranked.";

/// It has the flags of `cargo bench`, so their reader takes all its words.
#[derive(clap::Args)]
pub struct Options {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<OsString>,
}

pub fn run(lab: &Lab, options: &Options) -> Result<Status> {
    let mut declared = RunOptions::flags();
    declared.optmulti("", "variant", "Rank only these variants", "NAME");
    declared.optmulti("", "generator", "Use only these generators", "NAME");
    declared.optmulti(
        "",
        "input",
        "Use your own judge-format files, and only the generators that you name",
        "FILE",
    );
    let Some(flags) = Flags::read(declared, USAGE, &options.words)? else { return Ok(Status::Fine) };
    let run = RunOptions::from_flags(&flags)?;
    ensure!(flags.words().len() <= 1, "give one PROBLEM, or none for all");
    ensure!(!flags.has("input") || !flags.words().is_empty(), "--input needs a PROBLEM");
    let choice = Choice {
        problem: flags.words().first().cloned(),
        variants: flags.all("variant"),
        generators: flags.all("generator"),
        files: flags.all("input").into_iter().map(Into::into).collect(),
        n: run.n,
        ..Choice::default()
    };
    let mut measured = run.rank(lab, &choice, None, Default::default())?;
    measured.record.machine.commit = super::built_from();
    let report = Report::of(&measured.record);
    conclude(&report, &measured, None, run.json.then(|| report.json()), &run.report_folder())
}
