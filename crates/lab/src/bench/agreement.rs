//! A bench has no oracle and no text. An answer is right if it equals the first variant's, and both
//! are worked out in one process.

use crate::problem::answered::{Answered, AnyAnswer, Repeats};
use crate::problem::suite::{Passed, caught};
use crate::problem::{AnyProblem, AnyVariant, Case};
use constlab_measure::record::text::excerpt;
use constlab_measure::record::units::grouped;
use constlab_measure::record::{Failure, Rng, Verdict};
use std::time::Duration;

/// Every size up to here is tried, since layouts and unrolled loops go wrong at odd ones.
const SMALL_SIZES: usize = 70;
const ONE_MORE_CALL: Repeats = Repeats { calls: 1, time: Duration::MAX };
/// Of a long answer, this much is shown on each side of the first difference.
const CONTEXT_CHARS: usize = 30;

pub type Equality = fn(&dyn AnyAnswer, &dyn AnyAnswer) -> bool;
type SameIf = dyn Fn(&dyn AnyAnswer, &dyn AnyAnswer) -> bool;

/// When two answers agree.
#[derive(Clone)]
pub enum Agreement {
    Equal,
    SameIf(std::rc::Rc<SameIf>),
    /// There is nothing to compare.
    Unchecked,
}

/// The first variant that takes this size.
pub fn trusted(problem: &AnyProblem, n: usize) -> Option<&AnyVariant> {
    problem.variants.iter().find(|variant| n <= variant.about.max_n)
}

/// Holds the variant's first answer against the trusted variant's, and its later ones against its first.
pub fn check(
    problem: &AnyProblem,
    variant: &AnyVariant,
    case: &Case,
    given: &Answered,
) -> Result<(), Failure> {
    let differ = |right: &dyn AnyAnswer, given: &dyn AnyAnswer| {
        let is_same = match &problem.agreement {
            Agreement::Equal => problem.equality.get().is_some_and(|equal| equal(right, given)),
            Agreement::SameIf(same) => same(right, given),
            Agreement::Unchecked => true,
        };
        (!is_same).then(|| around_the_difference(&given.text(), &right.text()))
    };
    let trusted = trusted(problem, (problem.size)(case)).filter(|trusted| trusted.name() != variant.name());
    if let Some(trusted) = trusted.filter(|_| !matches!(problem.agreement, Agreement::Unchecked)) {
        let right = caught(|| trusted.answered(case, Repeats::NONE))
            .map_err(|failure| unchecked(trusted.name(), &failure))?;
        if let Some([given, right]) = differ(&*right.first, &*given.first) {
            let detail = format!("it answered {given}, but {} answered {right}", trusted.name());
            return Err(Failure::new(Verdict::WrongAnswer, detail));
        }
    }
    // An answer that does not agree with itself, such as NaN, has not changed.
    let changed = given.later.iter().find_map(|later| differ(&*given.first, &**later));
    match changed.filter(|_| differ(&*given.first, &*given.first).is_none()) {
        None => Ok(()),
        Some([later, first]) => Err(Failure::new(
            Verdict::WrongAnswer,
            format!(
                "its first call answered {first}, and a later one {later}, so it keeps state between calls. \
                 `variant_with_fresh` gives each call a state of its own"
            ),
        )),
    }
}

/// The fault is the trusted variant's, not that of the one being checked.
pub fn unchecked(trusted: &str, failure: &Failure) -> Failure {
    let detail = format!(
        "its answer could not be checked, since {trusted} gave none to compare with ({})",
        failure.detail
    );
    Failure::new(Verdict::CheckerFailed, detail)
}

/// Smallest first, so that a failure is shown on as small an input as there is.
pub fn check_small_cases(problem: &AnyProblem, variant: &AnyVariant) -> Result<Passed, Failure> {
    let (mut rng, mut cases) = (Rng::new(0), 0);
    let sizes = problem.spec.accepted_n.clone().take(SMALL_SIZES);
    for n in sizes.take_while(|&n| n <= variant.about.max_n.min(problem.spec.usual_n)) {
        for generator in &problem.generators {
            let place = || format!("{} at n = {}", generator.name, grouped(n as u64));
            let case = caught(|| generator.case(&mut rng, n)).map_err(|failure| {
                let detail = format!(
                    "the input could not be made ({}); `min_n` leaves out small sizes",
                    failure.detail
                );
                Failure::new(Verdict::CheckerFailed, detail).on(place())
            })?;
            caught(|| variant.answered(&case, ONE_MORE_CALL))
                .and_then(|given| check(problem, variant, &case, &given))
                .map_err(|failure| failure.on(place()))?;
            cases += 1;
        }
    }
    Ok(Passed { cases, vector_paths: Vec::new() })
}

fn around_the_difference(one: &str, other: &str) -> [String; 2] {
    let shared = one.chars().zip(other.chars()).take_while(|(one, other)| one == other).count();
    let skipped = shared.saturating_sub(CONTEXT_CHARS);
    [one, other].map(|text| {
        let rest: String = text.chars().skip(skipped).take(2 * CONTEXT_CHARS + 1).collect();
        format!("{}{}", if skipped > 0 { "…" } else { "" }, excerpt(&rest, 2 * CONTEXT_CHARS))
    })
}
