//! Whose word counts on the right answer.

use super::contender::{VariantContender, WorkerConfig};
use super::problem::{AnyProblem, AnyVariant};
use constlab_measure::engine::{Contender, Judge};
use constlab_measure::record::{CollectVec, sort_by};

/// The oracle where it is quick. Beyond that the variants vote, with others as witnesses, and last
/// of all the oracle after all. If that settles nothing, the registry's plainest is trusted.
pub fn of_variants<'a>(problem: &AnyProblem, judged: &[&str], workers: &WorkerConfig) -> Judge<'a> {
    let mut judge = Judge::new(&constlab_measure::engine::Cases);
    judge.references.push(Box::new(VariantContender::oracle(problem, problem.spec.oracle_max_n, workers)));
    judge.witnesses = second_opinions(problem, judged, workers);
    judge.witnesses.push(Box::new(VariantContender::oracle(problem, usize::MAX, workers)));
    judge.most_trusted = problem.variants.iter().map(|variant| variant.name().to_owned()).collect_vec();
    judge
}

/// The other variants, fastest first. `auto` is none, since it only calls them. Those that are one
/// change away from a judged one come last, since they share most of its code and so its faults.
pub fn second_opinions<'a>(
    problem: &AnyProblem,
    judged: &[&str],
    workers: &WorkerConfig,
) -> Vec<Box<dyn Contender + 'a>> {
    let parent = |variant: &AnyVariant| variant.about.parent.map(|(name, _)| name);
    let is_kin = |other: &&AnyVariant| {
        let mut judged = problem.variants.iter().filter(|variant| judged.contains(&variant.name()));
        judged.any(|variant| parent(variant) == Some(other.name()) || parent(other) == Some(variant.name()))
    };
    let others =
        problem.variants.iter().rev().filter(|other| !other.is_auto() && !judged.contains(&other.name()));
    let mut others = others.collect_vec();
    sort_by(&mut others, |other| is_kin(other).into());
    others
        .into_iter()
        .map(|other| Box::new(VariantContender::new(problem, other, workers).into_witness()) as _)
        .collect_vec()
}
