//! `constlab rank`, and the job that it shares with `cargo bench`.

use super::{DEFAULT_OUT, DEFAULT_PROFILE_OUT, Status, command_line, conclude, conclude_profiles, seconds};
use crate::engine::Measured;
use crate::lab::cargo::Cargo;
use crate::lab::problem::Lab;
use crate::lab::profiles::of_variants;
use crate::lab::rank::{Choice, Settings, rank};
use crate::report::{Report, folder};
use anyhow::Result;
use std::path::PathBuf;
use std::time::Duration;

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

#[derive(clap::Args)]
pub struct RunOptions {
    /// Smaller inputs and fewer samples: about a minute
    #[arg(long)]
    quick: bool,
    /// The seed of generated inputs
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// The size of generated inputs [default: the usual size]
    #[arg(long)]
    pub n: Option<usize>,
    /// The most time to spend on timing, checks and counts aside [default: by the number of variants, up to 360, or 24 with --quick]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Print the rankings and the answers as JSON
    #[arg(long)]
    pub json: bool,
    /// Where to write the record and the report [default: reports/latest]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// For a bench target that shares that place with others.
    #[arg(skip)]
    pub own_folder: Option<String>,
}

pub fn run(lab: &Lab, options: Options) -> Result<Status> {
    let Options { problem, variants, generators, inputs: files, run } = options;
    let choice = Choice { problem, variants, generators, files, n: run.n, ..Choice::default() };
    run.conclude(&run.rank(lab, &choice, None)?)
}

impl RunOptions {
    pub fn rank(&self, lab: &Lab, choice: &Choice, bench: Option<Cargo>) -> Result<Measured> {
        let requests = choice.requests(lab)?;
        folder::prepare(&self.out(DEFAULT_OUT))?;
        let command = command_line(&bench.as_ref().map_or("constlab".to_owned(), Cargo::command));
        rank(&requests, &Settings { bench, command, ..self.settings() })
    }

    pub fn profile(&self, lab: &Lab, choice: &Choice) -> Result<Status> {
        let profiles = of_variants(&choice.requests(lab)?, &self.settings())?;
        conclude_profiles(&profiles, &self.out(DEFAULT_PROFILE_OUT), self.json)
    }

    fn settings(&self) -> Settings {
        Settings { quick: self.quick, seed: self.seed, budget: self.seconds, bench: None, command: None }
    }

    fn out(&self, default: &'static str) -> PathBuf {
        let mut folder = self.out.clone().unwrap_or(default.into());
        folder.extend(&self.own_folder);
        folder
    }

    pub fn conclude(&self, measured: &Measured) -> Result<Status> {
        conclude(measured, &self.out(DEFAULT_OUT), self.json.then_some(&|report: &Report<'_>| report.json()))
    }
}
