//! The tests that a ranking runs on.

use super::{Request, Settings};
use crate::problem::AnyGenerator;
use anyhow::{Context, Result};
use constlab_measure::engine::Test;
use constlab_measure::os::files;
use constlab_measure::record::text::UniqueNames;

pub(super) fn generated(
    request: &Request<'_>,
    generators: &[&AnyGenerator],
    n: usize,
    seed: u64,
) -> Result<Vec<Test>> {
    let problem = request.problem;
    generators
        .iter()
        .map(|generator| {
            let mut test = problem.generated_test(generator, generator.sizes(&problem.spec, n), seed)?;
            problem.fingerprint(&mut test).map(|()| test)
        })
        .collect()
}

/// With their size, if they all have the same.
pub fn main_tests(request: &Request<'_>, settings: &Settings) -> Result<(Option<usize>, Vec<Test>)> {
    let spec = &request.problem.spec;
    let n = request.n.unwrap_or(if settings.quick { spec.quick_n } else { spec.usual_n });
    let mut tests = generated(request, &request.generators, n, settings.seed)?;
    for path in &request.files {
        let name = path.display().to_string();
        tests.push(request.problem.test_of_text(&name, files::open(path)?).context(name.clone())?);
    }
    let mut names = UniqueNames::default();
    tests.iter_mut().for_each(|test| test.about.name = names.take(&test.about.name));
    Ok((request.files.is_empty().then_some(n), tests))
}
