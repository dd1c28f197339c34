//! `constlab list`.

use super::{Status, print, print_blocks};
use crate::problems::list;
use anyhow::Result;
use constlab_format::Format;
use constlab_lab::problem::Lab;
use constlab_report::json;
use std::path::Path;

#[derive(clap::Args)]
pub struct Options {
    /// A built-in name or a .format file [default: every built-in problem]
    problem: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(lab: &Lab, options: &Options) -> Result<Status> {
    let (as_json, blocks) = match options.problem.as_deref() {
        Some(path) if Format::is_named_by(path) => list::of_format(path, &Format::open(Path::new(path))?),
        name => list::of_problems(&lab.problems_or_all(name)?),
    };
    if options.json {
        print(json::text(&as_json))?;
    } else {
        print_blocks(&blocks)?;
    }
    Ok(Status::Fine)
}
