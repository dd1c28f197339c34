//! The flags that `constlab rank` shares with `cargo bench`.

use super::flags::Flags;
use super::output::is_standard_output;
use super::{DEFAULT_OUT, command_line, seconds};
use crate::problem::Lab;
use constlab_measure::engine::Measured;
use constlab_revisions::cargo::Cargo;

use crate::rank::{Choice, Settings, rank};
use crate::sides::SideRequest;
use anyhow::Result;
use constlab_report::folder;
use std::path::PathBuf;
use std::time::Duration;

pub struct RunOptions {
    quick: bool,
    seed: u64,
    pub n: Option<usize>,
    seconds: Option<Duration>,
    pub json: bool,
    pub(super) out: Option<PathBuf>,
    /// For a bench target that shares that place with others.
    pub(super) own_folder: Option<String>,
    pub(super) has_baseline: bool,
}

impl RunOptions {
    pub fn flags() -> getopts::Options {
        let mut flags = getopts::Options::new();
        flags.optflag("", "quick", "Smaller inputs and fewer samples");
        flags.optopt("", "seed", "The seed of generated inputs [default: 1]", "S");
        // getopts takes a name of one letter for a short one, after two hyphens too.
        flags.optopt("n", "", "The size of generated inputs [default: the usual size]", "N");
        flags.optopt("", "seconds", "The most time to spend on timing, checks and counts aside", "S");
        flags.optflag("", "json", "Print the rankings and the answers as JSON");
        flags.optopt(
            "",
            "out",
            "Where to write the record and the report, or - for Markdown on standard output [default: reports/latest]",
            "DIR",
        );
        flags
    }

    pub fn from_flags(flags: &Flags) -> Result<Self> {
        Ok(Self {
            quick: flags.has("quick"),
            seed: flags.value("seed", |text| Ok(text.parse()?))?.unwrap_or(1),
            n: flags.value("n", |text| Ok(text.parse()?))?,
            seconds: flags.value("seconds", seconds)?,
            json: flags.has("json"),
            out: flags.text("out").map(PathBuf::from),
            own_folder: None,
            has_baseline: false,
        })
    }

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

    pub(super) fn settings(&self) -> Settings {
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

    pub(super) fn out(&self, default: &'static str) -> PathBuf {
        let mut folder = self.out.clone().unwrap_or(default.into());
        let own = self.own_folder.iter().filter(|_| !is_standard_output(&folder));
        folder.extend(Vec::from_iter(own));
        folder
    }

    pub fn report_folder(&self) -> PathBuf {
        self.out(DEFAULT_OUT)
    }
}
