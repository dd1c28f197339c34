//! Checks every variant against the oracle, and against the others at full size.

use anyhow::Result;
use constlab_lab::contender::{VariantContender, WorkerConfig};
use constlab_lab::judges;
use constlab_lab::problem::AnyProblem;
use constlab_lab::problem::suite::{Passed, usable_paths};
use constlab_lab::rank::CALL_LIMIT;
use constlab_measure::engine::{Contender, Engine, Experiment, borrowed};
use constlab_measure::os::console::Progress;
use constlab_measure::os::console::stage;
use constlab_measure::os::machine::on_all_cores;
use constlab_measure::record::Failure;
use constlab_measure::record::text::counted;

pub struct Tally {
    pub name: &'static str,
    pub outcome: Result<Passed, Failure>,
    pub large_inputs: usize,
}

/// One for each variant.
pub fn verify(problem: &AnyProblem) -> Result<Vec<Tally>> {
    let (spec, workers) = (&problem.spec, WorkerConfig::plain(CALL_LIMIT)?);
    let mut sizes = vec![(spec.quick_n, problem.generators.len()), (spec.usual_n, problem.generators.len())];
    sizes.extend(spec.boundary_sizes.iter().map(|&n| (n, 1)));
    sizes.sort_unstable();
    let bar = stage(
        format_args!("{}: checking {}", spec.name, counted(problem.variants.len(), "variant")),
        sizes.len(),
    );

    let variants: Vec<_> =
        problem.variants.iter().map(|variant| VariantContender::new(problem, variant, &workers)).collect();
    let (mut tallies, mut contenders, mut owners) = (Vec::new(), Vec::new(), Vec::new());
    for (index, outcome) in on_all_cores(&variants, VariantContender::run_suite).into_iter().enumerate() {
        let outcome = outcome?;
        if let Ok(passed) = &outcome {
            contenders.push(variants[index].clone());
            contenders.extend(
                usable_paths()
                    .take(passed.vector_paths.len())
                    .skip(1)
                    .map(|path| variants[index].on_path(path)),
            );
            owners.resize(contenders.len(), index);
        }
        tallies.push(Tally { name: problem.variants[index].name(), outcome, large_inputs: 0 });
    }

    let names: Vec<_> = variants.iter().map(Contender::name).collect();
    let mut engine = Engine::new(borrowed(&contenders), judges::of_variants(problem, &names, &workers));
    let mut entered = engine.sound();
    for (n, generators) in bar.over(sizes.into_iter()) {
        let generators = problem.generators[..generators].iter();
        let tests =
            generators.map(|generator| problem.generated_test(generator, generator.sizes(spec, n), 1));
        let mut experiment = Experiment::at(Some(n));
        engine.check(&mut experiment, tests.collect::<Result<_>>()?, &entered, &Progress::hidden())?;
        // Sizes rise, so one that was skipped would be again.
        entered.retain(|contender| experiment.board.has(contender.name()));
        tallies
            .iter_mut()
            .for_each(|tally| tally.large_inputs += experiment.board.cells_of(tally.name).count());
    }
    for (info, owner) in engine.infos().into_iter().zip(owners).rev() {
        if let Some(failure) = info.failure {
            let on_its_own_path = info.name == tallies[owner].name;
            tallies[owner].outcome = Err(if on_its_own_path {
                failure
            } else {
                failure.and(format_args!("that is {}", info.name))
            });
        }
    }
    Ok(tallies)
}
