//! The flags that `constlab rank` shares with `cargo bench`.

use super::output::{conclude_profiles, is_standard_output};
use super::{DEFAULT_OUT, DEFAULT_PROFILE_OUT, Status, command_line, seconds};
use crate::engine::Measured;
use crate::lab::cargo::Cargo;
use crate::lab::problem::Lab;
use crate::lab::profiles::of_variants;
use crate::lab::rank::{Choice, Settings, rank};
use crate::lab::sides::SideRequest;
use crate::report::folder;
use anyhow::Result;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct RunOptions {
    /// Smaller inputs and fewer samples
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
    /// Where to write the record and the report, or - for Markdown on standard output [default: reports/latest]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// For a bench target that shares that place with others.
    #[arg(skip)]
    pub own_folder: Option<String>,
    #[arg(skip)]
    pub has_baseline: bool,
}

impl RunOptions {
    pub fn rank(
        &self,
        lab: &Lab,
        choice: &Choice,
        bench: Option<Cargo>,
        sides: SideRequest,
    ) -> Result<Measured> {
        let requests = choice.requests(lab)?;
        if !is_standard_output(&self.report_folder()) {
            folder::prepare(&self.report_folder())?;
        }
        let command = command_line(&bench.as_ref().map_or("constlab".to_owned(), Cargo::command));
        rank(&requests, &Settings { bench, sides, command, ..self.settings() })
    }

    pub fn profile(&self, lab: &Lab, choice: &Choice, shows_code: bool) -> Result<Status> {
        let profiles = of_variants(&choice.requests(lab)?, &self.settings())?;
        conclude_profiles(profiles, &self.out(DEFAULT_PROFILE_OUT), self.json, shows_code)
    }

    fn settings(&self) -> Settings {
        Settings {
            quick: self.quick,
            seed: self.seed,
            budget: self.seconds,
            bench: None,
            has_baseline: self.has_baseline,
            sides: SideRequest::default(),
            command: None,
        }
    }

    fn out(&self, default: &'static str) -> PathBuf {
        let mut folder = self.out.clone().unwrap_or(default.into());
        let own = self.own_folder.iter().filter(|_| !is_standard_output(&folder));
        folder.extend(Vec::from_iter(own));
        folder
    }

    pub fn report_folder(&self) -> PathBuf {
        self.out(DEFAULT_OUT)
    }
}
