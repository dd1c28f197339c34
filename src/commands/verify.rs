//! `constlab verify`.

use super::{Status, print_blocks};
use crate::problems::verify::verify;
use anyhow::Result;
use constlab_lab::problem::Lab;
use constlab_measure::record::units::grouped;
use constlab_report::{Block, Table};

#[derive(clap::Args)]
pub struct Options {
    /// [default: all]
    problem: Option<String>,
}

pub fn run(lab: &Lab, options: &Options) -> Result<Status> {
    let mut failed = false;
    for problem in lab.problems_or_all(options.problem.as_deref())? {
        let mut table = Table::new()
            .texts(["Variant", "Result"])
            .figures(["Cases against the oracle", "Large inputs against the others"])
            .texts(["Vector paths"]);
        let mut failures = Vec::new();
        for tally in verify(problem)? {
            let name = tally.name.to_owned();
            match tally.outcome {
                Ok(passed) => table.push([
                    name,
                    "ok".to_owned(),
                    grouped(passed.cases as u64),
                    tally.large_inputs.to_string(),
                    passed.vector_paths.join(", "),
                ]),
                Err(failure) => {
                    failures.push(format!("{name} failed: {failure}"));
                    table.push([name, "failed".to_owned()]);
                }
            }
        }
        failed |= !failures.is_empty();
        print_blocks(
            &[Block::heading(2, problem.spec.name), table.into_block()]
                .into_iter()
                .chain(Block::list(failures))
                .collect::<Vec<_>>(),
        )?;
    }
    Ok(Status::finding_if(failed))
}
