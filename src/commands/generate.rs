//! `constlab gen`.

use super::generated::{Request, generate};
use super::{Status, print};
use anyhow::Result;
use constlab_lab::problem::Lab;

#[derive(clap::Args)]
pub struct Options {
    /// A built-in name, a package's folder or a .format file
    problem: String,
    /// One that `list` shows; for a format, also a recipe such as a=sorted,n=1000 [default: the first]
    generator: Option<String>,
    /// The size of a case; for a generator of many small cases, their total [default: the usual size]
    #[arg(long)]
    n: Option<usize>,
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How many cases, each of size N [default: one, or as many as make up N]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u32).range(1..))]
    cases: Option<u32>,
}

pub fn run(lab: &Lab, options: &Options) -> Result<Status> {
    let cases = options.cases.map(|cases| cases as usize);
    let request = Request {
        problem: &options.problem,
        generator: options.generator.as_deref(),
        n: options.n,
        seed: options.seed,
        cases,
    };
    for piece in generate(lab, &request)? {
        if !print(piece)? {
            break;
        }
    }
    Ok(Status::Fine)
}
