//! Holds a core against a plain model of its contract, and shrinks the calls on which they differ.
//!
//! A *script* is a size and a list of numbers. Each core's driver reads any script as calls that its
//! contract allows, so a script can be cut anywhere and still be run.

use super::{Finder, Layout, Outcome, WakeUps, Window};
use crate::problem::suite::caught;
use constlab_measure::record::Rng;
use std::collections::HashMap;
use std::fmt::Debug;

const SCRIPTS: usize = 240;
/// Shrinking can get stuck, so it starts again, up to this often, until few steps are left.
const SHRUNK_SCRIPTS: usize = 8;
const FEW_STEPS: usize = 8;
const MOST_STEPS: usize = 600;
/// Past two layers of 64-bit words.
const LARGEST_SIZE: usize = 5000;

/// What to call, from 0 to 7, and with what, from 0 to the size.
type Step = (usize, usize);
/// Runs a script, notes each call before it is made, and stops at the first wrong answer.
type Driver = fn(usize, &[Step], &mut Vec<String>) -> Result<(), String>;

/// Checks a [`Window`] against a scan of all its scores. An error lists the fewest calls that were
/// found to go wrong.
///
/// ```
/// # use constlab_lab as constlab;
/// use constlab::cores::{Window, check_window};
/// #[derive(Default)]
/// struct NeverDrops(Option<i64>);
/// impl Window for NeverDrops {
///     fn push(&mut self, score: i64, _place: usize) {
///         self.0 = Some(self.0.map_or(score, |least| least.min(score)));
///     }
///     fn least_from(&mut self, _first: usize) -> i64 {
///         self.0.unwrap_or(i64::MAX)
///     }
/// }
/// let calls = "default(), push(1, 0), least_from(1): it gave 1, not 9223372036854775807";
/// assert_eq!(check_window::<NeverDrops>().unwrap_err(), calls);
/// ```
pub fn check_window<W: Window>() -> Result<(), String> {
    check(|_, steps, calls| {
        calls.push("default()".to_owned());
        let (mut window, mut scores, mut first) = (W::default(), Vec::new(), 0);
        for &(kind, value) in steps {
            let small = value as i64 + 1;
            if let Some(&score) =
                [small, small, -small, (1 << 32) + 1 - small, small - 1 - (1 << 32)].get(kind)
            {
                calls.push(format!("push({score}, {})", scores.len()));
                window.push(score, scores.len());
                scores.push(score);
            } else {
                first = scores.len().min(first + [1, value % 2, value % 8][kind - 5]);
                calls.push(format!("least_from({first})"));
                agree(window.least_from(first), scores[first..].iter().copied().fold(i64::MAX, i64::min))?;
            }
        }
        Ok(())
    })
}

/// Checks a [`Finder`] against an array of flags, as [`check_window`] does. For [`Places`](super::Places)
/// or [`Lengths`](super::Lengths), check the [`Runs`](super::Runs) that has it.
///
/// ```
/// # use constlab_lab as constlab;
/// use constlab::cores::{BoundaryTags, LengthSet, Runs, check_finder};
/// assert_eq!(check_finder::<Runs<BoundaryTags, LengthSet>>(), Ok(()));
/// ```
pub fn check_finder<F: Finder>() -> Result<(), String> {
    check(|strongest, steps, calls| {
        calls.push(format!("new({strongest})"));
        let (mut finder, mut is_free) = (F::new(strongest), vec![false; strongest + 1]);
        for &(kind, value) in steps {
            if kind < 7 {
                let strength = value.clamp(1, strongest);
                if !std::mem::replace(&mut is_free[strength], true) {
                    calls.push(format!("free({strength})"));
                    finder.free(strength);
                }
                continue;
            }
            let keep = if value % 16 == 15 {
                u32::MAX as usize
            } else {
                [value / 4, value / 4 % 4, value, 1][value % 4]
            };
            calls.push(format!("cut({keep})"));
            let (mut lost, mut losing, mut run) = (Vec::new(), Vec::new(), 0);
            finder.cut(keep, |range| {
                assert!(lost.len() + range.len() <= strongest, "more strengths lose than there are");
                lost.extend(range);
            });
            for strength in (1..=strongest).rev() {
                run = if is_free[strength] { run + 1 } else { 0 };
                losing.extend((run > keep).then_some(strength));
                is_free[strength] &= run <= keep;
            }
            agree(sorted(lost), sorted(losing))?;
        }
        Ok(())
    })
}

/// Checks a [`Layout`] against a hash map, as [`check_window`] does.
///
/// ```
/// # use constlab_lab as constlab;
/// assert_eq!(constlab::cores::check_layout::<constlab::cores::StructOfArrays>(), Ok(()));
/// ```
pub fn check_layout<L: Layout>() -> Result<(), String> {
    check(|size, steps, calls| {
        let n = size.min(200);
        calls.push(format!("new({n})"));
        let (mut table, mut model, mut order) = (L::new(n), HashMap::new(), Vec::new());
        for &(kind, value) in steps {
            let (l, r) = (value % n, (value % n + kind.pow(3)).min(n - 1));
            model.entry((l, r)).or_insert_with(|| {
                let outcome =
                    Outcome { wins: (kind + value) % 2 == 1, element: u32::MAX - order.len() as u32 };
                calls.push(format!("set({l}, {r}, {outcome:?})"));
                table.set(l, r, outcome);
                order.push((l, r));
                outcome
            });
        }
        order.into_iter().try_for_each(|(l, r)| {
            calls.push(format!("get({l}, {r})"));
            agree(table.get(l, r), model[&(l, r)])
        })
    })
}

/// Checks a [`WakeUps`] queue against an array of times, as [`check_window`] does.
///
/// ```
/// # use constlab_lab as constlab;
/// assert_eq!(constlab::cores::check_wake_ups::<constlab::cores::Calendar>(), Ok(()));
/// ```
pub fn check_wake_ups<W: WakeUps>() -> Result<(), String> {
    check(|size, steps, calls| {
        calls.push(format!("new({size}, {size})"));
        let (mut queue, mut due, mut cell) = (W::new(size, size), vec![0; size + 1], size);
        for &(kind, value) in steps {
            let strength = value.clamp(1, size);
            if kind < 6 && cell > kind && due[strength] == 0 {
                due[strength] = cell - kind;
                calls.push(format!("add({}, {strength})", due[strength]));
                queue.add(due[strength], strength);
            } else if kind >= 6 && cell > 0 {
                calls.push(format!("drain({cell})"));
                let (mut woken, right) =
                    (Vec::new(), Vec::from_iter((1..=size).filter(|&one| due[one] == cell)));
                queue.drain(cell, |strength| {
                    assert!(woken.len() < size, "more strengths wake than there are");
                    woken.push(strength);
                });
                right.iter().for_each(|&strength| due[strength] = 0);
                agree(sorted(woken), right)?;
                cell -= 1;
            }
        }
        Ok(())
    })
}

fn sorted(mut strengths: Vec<usize>) -> Vec<usize> {
    strengths.sort_unstable();
    strengths
}

fn agree<T: Debug + PartialEq>(given: T, right: T) -> Result<(), String> {
    if given == right { Ok(()) } else { Err(format!("it gave {given:?}, not {right:?}")) }
}

/// Small scripts go first, since their faults shrink furthest.
fn check(driver: Driver) -> Result<(), String> {
    let run = |size: usize, steps: &[Step]| {
        let mut calls = Vec::new();
        let ran = caught(|| driver(size, steps, &mut calls)).unwrap_or_else(|panic| Err(panic.detail));
        ran.map_err(|fault| format!("{}: {fault}", calls.join(", ")))
    };
    let mut rng = Rng::new(0);
    let sizes = (1..=SCRIPTS).map(|script| 1 + script * script / SCRIPTS).chain([LARGEST_SIZE; 6]);
    let scripts = sizes.map(|size| (size, random_steps(&mut rng, size)));
    let failing = scripts.filter(|(size, steps)| run(*size, steps).is_err()).take(SHRUNK_SCRIPTS);
    let mut simplest = Vec::new();
    for (size, steps) in failing {
        simplest.push(shrunk(size, steps, |size, steps| run(size, steps).is_err()));
        if simplest.iter().any(|script| script.1.len() <= FEW_STEPS) {
            break;
        }
    }
    let Some((size, steps)) = simplest.into_iter().min_by_key(|script| script.1.len()) else { return Ok(()) };
    run(size, &steps).and(Err("it goes wrong only some of the time".to_owned()))
}

/// Values mostly step up or down by one, which makes long runs and long climbs.
fn random_steps(rng: &mut Rng, size: usize) -> Vec<Step> {
    let (mut value, stride) = (0, if rng.one_in(2) { 1 } else { size });
    let (jumps, kinds) = (1 << rng.below(8), 1 << rng.below(4));
    let step = |_| {
        value = if rng.one_in(jumps) { rng.below(size + 1) } else { (value + stride) % (size + 1) };
        (if rng.one_in(kinds) { rng.below(8) } else { 0 }, value)
    };
    (0..MOST_STEPS.min(20 * size)).map(step).collect()
}

fn shrunk(
    mut size: usize,
    mut steps: Vec<Step>,
    fails: impl Fn(usize, &[Step]) -> bool,
) -> (usize, Vec<Step>) {
    loop {
        let before = (size, steps.clone());
        for length in (0..=MOST_STEPS.ilog2()).rev().map(|power| 1 << power) {
            for start in (0..steps.len()).step_by(length).rev() {
                let shorter = [&steps[..start], &steps[steps.len().min(start + length)..]].concat();
                if fails(size, &shorter) {
                    steps = shorter;
                }
            }
        }
        for place in 0..steps.len() {
            let simplifiers: [fn(Step) -> Step; 3] =
                [|step| (0, step.1), |step| (step.0, 0), |step| (step.0, step.1 / 2)];
            for simplify in simplifiers {
                let kept = steps[place];
                steps[place] = simplify(kept);
                if !fails(size, &steps) {
                    steps[place] = kept;
                }
            }
        }
        size = [size.div_ceil(2), (size - 1).max(1)]
            .into_iter()
            .find(|&less| fails(less, &steps))
            .unwrap_or(size);
        if before == (size, steps.clone()) {
            return before;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::*;
    use std::ops::Range;

    #[test]
    fn the_labs_cores_keep_their_contracts() {
        let checks = [
            check_layout::<ArrayOfStructs>,
            check_layout::<PackedDiagonals>,
            check_wake_ups::<VectorPerCell>,
            || crate::Lab::new().with_bench(windows()).with_bench(finders()).check(),
        ];
        assert_eq!(checks.map(|check| check()), [const { Ok(()) }; 4]);
    }

    /// Never hears of a strength that is a multiple of 64.
    struct Deaf(LongestRuns);

    impl Finder for Deaf {
        fn new(strongest: usize) -> Self {
            Self(LongestRuns::new(strongest))
        }

        fn free(&mut self, strength: usize) {
            if !strength.is_multiple_of(64) {
                self.0.free(strength);
            }
        }

        fn cut(&mut self, keep: usize, lose: impl FnMut(Range<usize>)) {
            self.0.cut(keep, lose);
        }
    }

    #[test]
    fn a_planted_bug_comes_back_as_a_few_calls() {
        let bench = crate::Bench::new("deaf", 1).input("none", |_, _| FinderCalls::default());
        let fault = bench.finder::<Deaf>("mine").check().unwrap_err();
        assert!(fault.ends_with("new(64), free(64), cut(0): it gave [], not [64]"), "{fault}");
    }
}
