//! `constlab compare`.

use super::{Status, print, print_blocks};
use crate::cli::output::{is_standard_output, status_of};
use crate::cli::thresholds::ThresholdOptions;
use crate::os::scratch::Stored;
use crate::os::users_files::Given;
use crate::report::comparison::compare_runs;
use crate::report::{comparison, folder, json};
use crate::search::out_file::OutFile;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
    #[command(flatten)]
    thresholds: ThresholdOptions,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
    /// Write a summary in Markdown to this file, or with - to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<Status> {
    let (old, new) = (folder::load(&options.old)?, folder::load(&options.new)?);
    let found = compare_runs(&old, &new, options.thresholds.thresholds())?;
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
