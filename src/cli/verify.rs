//! `constlab verify`.

use super::{Status, print_blocks};
use crate::Lab;
use crate::console::{counted, stage};
use crate::measure::effort::{CALL_LIMIT, CHOSEN_CALL_LIMIT};
use crate::problem::{AnyGenerator, AnyProblem};
use crate::record::{Failure, Verdict};
use crate::report::{Block, Table};
use crate::units::grouped;
use crate::verify::{self, Passed};
use crate::worker::{self, Probe, Source};
use anyhow::Result;

#[derive(clap::Args)]
pub struct Options {
    /// [default: all]
    problem: Option<String>,
}

struct Tally {
    outcome: Result<Passed, Failure>,
    large_inputs: usize,
    /// It is not tried at this size or above.
    too_slow_from: usize,
}

pub fn run(lab: &Lab, options: &Options) -> Result<Status> {
    let mut failed = false;
    for problem in lab.problems_or_all(options.problem.as_deref())? {
        let mut table = Table::new()
            .texts(["Variant", "Result"])
            .figures(["Cases against the oracle", "Large inputs against the others"])
            .texts(["Vector paths"]);
        let mut failures = Vec::new();
        for (variant, tally) in problem.variants.iter().zip(check(problem)?) {
            let name = variant.name().to_owned();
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

fn check(problem: &AnyProblem) -> Result<Vec<Tally>> {
    let spec = &problem.spec;
    let every_generator = [spec.quick_n, spec.usual_n]
        .into_iter()
        .flat_map(|n| problem.generators.iter().map(move |generator| (generator, n)));
    let inputs: Vec<_> =
        every_generator.chain(spec.boundary_sizes.iter().map(|&n| (&problem.generators[0], n))).collect();
    let bar = stage(
        format_args!("{}: checking {}", spec.name, counted(problem.variants.len(), "variant")),
        inputs.len(),
    );
    let mut tallies = Vec::new();
    for variant in &problem.variants {
        tallies.push(Tally {
            outcome: verify::run_suite(problem, variant)?,
            large_inputs: 0,
            too_slow_from: variant.about.max_n.saturating_add(1),
        });
    }
    for (generator, n) in bar.wrap_iter(inputs.into_iter()) {
        check_agreement(problem, generator, n, &mut tallies)?;
    }
    Ok(tallies)
}

fn check_agreement(
    problem: &AnyProblem,
    generator: &AnyGenerator,
    n: usize,
    tallies: &mut [Tally],
) -> Result<()> {
    let source = Source::Generated {
        generator: generator.name.to_owned(),
        sizes: generator.sizes(&problem.spec, n),
        seed: 1,
    };
    let place = format!("{} at n = {}", generator.name, grouped(n as u64));
    let mut answers = Vec::new();
    for (variant, tally) in
        problem.variants.iter().zip(&mut *tallies).filter(|(_, tally)| n < tally.too_slow_from)
    {
        let Ok(passed) = &tally.outcome else { continue };
        let job = Probe { variant: variant.name().to_owned(), source: source.clone() };
        for (index, path) in verify::usable_paths().take(passed.vector_paths.len().max(1)).enumerate() {
            match worker::ask_on_path(
                problem,
                &job,
                if index == 0 { CALL_LIMIT } else { CHOSEN_CALL_LIMIT },
                path,
            )? {
                Ok(probed) => answers.push((variant.name().to_owned(), probed.answers)),
                Err(failure) if failure.verdict == Verdict::TimeLimit => tally.too_slow_from = n,
                Err(failure) => tally.outcome = Err(failure.on(&place)),
            }
        }
        tally.large_inputs += usize::from(n < tally.too_slow_from);
    }
    for (name, failure) in verify::dissenters(problem, &source.cases(problem)?, &answers) {
        if let Some(index) = problem.variants.iter().position(|variant| variant.name() == name) {
            tallies[index].outcome = Err(failure.on(&place));
        }
    }
    Ok(())
}
