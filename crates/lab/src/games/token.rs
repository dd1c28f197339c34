//! `token`: Codeforces 2234G, "Stripe, Token and Two Players".

use super::array::{self, JUDGE_MOST};
use super::family::Family;
use super::token_generators;
use crate::problem::{Generator, InputError, Problem, Reader, Spec, Variant};
use constlab_variants::common::calendar::Calendar;
use constlab_variants::token::parts::blocked_bits::BlockedBits;
use constlab_variants::token::parts::boundary_tags::BoundaryTags;
use constlab_variants::token::parts::fenwick::BlockedCounts;
use constlab_variants::token::parts::plain_sweep::{Sweep, VectorPerCell};
use constlab_variants::token::parts::run_finder::{PlaceSet, Runs};
use constlab_variants::token::parts::runs_by_length::{LengthBuckets, LengthSet};
use constlab_variants::token::parts::segment_tree::LongestRuns;
use constlab_variants::token::{self, Winner};
use std::time::Duration;

pub struct Token;

impl Problem for Token {
    type Case = Vec<u32>;
    type Answer = Winner;

    fn spec() -> Spec {
        Spec::new("token", "Race a token of growing strength along a strip (Codeforces 2234G)", 100_000)
            .quick_n(2500)
            .accepted_n(1..=10_000_000)
            .oracle_max_n(130)
            .boundary_sizes(&[4095, 4096, 262_143, 262_144])
            .judge_limits(Duration::from_secs(3), 256)
            .published("published")
            .question(
                "BTreeSet or Fenwick tree?",
                &[("to find a segment's ends", "btree-buckets", "fenwick")],
            )
            .sides("the BTreeSet", "the Fenwick tree")
    }

    fn variants() -> Vec<Variant<Self>> {
        let family = Family {
            words: &[
                ("btree", "two BTreeSets"),
                ("segment-tree", "one segment tree"),
                ("btree-buckets", "a BTreeSet over length buckets"),
                ("fenwick", "a Fenwick tree over length buckets"),
                ("bitset", "a layered bitset over length buckets"),
                ("tags", "boundary tags over length buckets"),
                ("vectors", "a vector of wake-ups a cell"),
                ("linked", "linked wake-ups"),
            ],
            names: &[
                ("btree-vectors", "published"),
                ("segment-tree-linked", "segment-tree"),
                ("btree-buckets-linked", "btree-buckets"),
                ("fenwick-linked", "fenwick"),
                ("bitset-linked", "bitset"),
                ("tags-linked", "tags"),
            ],
            origin: ("table", "visit only the losing states"),
            variants: Vec::new(),
        };
        let mut others = super::Registry(Vec::new());
        token::each_variant(&mut others);
        grid!(
            family,
            finder: type F = [
                Runs<PlaceSet, LengthSet> as "btree",
                Runs<PlaceSet, LengthBuckets> as "btree-buckets",
                LongestRuns as "segment-tree",
                Runs<BlockedCounts, LengthBuckets> as "fenwick",
                Runs<BlockedBits, LengthBuckets> as "bitset",
                Runs<BoundaryTags, LengthBuckets> as "tags",
            ],
            queue: type Q = [VectorPerCell as "vectors", Calendar as "linked"]
            => variant(Variant::built_in::<Sweep<F, Q>>())
        )
        .among(others.0)
    }

    fn generators() -> Vec<Generator<Self>> {
        token_generators::all()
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

    fn oracle(case: &Vec<u32>) -> Winner {
        let mut known = vec![vec![None; case.len() + 1]; case.len()];
        if mover_wins(case, 0, 1, &mut known) { Winner::First } else { Winner::Second }
    }

    fn samples() -> Vec<(Vec<u32>, &'static str)> {
        vec![
            (vec![0, 0, 0], "1"),
            (vec![1, 1, 2], "2"),
            (vec![0, 0, 1, 0, 0], "1"),
            (vec![0, 1, 2, 0, 0, 1, 0, 0, 0], "2"),
        ]
    }

    fn small_cases() -> Vec<Vec<u32>> {
        array::small_cases()
    }

    fn judge_allows(case: &Vec<u32>) -> bool {
        case.iter().all(|&raise| raise <= JUDGE_MOST)
    }

    #[cfg(feature = "mutation")]
    fn mutate(
        case: &Vec<u32>,
        other: &Vec<u32>,
        rng: &mut constlab_measure::record::Rng,
    ) -> Option<Vec<u32>> {
        Some(constlab_format::array::mutate(case, other, 0..=JUDGE_MOST, rng))
    }

    #[cfg(feature = "mutation")]
    fn simpler(case: &Vec<u32>) -> impl Iterator<Item = Vec<u32>> {
        constlab_format::array::simpler(case)
    }
}

/// Tries every raise and every step, with the token `place` cells from the first.
fn mover_wins(raises: &[u32], place: usize, strength: usize, known: &mut [Vec<Option<bool>>]) -> bool {
    let strongest = strength.saturating_add(raises[place] as usize);
    if strongest >= raises.len() - place {
        return true;
    }
    if let Some(wins) = known[place][strength] {
        return wins;
    }
    let wins = (strength..=strongest)
        .any(|raised| (1..=raised).any(|step| !mover_wins(raises, place + step, raised, known)));
    known[place][strength] = Some(wins);
    wins
}
