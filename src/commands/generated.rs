//! A generated input, as text.

use anyhow::{Context, Result, ensure};
use constlab_format::Format;
use constlab_lab::problem::{AnyProblem, Lab};
use constlab_measure::engine::input_source::Selection;
use constlab_measure::record::Rng;
use constlab_programs::setup::{Setup, SetupRequest};
use std::path::Path;

pub struct Request<'a> {
    pub problem: &'a str,
    /// None for the problem's first.
    pub generator: Option<&'a str>,
    pub n: Option<usize>,
    pub seed: u64,
    pub cases: Option<usize>,
}

/// The text in pieces, since there may be more cases than fit in memory.
pub fn generate<'a>(lab: &'a Lab, request: &Request<'_>) -> Result<Box<dyn Iterator<Item = Vec<u8>> + 'a>> {
    let text = match lab.problem(request.problem) {
        Ok(problem) => return Ok(Box::new(of_built_in(problem, request)?.map(String::into_bytes))),
        Err(_) if Format::is_named_by(request.problem) => of_format(request)?,
        Err(_) => of_package(lab, request)?,
    };
    Ok(Box::new(std::iter::once(text)))
}

fn of_format(request: &Request<'_>) -> Result<Vec<u8>> {
    let format = Format::open(Path::new(request.problem))?;
    let mut recipe = request.generator.unwrap_or(&format.generators()[0].name).to_owned();
    if let Some(cases) = request.cases {
        recipe +=
            &format!(",{}={cases}", format.case_count().context("a file of this format holds one case")?);
    }
    Ok(format.text(&format.generate(&recipe, request.n, &mut Rng::new(request.seed))?))
}

/// The first of its tests that the name stands for.
fn of_package(lab: &Lab, request: &Request<'_>) -> Result<Vec<u8>> {
    let problems = super::Problems::of(lab);
    let setup = Setup::open(
        &problems,
        &SetupRequest { problem: Some(request.problem.to_owned()), ..SetupRequest::default() },
    )?;
    ensure!(
        request.cases.is_none() && request.seed == 1,
        "a package's tests are fixed, and take no --cases or --seed"
    );
    let generators = request.generator.map(str::to_owned).into_iter().collect();
    let tests = setup.tests(&Selection { generators, n: request.n, seed: request.seed, seeds: 1 })?;
    Ok(std::fs::read(tests.first().context("the package has no tests")?.input.path())?)
}

fn of_built_in<'a>(
    problem: &'a AnyProblem,
    request: &Request<'_>,
) -> Result<impl Iterator<Item = String> + use<'a>> {
    let generator = request.generator.map_or(Ok(&problem.generators[0]), |name| problem.generator(name))?;
    let n = request.n.unwrap_or(problem.spec.usual_n);
    problem.check_size(n, None)?;
    let sizes = generator.sizes(&problem.spec, n);
    let (count, size) =
        (request.cases.unwrap_or(sizes.len()), request.cases.and(request.n).unwrap_or(sizes[0]));
    ensure!(problem.spec.counts_cases || count == 1, "a file of {} holds one case", problem.spec.name);
    let mut rng = Rng::new(request.seed);
    let cases = (0..count).map(move |_| (problem.case_text)(&generator.case(&mut rng, size)));
    Ok(std::iter::once(problem.header_text(count)).chain(cases))
}
