//! `constlab export`.

use super::{Status, print};
use crate::problems::export::export;
use anyhow::Result;
use constlab_lab::problem::Lab;

#[derive(clap::Args)]
pub struct Options {
    problem: String,
    /// [default: auto]
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
}

pub fn run(lab: &Lab, options: &Options) -> Result<Status> {
    let problem = lab.problem(&options.problem)?;
    print(export(problem, problem.variant_or_default(options.variant.as_deref())?)?)?;
    Ok(Status::Fine)
}
