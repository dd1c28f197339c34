//! `constlab compare`.

use super::{Status, print, print_blocks};
use anyhow::Result;
use constlab_lab::cli::output::{is_standard_output, status_of};
use constlab_lab::cli::thresholds::{INSTRUCTIONS_HELP, TIME_HELP, share};
use constlab_measure::os::scratch::Stored;
use constlab_measure::os::users_files::Given;
use constlab_measure::stats::compare::Thresholds;
use constlab_programs::search::out_file::OutFile;
use constlab_report::comparison::compare_runs;
use constlab_report::{comparison, folder, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
    #[arg(long, value_name = "PERCENT", value_parser = share, help = INSTRUCTIONS_HELP)]
    threshold: Option<f64>,
    #[arg(long, value_name = "PERCENT", value_parser = share, help = TIME_HELP)]
    time_threshold: Option<f64>,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
    /// Write a summary in Markdown to this file, or with - to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<Status> {
    let (old, new) = (folder::load(&options.old)?, folder::load(&options.new)?);
    let found = compare_runs(
        &old,
        &new,
        Thresholds { instructions: options.threshold, time: options.time_threshold, memory: None },
    )?;
    let (summary, mut given) = (comparison::summary(&found, &[]), Given::default());
    [&options.old, &options.new].iter().for_each(|path| given.add(&folder::record_at(path)));
    if let Some(out) = options.out.as_deref().filter(|out| !is_standard_output(out)) {
        OutFile::new(out, &given)?.save(&Stored::of(&summary)?)?;
    }
    if options.json {
        print(json::text(&serde_json::json!({ "comparison": comparison::json(&found) })))?;
    } else if options.out.as_deref().is_some_and(is_standard_output) {
        print(summary)?;
    } else {
        print_blocks(&comparison::blocks(&found))?;
    }
    status_of(&found)
}
