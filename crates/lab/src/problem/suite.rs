//! The oracle suite: hundreds of small cases that a variant must answer before anything else.

use super::{AnyProblem, AnyVariant, Case};
use crate::bench::agreement;
use constlab_measure::record::text::excerpt;
use constlab_measure::record::{CollectVec, Failure, Rng, Verdict};
use constlab_variants::common::cpu::VectorPath;
use serde::{Deserialize, Serialize};
use std::panic::{AssertUnwindSafe, catch_unwind};

const SEEDED_CASES: usize = 300;

#[derive(Debug, Serialize, Deserialize)]
pub struct Passed {
    pub cases: usize,
    pub vector_paths: Vec<String>,
}

pub fn run(problem: &AnyProblem, variant: &AnyVariant) -> Result<Passed, Failure> {
    variant
        .about
        .contract
        .map_or(Ok(()), |check| check())
        .map_err(|calls| Failure::new(Verdict::WrongAnswer, calls))?;
    if problem.has_text {
        check(problem, variant, &suite(problem))
    } else {
        agreement::check_small_cases(problem, variant)
    }
}

/// Cases with their right answers: the samples, the small cases, then seeded ones of every shape.
pub fn suite(problem: &AnyProblem) -> Vec<(Case, String)> {
    let spec = &problem.spec;
    let mut rng = Rng::new(0);
    let seeded = (0..SEEDED_CASES).map(|_| {
        let n = (rng.log_uniform(spec.oracle_max_n as u32) as usize).max(*spec.accepted_n.start());
        varied_case(problem, n, &mut rng)
    });
    let cases = (problem.small_cases)().into_iter().chain(seeded).map(|case| {
        let answer = (problem.oracle)(&case);
        (case, answer)
    });
    (problem.samples)().into_iter().map(|(case, answer)| (case, answer.to_owned())).chain(cases).collect_vec()
}

/// A case from any generator, mutated half of the time.
pub fn varied_case(problem: &AnyProblem, n: usize, rng: &mut Rng) -> Case {
    let [case, other] =
        [(); 2].map(|()| problem.generators[rng.below(problem.generators.len())].case(rng, n));
    if rng.one_in(2) { case } else { (problem.mutate)(&case, &other, rng).unwrap_or(case) }
}

/// Runs on every vector path, if the variant has any.
pub fn check(
    problem: &AnyProblem,
    variant: &AnyVariant,
    suite: &[(Case, String)],
) -> Result<Passed, Failure> {
    let suite = suite.iter().filter(|(case, _)| (problem.size)(case) <= variant.about.max_n).collect_vec();
    let mut vector_paths = Vec::new();
    for path in usable_paths() {
        VectorPath::take_last_used();
        let limit = path.set_limit();
        // Backwards too, so that what one case leaves behind meets both larger and smaller ones.
        let checked = suite
            .iter()
            .chain(suite.iter().rev())
            .try_for_each(|(case, right)| check_case(problem, variant, case, right));
        limit.set_limit();
        if VectorPath::take_last_used().is_none() {
            checked?;
            break;
        }
        checked.map_err(|failure| failure.on(format!("the {} path", path.name())))?;
        vector_paths.push(path.name().to_owned());
    }
    Ok(Passed { cases: suite.len(), vector_paths })
}

/// Widest first.
pub fn usable_paths() -> impl Iterator<Item = VectorPath> {
    let widest = VectorPath::current();
    VectorPath::ALL.into_iter().rev().filter(move |&path| path <= widest)
}

fn check_case(problem: &AnyProblem, variant: &AnyVariant, case: &Case, right: &str) -> Result<(), Failure> {
    let failure = match caught(|| variant.answer(case)) {
        Ok(answer) if answer == right => return Ok(()),
        Ok(answer) => Failure::new(
            Verdict::WrongAnswer,
            format!("it answered {:?}, not {:?}", excerpt(&answer, 80), excerpt(right, 80)),
        ),
        Err(failure) => failure,
    };
    Err(failure.on(format!("the case {:?}", excerpt(&(problem.case_text)(case), 200))))
}

/// A panic as a failure.
pub(crate) fn caught<T>(work: impl FnOnce() -> T) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Failure::new(
            Verdict::RuntimeError,
            format!("it panicked: {}", excerpt(message.unwrap_or("no message"), 200)),
        )
    })
}
