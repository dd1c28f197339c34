//! `constlab list`.

use super::{Status, print, print_blocks};
use crate::problem::Lab;
use crate::report::{json, registry};
use anyhow::Result;

#[derive(clap::Args)]
pub struct Options {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(lab: &Lab, options: &Options) -> Result<Status> {
    if options.json {
        print(json::text(&registry::json(lab)))?;
    } else {
        print_blocks(&registry::blocks(lab))?;
    }
    Ok(Status::Fine)
}
