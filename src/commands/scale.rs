//! `constlab scale`.

use super::{Status, print, print_blocks};
use crate::problems::scale::{Scale, scale};
use anyhow::{Result, ensure};
use constlab_lab::problem::Lab;
use constlab_measure::os::process::interrupt::Interrupted;
use constlab_measure::record::Failure;
use constlab_measure::record::text::printable;
use constlab_measure::record::units::{grouped, times};
use constlab_report::{Block, Entry, Table};

#[derive(clap::Args)]
pub struct Options {
    /// [default: all]
    problem: Option<String>,
}

pub fn run(lab: &Lab, options: &Options) -> Result<Status> {
    for problem in lab.problems_or_all(options.problem.as_deref())? {
        match scale(problem) {
            Ok(scale) => {
                if !scale.rows.is_empty() {
                    print_blocks(&blocks(problem.spec.name, &scale))?;
                }
                ensure!(!scale.is_interrupted, Interrupted);
            }
            Err(error) if error.is::<Failure>() => {
                return print(printable(&format!("{error:#}")) + "\n").map(|_| Status::Finding);
            }
            Err(error) => return Err(error),
        }
    }
    Ok(Status::Fine)
}

fn blocks(problem: &str, scale: &Scale) -> Vec<Block> {
    let sizes: Vec<_> = scale.sizes.iter().map(|&n| grouped(n as u64)).collect();
    let mut against_best = Table::new().texts(["Generator"]).figures(sizes.iter().map(String::as_str));
    let mut growth = Table::new().texts(["Generator"]).figures([
        "Time",
        "At a tenth of the size",
        "Growth",
        "Resident memory of solve",
    ]);
    for row in &scale.rows {
        let ratios =
            row.against_best.iter().map(|best| best.as_ref().map(|(ratio, _)| times(ratio.estimate)).into());
        against_best.push([Entry::from(row.generator)].into_iter().chain(ratios));
        let [large, small] = row.times;
        growth.push([
            row.generator.into(),
            large.into(),
            small.into(),
            Entry::times(large.0 / small.0),
            row.resident.into(),
        ]);
    }
    let all = scale.rows.iter().flat_map(|row| {
        row.against_best.iter().zip(&sizes).filter_map(|(best, n)| Some((best.as_ref()?, row.generator, n)))
    });
    let furthest = all.max_by(|one, other| one.0.0.estimate.total_cmp(&other.0.0.estimate)).map(
        |((ratio, rival), generator, n)| {
            Block::text(format!("Furthest behind: {ratio} the time of {rival}, on {generator} at n = {n}."))
        },
    );
    let (subject, largest) =
        (format!("{problem}/{}", scale.champion), sizes.last().map_or("", String::as_str));
    let first = [
        Block::heading(2, format!("{subject}: time over the best other variant's, by n")),
        against_best.into_block(),
    ];
    first
        .into_iter()
        .chain(furthest)
        .chain([Block::heading(2, format!("{subject} at n = {largest}")), growth.into_block()])
        .collect()
}
