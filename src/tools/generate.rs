//! A generated input, as text.

use crate::model::Rng;
use crate::problem::AnyProblem;
use anyhow::{Result, ensure};

pub struct Request<'a> {
    pub generator: &'a str,
    pub n: Option<usize>,
    pub seed: u64,
    pub cases: Option<usize>,
}

/// The text in pieces, one case at a time, since there may be more than fit in memory.
pub fn generate<'a>(
    problem: &'a AnyProblem,
    request: &Request<'_>,
) -> Result<impl Iterator<Item = String> + use<'a>> {
    let generator = problem.generator(request.generator)?;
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
