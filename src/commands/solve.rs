//! `constlab solve`.

use super::{Status, print};
use anyhow::Result;
use constlab_lab::problem::Lab;
use constlab_variants::common::memory;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    problem: String,
    /// [default: standard input]
    file: Option<PathBuf>,
    /// [default: auto]
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
}

pub fn run(lab: &Lab, options: &Options) -> Result<Status> {
    memory::keep_freed_pages();
    let problem = lab.problem(&options.problem)?;
    let variant = problem.variant_or_default(options.variant.as_deref())?;
    let cases = match options.file.as_ref().filter(|path| path.as_os_str() != "-") {
        Some(path) => problem.read_file(path, Some(variant))?,
        None => problem.read(std::io::stdin().lock(), Some(variant))?,
    };
    print(cases.iter().map(|case| variant.answer(case) + "\n").collect::<String>())?;
    Ok(Status::Fine)
}
