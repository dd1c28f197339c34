//! `constlab gen`.

use super::{Status, print};
use crate::{Lab, Rng};
use anyhow::{Result, ensure};

#[derive(clap::Args)]
pub struct Options {
    problem: String,
    generator: String,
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
    let problem = lab.problem(&options.problem)?;
    let generator = problem.generator(&options.generator)?;
    let n = options.n.unwrap_or(problem.spec.usual_n);
    problem.check_size(n, None)?;
    let sizes = generator.sizes(&problem.spec, n);
    let count = options.cases.map_or(sizes.len(), |cases| cases as usize);
    let size = options.cases.and(options.n).unwrap_or(sizes[0]);
    ensure!(problem.spec.counts_cases || count == 1, "a file of {} holds one case", problem.spec.name);

    let mut rng = Rng::new(options.seed);
    print(problem.header_text(count))?;
    for _ in 0..count {
        if !print((problem.case_text)(&generator.case(&mut rng, size)))? {
            break;
        }
    }
    Ok(Status::Fine)
}
