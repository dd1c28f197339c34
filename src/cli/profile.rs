//! `constlab profile`.

use super::options::InputOptions;
use super::{Status, print, print_blocks};
use crate::problem::Lab;
use crate::report::{self, folder, json};
use crate::sys::console::warn;
use crate::tools::profile::{Profiles, Request, profile};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: InputOptions,
    /// Profile a built-in variant's calls, without reading and printing
    #[arg(long = "variant", value_name = "NAME", requires = "problem")]
    variants: Vec<String>,
    /// Also count each line's instructions, cache misses and branch misses, with Valgrind
    #[arg(long)]
    instructions: bool,
    /// Where to write the page with the annotated source and the flame graph
    #[arg(long, value_name = "DIR", default_value = "reports/profile")]
    out: PathBuf,
    /// Print the profiles as JSON
    #[arg(long)]
    json: bool,
    /// With two programs or variants, it also shows where the time moved
    #[arg(value_name = "PROGRAM", required_unless_present = "variants")]
    programs: Vec<String>,
}

pub fn run(lab: &Lab, options: Options) -> Result<Status> {
    let Options { inputs, variants, instructions, out, json, programs } = options;
    let (task, selection) = inputs.into_parts();
    let request = Request { task, selection, variants, programs, counts_instructions: instructions };
    let Profiles { profiles, difference, notes, given } = profile(lab, &request)?;
    notes.iter().for_each(warn);

    // Neither the page nor the printout is lost if the other fails.
    let page = report::profile::page(&profiles, difference.as_ref())?;
    let written = folder::write_files(&folder::files_of(&page)?, &out, &given);
    let printed = if json {
        profiles.iter().flat_map(report::profile::warnings).for_each(warn);
        print(json::text(&serde_json::json!({ "profiles": profiles, "difference": difference }))).map(drop)
    } else {
        print_blocks(&report::profile::brief(&profiles, difference.as_ref()))
    };
    written.and(printed)?;
    Ok(Status::finding_if(profiles.iter().any(|profile| profile.failure.is_some())))
}
