//! A problem that is written in Rust: its format, oracle, generators and variants.

pub(crate) mod answered;
mod any;
pub mod calls;
mod generated;
mod generator;
mod lab;
mod reader;
mod rotation;
mod spec;
pub mod stopwatch;
pub mod suite;
pub mod variant;

pub use any::{AnyProblem, Case, Items};
pub use calls::Calls;
pub use generator::Generator;
pub use generator::{AnyGenerator, sweep_sizes};
pub use lab::Lab;
pub use reader::{InputError, Reader};
pub use rotation::{Rotation, TURN_TIME};
pub use spec::Spec;
pub use variant::AnyVariant;
pub use variant::Variant;

use anyhow::{Context, Result};
use constlab_measure::record::{CollectVec, Rng};
use std::fmt::Display;

/// A problem: its format, its oracle, its variants and its inputs.
///
/// Two answers are equal when they print the same.
///
/// In other items' examples, `sum!` stands for a lab of this problem, with the part that it names replaced.
///
/// ```
/// # use constlab_lab as constlab;
/// use constlab::{About, Complexity, Generator, InputError, Lab, Problem, Reader, Solver, Spec, Variant};
///
/// struct Fold;
///
/// impl Solver for Fold {
///     type Case = [u32];
///     type Answer = u64;
///     const ABOUT: About = About::new("fold", "One pass", Complexity::LINEAR);
///
///     fn solve(values: &[u32]) -> u64 {
///         values.iter().fold(0, |sum, &value| sum + u64::from(value))
///     }
/// }
///
/// struct Sum;
///
/// impl Problem for Sum {
///     type Case = Vec<u32>;
///     type Answer = u64;
///
///     fn spec() -> Spec {
///         Spec::new("sum", "Add up an array", 1000)
///     }
///     fn variants() -> Vec<Variant<Self>> {
///         vec![Variant::of::<Fold>()]
///     }
///     fn generators() -> Vec<Generator<Self>> {
///         vec![Generator::new("rising", "Typical", |_, n| (0..n as u32).collect())]
///     }
///     fn size(values: &Vec<u32>) -> usize {
///         values.len()
///     }
///     fn read_case(reader: &mut Reader<'_>) -> Result<Vec<u32>, InputError> {
///         reader.size().and_then(|n| reader.values(n))
///     }
///     fn case_text(values: &Vec<u32>) -> String {
///         values.iter().fold(values.len().to_string(), |text, value| format!("{text} {value}")) + "\n"
///     }
///     fn oracle(values: &Vec<u32>) -> u64 {
///         values.iter().map(|&value| u64::from(value)).sum()
///     }
///     fn samples() -> Vec<(Vec<u32>, &'static str)> {
///         vec![(vec![1, 2, 3], "6")]
///     }
/// }
///
/// let lab = Lab::new().with::<Sum>();
/// assert_eq!(lab.check(), Ok(()));
/// assert_eq!(lab.solve("sum", "1\n2\n20 22\n").unwrap(), "42\n");
/// ```
pub trait Problem: Sized + 'static {
    /// One test case.
    type Case: 'static;
    /// The answer to one case.
    type Answer: Display;

    /// Name, sizes and limits.
    fn spec() -> Spec;

    /// The registry, plainest first. The default variant is `auto`, or else the last.
    fn variants() -> Vec<Variant<Self>>;

    /// The inputs to rank on. The first is the typical one, on which growth is measured.
    fn generators() -> Vec<Generator<Self>>;

    /// The `n` that limits and complexities speak of.
    fn size(case: &Self::Case) -> usize;

    /// Reads one case of a judge-format file.
    fn read_case(reader: &mut Reader<'_>) -> Result<Self::Case, InputError>;

    /// One case as `read_case` reads it, ending in a newline.
    fn case_text(case: &Self::Case) -> String;

    /// The answer straight from the rules, sharing no logic with the variants.
    fn oracle(case: &Self::Case) -> Self::Answer;

    /// The official samples, with their printed answers.
    fn samples() -> Vec<(Self::Case, &'static str)> {
        Vec::new()
    }

    /// Tiny and extreme cases to check against the oracle, smallest first.
    fn small_cases() -> Vec<Self::Case> {
        Vec::new()
    }

    /// Whether the judge's bounds allow the values in this case. Its size is checked apart.
    fn judge_allows(_case: &Self::Case) -> bool {
        true
    }

    /// A changed copy of `case`, of the same size and within the judge's bounds, for `hunt`.
    /// `other` is another good case to borrow from. Without this, `hunt` only samples generators.
    fn mutate(_case: &Self::Case, _other: &Self::Case, _rng: &mut Rng) -> Option<Self::Case> {
        None
    }

    /// Strictly simpler cases, boldest first, for `stress` to shrink a failing input with.
    fn simpler(_case: &Self::Case) -> impl Iterator<Item = Self::Case> {
        std::iter::empty()
    }
}

pub(crate) fn find_by_name<'a, T>(
    items: &'a [T],
    name_of: impl Fn(&T) -> &str,
    kind: &str,
    name: &str,
) -> Result<&'a T> {
    items.iter().find(|item| name_of(item) == name).with_context(|| {
        let names = items.iter().map(&name_of).collect_vec();
        format!("there is no {kind} {name:?}; choose from {}", names.join(", "))
    })
}
