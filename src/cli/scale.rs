//! `constlab scale`.

use super::{Status, print, print_blocks};
use crate::Lab;
use crate::console::stage;
use crate::measure::scale::{Scale, sizes};
use crate::problem::AnyProblem;
use crate::record::Failure;
use crate::report::{Block, Table};
use crate::units::{grouped, times};
use anyhow::{Context, Result};

#[derive(clap::Args)]
pub struct Options {
    /// [default: all]
    problem: Option<String>,
}

pub fn run(lab: &Lab, options: &Options) -> Result<Status> {
    for problem in lab.problems_or_all(options.problem.as_deref())? {
        match measure(problem) {
            Ok(blocks) => print_blocks(&blocks)?,
            Err(error) if error.is::<Failure>() => {
                return print(format!("{error:#}\n")).map(|_| Status::Finding);
            }
            Err(error) => return Err(error),
        }
    }
    Ok(Status::Fine)
}

fn measure(problem: &AnyProblem) -> Result<Vec<Block>> {
    let sizes = sizes(problem);
    let largest = *sizes.last().context("the problem takes no size from 10 to a million")?;
    let titles: Vec<_> = sizes.iter().map(|&n| grouped(n as u64)).collect();
    let mut against_best = Table::new().texts(["Generator"]).figures(titles.iter().map(String::as_str));
    let mut growth = Table::new().texts(["Generator"]).figures([
        "Time",
        "Over a tenth of the size",
        "Resident memory of solve",
    ]);
    let mut furthest = Vec::new();
    let bar = stage(
        format_args!("{}: measuring each generator at {} sizes", problem.spec.name, sizes.len()),
        problem.generators.len(),
    );
    for generator in bar.wrap_iter(problem.generators.iter()) {
        let mut scale = Scale::new(problem, generator)?;
        let mut row = vec![generator.name.to_owned()];
        for &n in &sizes {
            let place = format!("{} at n = {}", generator.name, grouped(n as u64));
            let result = scale.against_best(n).with_context(|| place.clone())?;
            row.push(result.map(|(ratio, _)| times(ratio)).unwrap_or_default());
            furthest.extend(result.map(|(ratio, rival)| {
                (ratio, format!("Furthest behind: {} the time of {rival}, on {place}.", times(ratio)))
            }));
        }
        against_best.push(row);
        let grown = scale.growth(largest)?;
        growth.push([
            generator.name.to_owned(),
            grown.time.to_string(),
            times(grown.ratio),
            grown.resident.to_string(),
        ]);
    }
    let subject = format!("{}/{}", problem.spec.name, problem.variant_or_default(None)?.name());
    let mut blocks = vec![
        Block::heading(2, format!("{subject}: time over the best other variant's, by n")),
        against_best.into_block(),
    ];
    blocks.extend(
        furthest
            .into_iter()
            .max_by(|one, other| one.0.total_cmp(&other.0))
            .map(|(_, text)| Block::text(text)),
    );
    blocks.extend([
        Block::heading(2, format!("{subject} at n = {}", grouped(largest as u64))),
        growth.into_block(),
    ]);
    Ok(blocks)
}
