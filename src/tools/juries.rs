//! Whose word counts on the right answer.

use crate::contender::{Contender, ProgramContender, VariantContender, Workshop};
use crate::engine::Jury;
use crate::problem::{AnyProblem, AnyVariant, Checker};
use crate::sys::process::Limits;
use anyhow::Result;
use std::time::Duration;

/// For an oracle or a variant that gives a program's right answer.
const REFERENCE_LIMIT: Duration = Duration::from_secs(60);
const LEAST_REFERENCE_TIME: Duration = Duration::from_secs(10);

/// The oracle where it is quick. Beyond that the variants vote, with others as witnesses, and last
/// of all the oracle after all. If that settles nothing, the registry's plainest is trusted.
pub fn of_variants<'a>(problem: &AnyProblem, judged: &[&str], workshop: &Workshop) -> Jury<'a> {
    let mut jury = Jury::new(&Checker::Cases);
    jury.references.push(Box::new(VariantContender::oracle(problem, problem.spec.oracle_max_n, workshop)));
    jury.witnesses = second_opinions(problem, judged, workshop);
    jury.witnesses.push(Box::new(VariantContender::oracle(problem, usize::MAX, workshop)));
    jury.most_trusted = problem.variants.iter().map(|variant| variant.name().to_owned()).collect();
    jury
}

#[cfg(feature = "cli")]
/// The user's reference, or else the problem's oracle or variants. With neither, the programs vote.
pub fn of_programs<'a>(task: &'a crate::problem::Task<'_>, judged_variants: &[&str]) -> Result<Jury<'a>> {
    let mut jury = Jury::new(&task.checker);
    if let Some(reference) = &task.reference {
        let limits = Limits::HELPER.with_time(task.limits.time().max(LEAST_REFERENCE_TIME));
        let name = "the reference".to_owned();
        jury.references.push(Box::new(ProgramContender::new(
            name,
            Ok(reference.clone()),
            limits,
            task.file_io.clone(),
        )));
    } else if let Some(problem) = task.built_in {
        let workshop = Workshop::plain(REFERENCE_LIMIT)?;
        jury.references.push(Box::new(VariantContender::oracle(
            problem,
            problem.spec.oracle_max_n,
            &workshop,
        )));
        if judged_variants.is_empty() {
            let default = VariantContender::new(problem, problem.variant_or_default(None)?, &workshop);
            jury.references.push(Box::new(default.into_witness()));
        }
        jury.references.extend(second_opinions(problem, judged_variants, &workshop));
    }
    Ok(jury)
}

/// The other variants, fastest first. `auto` is none, since it only calls them. Those that are one
/// change away from a judged one come last, since they share most of its code and so its faults.
fn second_opinions<'a>(
    problem: &AnyProblem,
    judged: &[&str],
    workshop: &Workshop,
) -> Vec<Box<dyn Contender + 'a>> {
    let parent = |variant: &AnyVariant| variant.about.parent.map(|(name, _)| name);
    let is_kin = |other: &&AnyVariant| {
        let mut judged = problem.variants.iter().filter(|variant| judged.contains(&variant.name()));
        judged.any(|variant| parent(variant) == Some(other.name()) || parent(other) == Some(variant.name()))
    };
    let others =
        problem.variants.iter().rev().filter(|other| !other.is_auto() && !judged.contains(&other.name()));
    let mut others: Vec<_> = others.collect();
    others.sort_by_key(is_kin);
    others
        .into_iter()
        .map(|other| Box::new(VariantContender::new(problem, other, workshop).into_witness()) as _)
        .collect()
}
