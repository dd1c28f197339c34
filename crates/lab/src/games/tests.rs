//! One suite for every registered variant, on every vector path that this CPU has.

use super::{Split, Token};
use crate::problem::{AnyProblem, AnyVariant, Case, Lab, suite};
use constlab_measure::os::files::digest;
use constlab_measure::record::Rng;
use constlab_variants::common::{digits, judge};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::HashSet;

fn problems() -> Vec<AnyProblem> {
    Lab::built_in().problems
}

/// Both games have the same type of case.
fn case(values: Vec<u32>) -> Case {
    Case::new::<Split>(values)
}

fn assert_answers(problem: &AnyProblem, variant: &AnyVariant, cases: &[(Case, String)]) {
    if let Err(failure) = suite::check(problem, variant, cases) {
        panic!("{}/{}: {failure}", problem.spec.name, variant.name());
    }
}

/// Each variant, on each path, against `witness`.
fn assert_agreement(problem: &AnyProblem, witness: &str, variants: &[&str], case: &Case) {
    let right = problem.variant(witness).unwrap().answer(case);
    for variant in variants.iter().map(|name| problem.variant(name).unwrap()) {
        for path in suite::usable_paths() {
            let limit = path.set_limit();
            assert_eq!(
                variant.answer(case),
                right,
                "{} on {path:?} at n = {}",
                variant.name(),
                (problem.size)(case)
            );
            limit.set_limit();
            if constlab_variants::common::cpu::VectorPath::take_last_used().is_none() {
                break;
            }
        }
    }
}

#[test]
fn oracles_give_the_official_answers() {
    for problem in problems() {
        problem.check_registry().unwrap();
        for (case, answer) in (problem.samples)() {
            assert_eq!((problem.oracle)(&case), answer);
        }
    }
}

#[test]
fn every_variant_passes_the_oracle_suite() {
    for problem in problems() {
        let suite = suite::suite(&problem);
        problem.variants.iter().for_each(|variant| assert_answers(&problem, variant, &suite));
    }
    let split = AnyProblem::of::<Split>();
    let passed =
        suite::check(&split, split.variant("sparse-wide").unwrap(), &suite::suite(&split)[..3]).unwrap();
    assert_eq!(passed.vector_paths.len(), suite::usable_paths().count());
}

fn awkward_values() -> impl Strategy<Value = Vec<u32>> {
    let value = prop_oneof![4 => 0..3u32, 2 => 0..20u32, 1 => u32::MAX - 1..=u32::MAX, 1 => any::<u32>()];
    let size = prop_oneof![1..20usize, 30..35usize, 46..51usize, 62..67usize, 126..131usize];
    size.prop_flat_map(move |n| {
        prop_oneof![prop::collection::vec(value.clone(), n), prop::collection::vec(0..3u32, n)]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_variant_plays_by_the_rules(values in awkward_values()) {
        for problem in problems() {
            let case = case(values.clone());
            let suite = [(case.clone(), (problem.oracle)(&case))];
            problem.variants.iter().for_each(|variant| assert_answers(&problem, variant, &suite));
        }
    }

    #[test]
    fn the_fast_scan_reads_what_parse_reads(words in prop::collection::vec(("[0-9]{1,9}|[0-4][0-9]{9}", "[ \t\r\n]{1,3}"), 60..200)) {
        let text: String = words.iter().flat_map(|(word, space)| [&**word, &**space]).collect();
        let mut numbers = Vec::new();
        let used = digits::scan(text.as_bytes(), &mut numbers, usize::MAX);
        let parsed: Result<Vec<u32>, _> = text[..used].split_whitespace().map(str::parse).collect();
        prop_assert_eq!(Ok(numbers), parsed);
        prop_assert!(text.len() - used < 80 || text[used..used + 64].split_whitespace().any(|word| word.parse::<u32>().is_err()));
    }
}

#[test]
#[ignore = "slow; CI runs it"]
fn variants_agree_at_full_size() {
    for (problem, plainest) in problems().iter().zip(["cubic", "table"]) {
        let names: Vec<_> =
            problem.variants.iter().map(AnyVariant::name).filter(|&name| name != plainest).collect();
        for generator in &problem.generators {
            assert_agreement(
                problem,
                plainest,
                &names,
                &generator.case(&mut Rng::new(2), 2 * problem.spec.quick_n),
            );
            // The slow ones meet the others at full size in `constlab verify`, and here once.
            let is_typical = generator.name == problem.generators[0].name;
            let others = &names[if is_typical { 0 } else { names.len() * 2 / 3 }..];
            assert_agreement(
                problem,
                others[0],
                &others[1..],
                &generator.case(&mut Rng::new(3), problem.spec.usual_n),
            );
        }
    }
}

/// An answer of one bit says little, so this takes many, and makes sure that both come up.
#[test]
fn token_variants_agree_on_many_middling_cases() {
    let (token, mut rng) = (AnyProblem::of::<Token>(), Rng::new(4));
    let names: Vec<_> = token.variants.iter().map(AnyVariant::name).collect();
    let mut second_wins = 0;
    for _ in 0..400 {
        let mut raises = suite::varied_case(&token, 200 + rng.below(500), &mut rng).get::<Token>().clone();
        raises[..3].fill_with(|| rng.range(0..=1));
        assert_agreement(&token, "table", &names[1..], &case(raises.clone()));
        second_wins += usize::from(token.variants[0].answer(&case(raises)) == "2");
    }
    assert!((40..360).contains(&second_wins), "{second_wins}");
}

/// On most inputs a `token` answer depends only on a few weak strengths. So this puts `idle` cells
/// on which nothing loses before `body`, which frees every strength up to that number. The start
/// then loses exactly when its raise falls short of the weakest strength that is still blocked.
/// Returns the two cases on either side of that edge.
fn token_cases_on_the_edge(witness: &AnyVariant, idle: usize, body: &[u32]) -> [(Case, String); 2] {
    let opened = |raise| case([&[raise], &*vec![u32::MAX; idle], body].concat());
    let raises: Vec<_> = (0..=(idle + body.len()) as u32).collect();
    let edge = raises.partition_point(|&raise| witness.answer(&opened(raise)) == "2") as u32;
    [(opened(edge - 1), "2".to_owned()), (opened(edge), "1".to_owned())]
}

#[test]
fn token_variants_agree_on_strong_strengths() {
    let (token, mut rng) = (AnyProblem::of::<Token>(), Rng::new(8));
    let mut suite = Vec::new();
    for _ in 0..150 {
        let body = suite::varied_case(&token, 200 + rng.below(300), &mut rng);
        let idle = if rng.one_in(2) { 55 + rng.below(10) } else { 1 + rng.below(150) };
        suite.extend(token_cases_on_the_edge(token.variant("table").unwrap(), idle, body.get::<Token>()));
    }
    token.variants.iter().for_each(|variant| assert_answers(&token, variant, &suite));
}

/// A front is tried only in a long game. The opening raise also keeps few strengths in reach at first.
#[test]
fn fronts_agree_on_strong_strengths() {
    let (token, mut rng) = (AnyProblem::of::<Token>(), Rng::new(10));
    let mut suite = Vec::new();
    for _ in 0..40 {
        let most = 1 << rng.range(1..=6);
        let body: Vec<_> = (0..5000).map(|_| rng.range(0..=most)).collect();
        suite.extend(token_cases_on_the_edge(token.variant("tags").unwrap(), 50 + rng.below(250), &body));
    }
    for name in ["falling-front", "front-bits"] {
        assert_answers(&token, token.variant(name).unwrap(), &suite);
    }
}

#[test]
#[ignore = "slow; CI runs it"]
fn split_variants_agree_around_the_rank_width() {
    let split = AnyProblem::of::<Split>();
    let banded = ["sparse-band", "sparse-scan", "wide-band"].map(|name| (name, 32_768));
    for (name, n) in banded.into_iter().chain([("sparse-buckets", 65_535), ("sparse-buckets", 65_536)]) {
        // Distinct values, so that the highest rank is in use.
        let mut values: Vec<u32> = (0..n).map(|value| u32::MAX - value * 60_000).collect();
        Rng::new(n.into()).shuffle(&mut values);
        let right = split.variant("sparse-wide").unwrap().answer(&case(values.clone()));
        assert_eq!(split.variant(name).unwrap().answer(&case(values)), right, "at n = {n}");
    }
}

/// Heavy tails and steady slopes make long windows, which the scan reads in loops of their own.
#[test]
#[ignore = "slow; CI runs it"]
fn split_variants_agree_on_long_windows() {
    let (split, mut rng) = (AnyProblem::of::<Split>(), Rng::new(11));
    for round in 0..300 {
        let n = rng.range(300..=900);
        let value = |place: u32| match round % 3 {
            0 => u32::MAX / rng.range(1..=60_000).pow(2),
            1 => place * 8 + rng.range(0..=40),
            _ => (n - place) * 8 + rng.range(0..=40),
        };
        let case = case((0..n).map(value).collect());
        assert_agreement(&split, "sparse-buckets", &["sparse-scan", "wide-band"], &case);
    }
}

/// A ruler sequence sends `auto` to the trees, and uniform values to the scan.
#[test]
#[ignore = "slow; CI runs it"]
fn auto_is_right_on_even_and_uneven_values() {
    let split = AnyProblem::of::<Split>();
    let uniform = split.generators[0].case(&mut Rng::new(9), 12_000);
    let ruler = (1..=16_000u32).map(|place| 4u32.pow(place.trailing_zeros()));
    let mixed = case(uniform.get::<Split>().iter().copied().chain(ruler).collect());
    for case in [uniform, mixed] {
        assert_agreement(&split, "sparse-tree", &["auto"], &case);
    }
}

#[test]
#[ignore = "slow; .ci/release runs it"]
fn dense_variants_agree_at_the_size_limits_of_their_ranks() {
    let split = AnyProblem::of::<Split>();
    let uniform = |n| split.generators[0].case(&mut Rng::new(5), n);
    assert_agreement(&split, "narrow-ranks", &["auto", "sparse-band"], &uniform(i16::MAX as usize));
    assert_agreement(&split, "no-tables", &["auto", "sparse-buckets", "sparse-tree"], &uniform(66_000));
}

#[test]
#[ignore = "slow; .ci/release runs it"]
fn auto_is_right_at_the_size_limits() {
    let (split, token, mut rng) = (AnyProblem::of::<Split>(), AnyProblem::of::<Token>(), Rng::new(6));
    let values: Vec<_> = (0..*split.spec.accepted_n.end()).map(|_| rng.range(0..=u32::MAX / 7)).collect();
    let answer = |name, factor: u32| {
        split.variant(name).unwrap().answer(&case(values.iter().map(|value| value * factor).collect()))
    };
    let plain = answer("sparse-tree", 1);
    let (winner, element) = plain.split_once(' ').unwrap();
    assert_eq!(answer("auto", 7), format!("{winner} {}", element.parse::<u32>().unwrap() * 7));

    for generator in &token.generators {
        let body = generator.case(&mut rng, 200_000);
        let idle = 1 << rng.range(5..=16);
        let edge = token_cases_on_the_edge(token.variant("auto").unwrap(), idle, body.get::<Token>());
        assert_answers(&token, token.variant("tags").unwrap(), &edge);
        assert_agreement(&token, "segment-tree", &["auto"], &generator.case(&mut rng, 1_000_000));
    }
    assert_agreement(
        &token,
        "bitset",
        &["auto"],
        &token.generators[0].case(&mut rng, *token.spec.accepted_n.end()),
    );
}

#[test]
fn generators_and_mutations_keep_the_size_and_the_judges_bounds() {
    let mut rng = Rng::new(7);
    for problem in problems() {
        assert!(problem.generators.len() >= 8);
        for (generator, n) in
            problem.generators.iter().flat_map(|generator| [2, 3, 64, 3000].map(|n| (generator, n)))
        {
            let first = generator.case(&mut rng, n);
            let mut mutant = first.clone();
            for _ in 0..50 {
                assert!(
                    problem.judge_allows(&mutant) && (problem.size)(&mutant) == n,
                    "{} at n = {n}",
                    generator.name
                );
                mutant = (problem.mutate)(&mutant, &first, &mut rng).unwrap();
            }
        }
    }
}

#[test]
fn many_small_cases_stay_small_and_within_the_judges_count() {
    let token = AnyProblem::of::<Token>();
    let sizes = |n| token.generator("many-small").unwrap().sizes(&token.spec, n);
    assert_eq!([sizes(5), sizes(2500)], [vec![5], vec![10; 250]]);
    assert_eq!([sizes(100_000), sizes(1_000_000)], [vec![100; 1000], vec![100; 10_000]]);
}

/// Stored records name their inputs by generator and seed, so a generator must never change.
#[test]
fn generators_are_pinned() {
    let mut lines = String::new();
    for problem in problems() {
        let digests: Vec<_> = problem
            .generators
            .iter()
            .map(|generator| {
                let text = problem.file_text(&generator.cases(&generator.sizes(&problem.spec, 3000), 1));
                lines += &format!(
                    "{}/{} {}\n",
                    problem.spec.name,
                    generator.name,
                    digest(text.as_bytes()).unwrap()
                );
                text
            })
            .collect();
        assert_eq!(HashSet::<&String>::from_iter(&digests).len(), digests.len());
    }
    assert!(
        lines == include_str!("../../../../tests/fixtures/generators.txt"),
        "the generators now give:\n{lines}"
    );
}

#[test]
fn the_exported_reader_takes_any_spacing() {
    struct Last;
    impl crate::Solver for Last {
        type Case = [u32];
        type Answer = u32;
        const ABOUT: crate::About = crate::About::new("last", "", crate::Complexity::LINEAR);

        fn solve(values: &[u32]) -> u32 {
            values[values.len() - 1]
        }
    }
    let mut output = Vec::new();
    judge::answer_all::<Last>(
        format!("2\r\n20001\r\n{}\t9\n 1 4294967295", "123456 ".repeat(20_000)).as_bytes(),
        &mut output,
    )
    .unwrap();
    assert_eq!(output, b"9\n4294967295\n");
}

#[test]
fn a_declared_size_limit_and_parent_are_held_to() {
    let check = |about: crate::About| {
        let mut lab = Lab::new().with::<Token>();
        let variant = lab.problems[0].variants.pop().unwrap();
        lab.problems[0].spec.questions.clear();
        lab.problems[0].variants = vec![AnyVariant { about, ..variant }];
        lab.solve("token", "1\n2\n0 0\n").and(lab.check())
    };
    let about = crate::About::new("last", "", crate::Complexity::new("O(√n)", 0.5));
    assert_eq!(check(about.max_n(2)), Ok(()));
    assert!(check(about.max_n(1)).unwrap_err().contains("variant last takes n up to 1"));
    assert!(check(about.parent("front", "the order")).unwrap_err().contains("there is no variant \"front\""));
}
