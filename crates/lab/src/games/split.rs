//! `split`: HDU 7343, "Alice and Bob".

use super::array::{self, JUDGE_MOST};
use super::family::Family;
use super::split_generators;
use crate::problem::{Generator, InputError, Problem, Reader, Spec, Variant};
use constlab_variants::split::parts::deques::{FourDeques, FusedDeque};
use constlab_variants::split::parts::fill_by_length::Dense;
use constlab_variants::split::parts::tables::{ArrayOfStructs, PackedDiagonals, StructOfArrays};
use constlab_variants::split::{self, Outcome};
use std::time::Duration;

pub struct Split;

impl Problem for Split {
    type Case = Vec<u32>;
    type Answer = Outcome;

    fn spec() -> Spec {
        Spec::new("split", "Cut an array in two and keep the heavier part (HDU 7343)", 3000)
            .quick_n(250)
            .accepted_n(1..=2_000_000)
            .oracle_max_n(130)
            .boundary_sizes(&[32_767, 32_768, 65_535, 65_536, 100_001])
            .judge_bounds(2..=3000, 1000, 10_000)
            .judge_limits(Duration::from_secs(2), 512)
            .published("published")
            .question(
                "Array of structs or struct of arrays?",
                &[
                    ("with four deques", "published", "soa-four"),
                    ("with the fused deque", "aos-fused", "soa-fused"),
                ],
            )
            .sides("the array of structs", "the struct of arrays")
            .question(
                "Four deques or a fused one?",
                &[
                    ("with an array of structs", "published", "aos-fused"),
                    ("with a struct of arrays", "soa-four", "soa-fused"),
                ],
            )
            .sides("the four-deque form", "the fused deque")
    }

    fn variants() -> Vec<Variant<Self>> {
        let family = Family {
            words: &[
                ("aos", "an array of structs"),
                ("soa", "a struct of arrays"),
                ("packed", "packed diagonals"),
                ("four", "four deques"),
                ("fused", "fused deques"),
            ],
            names: &[("aos-four", "published")],
            origin: ("cubic", "monotonic deques slide the windows"),
            variants: Vec::new(),
        };
        let mut others = super::Registry(Vec::new());
        split::each_variant(&mut others);
        grid!(
            family,
            storage: type L = [ArrayOfStructs as "aos", StructOfArrays as "soa", PackedDiagonals as "packed"],
            window: type W = [FourDeques as "four", FusedDeque as "fused"]
            => variant(Variant::built_in::<Dense<L, W>>())
        )
        .among(others.0)
    }

    fn generators() -> Vec<Generator<Self>> {
        split_generators::all()
    }

    fn size(case: &Vec<u32>) -> usize {
        case.len()
    }

    fn read_case(reader: &mut Reader<'_>) -> Result<Vec<u32>, InputError> {
        array::read(reader)
    }

    fn case_text(case: &Vec<u32>) -> String {
        array::text(case)
    }

    fn oracle(case: &Vec<u32>) -> Outcome {
        play(case, 0, case.len(), &mut vec![vec![None; case.len() + 1]; case.len()])
    }

    fn samples() -> Vec<(Vec<u32>, &'static str)> {
        vec![(vec![1, 2, 3], "Bob 2"), (vec![1, 2, 3, 4], "Alice 3"), (vec![1, 2, 3, 4, 5], "Alice 4")]
    }

    fn small_cases() -> Vec<Vec<u32>> {
        array::small_cases()
    }

    fn judge_allows(case: &Vec<u32>) -> bool {
        case.iter().all(|value| (1..=JUDGE_MOST).contains(value))
    }

    #[cfg(feature = "mutation")]
    fn mutate(
        case: &Vec<u32>,
        other: &Vec<u32>,
        rng: &mut constlab_measure::record::Rng,
    ) -> Option<Vec<u32>> {
        Some(constlab_format::array::mutate(case, other, 1..=JUDGE_MOST, rng))
    }

    #[cfg(feature = "mutation")]
    fn simpler(case: &Vec<u32>) -> impl Iterator<Item = Vec<u32>> {
        constlab_format::array::simpler(case)
    }
}

/// Tries every cut of `values[start..end]`.
fn play(values: &[u32], start: usize, end: usize, known: &mut [Vec<Option<Outcome>>]) -> Outcome {
    if let Some(outcome) = known[start][end] {
        return outcome;
    }
    let total: u64 = values[start..end].iter().copied().map(u64::from).sum();
    let (mut left, mut best_win, mut best_loss) = (0, None, None::<u32>);
    for cut in start + 1..end {
        left += u64::from(values[cut - 1]);
        let reply = if left >= total - left {
            play(values, start, cut, known)
        } else {
            play(values, cut, end, known)
        };
        if reply.wins {
            best_loss = Some(best_loss.map_or(reply.element, |least| least.min(reply.element)));
        } else {
            best_win = best_win.max(Some(reply.element));
        }
    }
    let outcome =
        Outcome { wins: best_win.is_some(), element: best_win.or(best_loss).unwrap_or(values[start]) };
    known[start][end] = Some(outcome);
    outcome
}
