mod conditions;
mod endings;
mod worst_cases;

use super::{Format, Result, Values, explore, peaks, recipe};
use constlab_measure::record::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

static EXAMPLES: include_dir::Dir<'_> =
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/../../examples/formats");

const RANGES: &str = r#"
t: 1..10^4
repeat t, sum n <= 2*10^5, sum q <= 2*10^5:
  n: 1..2*10^5, q: 1..2*10^5
  a[n]: -10^9..10^9
  repeat q:
    one of:
      "1", i: 1..n, x: -10^9..10^9
      "2", l: 1..n, r: l..n
"#;

/// Bounds that depend on each other, and the edges of the language.
const AWKWARD: &[&str] = &[
    RANGES,
    "n: 1..9, q: 1..50\nrepeat q:\n  l: 1..n, r: l+1..n",
    "n: 1..50, m: 1..30\na[n]: 1..m sorted distinct\nb[n]: -m..m distinct",
    "n: 0..5\na[n]: -2^63..2^63-1\nb[n]: 2^63-9..2^63-1 distinct\nc[n]: -2^63..-2^63+9\ns[0..3]: chars \"x\"\nd[0..3]: -9..-5",
    "t: 1..20\nrepeat t, sum n*m <= 60:\n  n: 1..60, m: 2..60\n  repeat n:\n    s[m]: chars \"01\"",
    "t: 1..9\nrepeat t, sum n <= 90, sum m <= 30:\n  n: 1..50, m: 0..50\n  graph n m simple connected, w: 1..n",
    "n: 1..7, m: 0..99\ngraph n m simple directed\ngraph n m directed acyclic connected",
    "n: 1..9, m: 0..9\ngraph n m acyclic from 0\ngraph n m\np[n]: permutation from 0\nf[n-1]: parents",
    "t: 1..5\nrepeat t, sum len(s) <= 40:\n  n: 2..9\n  repeat n:\n    s[1..30]: chars \"a-c\", k: 1..len(s)",
    "q: 1..9\nrepeat q, sum k <= 20:\n  one of:\n    z: 1..1, k: 1..9, a[k]: 1..3\n    z: 2..2, k: 2..9\n    \"end\"",
    "k: 0..4\na[2^k]: 0..k\nrepeat 2*k:\n  r: 1..10^18, l: 1..r, c: chars \"+-\"",
];

fn examples() -> Vec<(String, Format)> {
    let mut files: Vec<_> = EXAMPLES.files().collect();
    files.sort_by_key(|file| file.path());
    let parsed = |file: &include_dir::File<'_>| {
        (file.path().display().to_string(), Format::from_bytes(file.contents()).unwrap())
    };
    files.into_iter().map(parsed).collect()
}

fn all_formats() -> &'static [Format] {
    static ALL: std::sync::LazyLock<Vec<Format>> = std::sync::LazyLock::new(|| {
        let awkward = [AWKWARD, conditions::FORMATS, endings::FORMATS].concat().into_iter();
        let awkward = awkward.map(|text| Format::parse(text).unwrap());
        awkward.chain(examples().into_iter().map(|(_, format)| format)).collect()
    });
    &ALL
}

fn text(format: &Format, draft: &Values) -> String {
    String::from_utf8(format.text(draft)).unwrap()
}

/// With a `/` between the lines.
fn made(format: &str, recipe: &str) -> String {
    let format = Format::parse(format).unwrap();
    text(&format, &format.generate(recipe, None, &mut Rng::new(1)).unwrap()).trim().replace('\n', "/")
}

#[track_caller]
fn assert_valid(format: &Format, draft: &Values) {
    let written = text(format, draft);
    let read = format.read(written.as_bytes()).unwrap_or_else(|error| panic!("{error} in\n{written}"));
    assert_eq!(text(format, &read), written);
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

fn exercise(format: &Format, index: usize, rng: &mut Rng) -> Result<()> {
    let (mut draft, donor) = (format.random(index, rng)?, format.random(index, rng)?);
    let mut recipe = format.generators()[rng.below(format.generators().len())].name.clone();
    for _ in 0..5 {
        // A shape need not suit the conditions, but what it makes must meet them.
        format.generate(&recipe, Some(1 + index), rng).iter().for_each(|shaped| assert_valid(format, shaped));
        recipe = explore::varied(&format.layout, &recipe, rng).unwrap_or(recipe);
        assert_valid(format, &draft);
        draft = format.mutant(&draft, &donor, rng).unwrap_or(draft);
    }
    format.shrunk(&draft).take(60).for_each(|smaller| assert_valid(format, &smaller));
    Ok(())
}

/// Formats put together at random. Most of them parse.
fn any_format() -> impl Strategy<Value = String> {
    let bound = || {
        prop::sample::select(
            &["0", "1", "2", "7", "-3", "n", "m", "n-1", "m+1", "n*m", "n/2", "9-n", "min(n,m)", "2^m"][..],
        )
    };
    let line = (0..19, bound(), bound(), bound()).prop_map(|(kind, a, b, c)| match kind {
        0 => format!("x@: {a}..{b}, y@: x@..{c}"),
        1 => format!("a@[{a}]: {b}..{c} distinct"),
        2 => format!("a@[{a}..{b}]: chars \"ab\""),
        3 => format!("p@[{a}]: permutation, f@[{b}]: parents"),
        4 => format!("tree {a}, w: {b}..{c}"),
        5 => format!("graph ({a}) ({b}) simple connected"),
        6 => format!("graph ({a}) ({b}) directed acyclic"),
        7 => format!("repeat {a}, sum k <= {b}:\n  k: 0..{c}\n  v[k]: 1..n sorted"),
        8 => format!("x@: {a}..{b}, y@: {a}..{c} where x@ != y@ and (x@ + y@) % 3 == 1"),
        9 => format!("a@[{a}]: {b}..index + {c} sorted where sum(a@) <= n * m or max(a@) == 2"),
        10 => format!("a@[{a}]: {b}..9 distinct where a@ % 2 == 0 and sum(a@) >= {c}"),
        11 => format!("repeat {a} distinct:\n  u: 1..{b}, v: u..{c} digits 1"),
        12 => format!("graph ({a}) ({b}) directed rooted loopless"),
        13 => format!("graph ({a}) ({b}) directed rooted acyclic simple, w: index..{c}"),
        14 => format!("a@[{a}]: {b}..30 where a@ >= a@[index-1] + {c}"),
        15 => format!("a@[{a}]: {b}..9\nb@[{c}]: 0..m where abs(b@ - a@[index]) < 2 and b@ < a@[index+1]"),
        16 => format!("repeat {a}..{b}:\n  k: 0..{c}, v[k]: 0..1\n\"0\""),
        17 => format!("a@[{a}]: {b}..9\nrepeat {c}:\n  x: 1..n where 2 * x > a@[index]"),
        _ => format!("repeat {a}:\n  one of:\n    \"a\", i: {b}..{c}\n    j: 1..2"),
    });
    prop::collection::vec(line, 1..4).prop_map(|lines| {
        let lines =
            lines.iter().enumerate().map(|(index, line)| line.replace('@', &index.to_string()) + "\n");
        "n: 1..6, m: 0..5\n".to_owned() + &lines.collect::<String>()
    })
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn whatever_is_generated_mutated_or_shrunk_is_valid(which in 0..all_formats().len(), index in 0..120usize, seed: u64) {
        exercise(&all_formats()[which], index, &mut Rng::new(seed)).unwrap();
    }

    #[test]
    fn that_holds_for_any_format_that_is_accepted(format in any_format(), seed: u64) {
        // Bounds this tangled may defeat the generator, but it must then say so.
        if let Ok(format) = Format::parse(&format)
            && let Err(error) = exercise(&format, 50, &mut Rng::new(seed))
        {
            prop_assert!(error.to_string().starts_with("cannot make"));
        }
    }

    #[test]
    fn a_damaged_format_is_parsed_or_its_mistake_is_placed(
        text in prop::sample::select([AWKWARD, conditions::FORMATS, endings::FORMATS].concat()), at: prop::sample::Index, cut in 0..4usize, patch in "[-+*/^():,\"\\[\\]nm09 \n.é#%<=]{0,4}",
    ) {
        let (before, after) = text.split_at(at.index(text.len()));
        if let Err(mistake) = Format::parse(&format!("{before}{patch}{}", &after[cut.min(after.len())..])) {
            prop_assert!(mistake.to_string().starts_with("line "));
        }
    }

    #[test]
    fn a_damaged_input_is_read_or_its_line_is_named(
        which in 0..all_formats().len(), seed: u64, at: prop::sample::Index, patch in "[-019a \n\ré\u{a0}]{0,3}",
    ) {
        let format = &all_formats()[which];
        let mut input = text(format, &format.random(30, &mut Rng::new(seed)).unwrap());
        let at = at.index(input.len());
        input.replace_range(at..=at, &patch);
        match format.read(input.as_bytes()) {
            Ok(draft) => assert_valid(format, &draft),
            Err(error) => prop_assert!(error.to_string().starts_with("line ")),
        }
    }
}

#[test]
fn every_recipe_is_valid_and_a_seeds_output_never_changes() {
    let mut digests = String::new();
    let awkward = AWKWARD
        .iter()
        .enumerate()
        .map(|(index, text)| (format!("awkward-{index}"), Format::parse(text).unwrap()));
    for (name, format) in examples().into_iter().chain(awkward) {
        let mut digest = hmac_sha256::Hash::new();
        // These came after the digests, and leave the others as they were.
        let later = [recipe::OPPOSITE_ENDS, peaks::ABOUT];
        let pinned = format.generators().iter().filter(|recipe| !later.contains(&&*recipe.about));
        let shaped = pinned.map(|recipe| format.generate(&recipe.name, Some(70), &mut Rng::new(1)));
        for draft in shaped.chain((0..80).map(|index| format.random(index, &mut Rng::new(index as u64)))) {
            let draft = draft.unwrap_or_else(|error| panic!("{name}: {error:#}"));
            assert_valid(&format, &draft);
            digest.update(format.text(&draft));
        }
        let hex: String = digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        digests += &format!("{name} {hex}\n");
    }
    assert!(
        digests
            == std::fs::read_to_string(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/../../tests/fixtures/formats.txt"
            ))
            .unwrap(),
        "the digests are now:\n{digests}"
    );
}

#[test]
fn every_opening_and_extreme_is_valid_at_the_smallest_sizes_too() {
    let format = "n: 1..9, m: 0..30\ngraph n m directed rooted simple, w: 0..9\ngraph n m\nf[n-1]: parents\na[n]: -10^18..10^18";
    let format = Format::parse(format).unwrap();
    let recipes = explore::openings(&format.layout, format.generators(), &mut Rng::new(1));
    for (recipe, size) in recipes.iter().zip([1, 2, 3, 9, 30].into_iter().cycle()) {
        assert_valid(&format, &format.generate(recipe, Some(size), &mut Rng::new(1)).unwrap());
    }
}

#[test]
fn a_minus_makes_a_range_only_of_letters_digits_or_all_that_is_visible() {
    let letters = |written: &str| {
        let mut letters = made(&format!("s[2000]: chars \"{written}\""), "random").into_bytes();
        letters.sort_unstable();
        letters.dedup();
        String::from_utf8(letters).unwrap()
    };
    assert_eq!(
        ["+-?", "+-*/", "a-c-_", ".-a", "0-2x-z"].map(letters),
        ["+-?", "*+-/", "-_abc", "-.a", "012xyz"]
    );
    assert_eq!(letters("!-~").len(), 94);
}

#[test]
fn shapes_are_what_their_names_say() {
    assert_eq!(made("p[6]: permutation", "organ-pipe"), "1 3 5 6 4 2");
    assert_eq!(made("p[4]: permutation from 0", "reversed"), "3 2 1 0");
    assert_eq!(made("s[8]: chars \"a-z\"", "fibonacci"), "abaababa");
    assert_eq!(made("s[8]: chars \"a-z\"", "thue-morse"), "abbabaab");
    assert_eq!(made("tree 4, w: 1..9", "star,w=high"), "1 2 9/1 3 9/1 4 9");
    assert_eq!(made("p[5]: parents", "binary"), "1 1 2 2 3");
    assert_eq!(made("a[3]: -99..99", "hash-grown"), "13 26 39");
    assert_eq!(made("n: 1..9\nrepeat 2:\n l: 1..n, r: l..n", "longest"), "9/1 9/1 9");
    assert_eq!(made("a[6]: 1..9", "low+high+low"), "1 1 9 9 1 1");
    assert_eq!(made("a[4]: 1..10^6", "multiples:3:100"), "3 6 9 3");
    assert_eq!(made("graph 4 4, w: 1..9", "grid:2+edges-reversed,w=low+high"), "2 4 9/3 4 1/1 3 9/1 2 1");
    assert_eq!(made("graph 5 5 directed", "hub:40"), "1 2/1 3/2 3/3 4/3 5");
    assert_eq!(
        made("n: 1..16000, m: 1..32000\ngraph n m", "path,divided:16").split('/').next(),
        Some("1000 2000")
    );
    let cases = "t: 1..3\nrepeat t, sum n <= 6:\n n: 1..6\n a[n]: 7..7";
    assert_eq!(made(cases, "random"), "1/6/7 7 7 7 7 7");
    assert_eq!(made(cases, "many-small"), "3/2/7 7/2/7 7/2/7 7");
}

#[test]
fn a_mistake_has_its_line_and_column_and_what_was_expected() {
    for (format, message) in [
        ("n 1..5", "line 1, column 3: expected `:`, but found `1`"),
        ("n: 1..5\na[m]: 1..2", "line 2, column 3: expected a number or an earlier name, but m is not known"),
        ("a[3]: 1..2 sortd", "line 1, column 12: expected `sorted`, `distinct`, `where`, a comma or"),
        ("repeat 3:\nx: 1..2", "line 1, column 10: expected indented lines"),
        ("x: 0..2^64", "line 1, column 7: expected a 64-bit integer"),
        ("n: 0..5, m: 1..9/n", "line 1, column 18: expected a divisor that cannot be 0"),
        ("n: 1..5\nk: n+1..n", "line 2, column 1: these bounds cannot be met"),
        ("a[9]: 1..5 distinct", "line 1, column 1: these bounds cannot be met: a has too few values"),
        (
            "n: 1..4, m: 7..9\ngraph n m simple",
            "line 2, column 1: these bounds cannot be met: there are too many",
        ),
        ("repeat 9, sum n <= 17:\n n: 2..5", "line 1, column 11: these bounds cannot be met: the sum of n"),
        ("t: 1..10^4\nrepeat t:\n a[10^5]: 1..9", "line 3, column 2: an input can have 1.0e9 numbers"),
        ("a[5*10^7]: 1..10^18", "line 1, column 1: an input can have 1.0e9 bytes"),
        (
            "n: 1..10^18\nrepeat n:\n repeat 0:\n  x: 1..2",
            "line 2, column 1: an input can have 1.0e18 rounds",
        ),
        (
            "m: 0..0\nrepeat 10^6:\n repeat 10^6:\n  graph 1 m",
            "line 4, column 3: an input can have 1.0e12 numbers",
        ),
        ("n: 1..10^12\na[10^12 - n]: 1..9", "line 2, column 1: an input can have 1.0e12 numbers"),
        ("n: 0..10^6\nrepeat n:\n a[10^6 - n]: 1..9", "line 3, column 2: an input can have 2.5e11 numbers"),
    ] {
        let mistake = Format::parse(format).err().unwrap().to_string();
        assert!(mistake.starts_with(message), "{mistake}");
    }
}

#[test]
fn a_bad_input_has_its_line_item_and_bound() {
    let graph = |rules: &str| format!("n: 1..9, m: 0..9\ngraph n m {rules}");
    for (format, input, message) in [
        (RANGES, "1\n2 1\n5 6\n2 2 1", "line 4: r is 1, but the least is 2"),
        (RANGES, "1\n2 1\n5 1000000001", "line 3: value 2 of a is 1000000001, but the most is 1000000000"),
        (RANGES, "1\n2 1\n5\n2 1 1", "line 3: the line ends before value 2 of a"),
        (RANGES, "1\n1 1\n5 6\n2 1 1", "line 3: the line must end after a, but goes on with \"6\""),
        (
            RANGES,
            "1\n1 1\n5\n3 1 1",
            "line 4: the line starts with \"3\", but must start with \"1\" or \"2\"",
        ),
        (RANGES, "1\n1 1\n5\n2 1 1\n7", "line 5: \"7\" comes after the end of the format"),
        (
            "a: 0..1, b: 0..1, c: 0..1, d: 0..1\nrepeat a*b*(1-c)*(1-d)*10^18:\n repeat 0:\n  x: 1..2",
            "1 1 0 0",
            "line 1: the repeats pass the lab's limit",
        ),
        ("repeat 2, sum n <= 5:\n n: 1..5", "3\n3", "line 2: the sum of n passes its limit of 5"),
        ("s[1..3]: chars \"ab\"", "abc", "line 1: letter 3 of s is \"c\", which is not among ab"),
        ("s[1..3]: chars \"ab\"", "abab", "line 1: the length of s is 4, but the most is 3"),
        ("p[3]: permutation", "1 3 3", "line 1: the values of p must be distinct, but 3 is repeated"),
        ("a[2]: 1..9 sorted", "2 1", "line 1: a must be sorted, but value 2 is 1, after 2"),
        ("p[2]: parents", "1 3", "line 1: value 2 of p is 3, but the most is 2"),
        ("tree 4", "1 2\n2 3\n3 1", "line 3: the edge 3 1 of the tree closes a cycle"),
        (&graph("simple"), "3 2\n1 2\n2 1", "line 3: the edge 2 1 of the graph is repeated"),
        (&graph("connected"), "3 2\n1 2\n2 1", "line 3: the edge 2 1 of the graph leaves too few"),
        (&graph("directed acyclic"), "2 2\n1 2\n2 1", "line 3: the edge 2 1 of the graph is on a cycle"),
    ] {
        let error = Format::parse(format).unwrap().read(input.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn files_are_read_as_people_save_them() {
    let ways: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{}", text.replace('\n', " \r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace("  ", "\t").replace('\n', "\n\n").trim_end().into(),
        |text| text.replace(' ', "\u{a0}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let input = "1\n2 1\n5 -6\n2 1 2\n";
    for saved in ways {
        let format = Format::from_bytes(&saved(RANGES)[..]).unwrap();
        assert_eq!(text(&format, &format.read(&saved(input)[..]).unwrap()), input);
    }
}

/// The smallest input found on which `fails` holds, from a large one, and the tries that it took.
fn shrunk(format: &str, recipe: &str, fails: impl Fn(&[Vec<i64>]) -> bool) -> (String, usize) {
    let format = Format::parse(format).unwrap();
    let mut tries = 0;
    let mut fails = |draft: &Values| {
        tries += 1;
        let numbers = |line: &str| line.split(' ').map(|word| word.parse().unwrap()).collect();
        fails(&text(&format, draft).lines().map(numbers).collect::<Vec<_>>())
    };
    let mut draft = format.generate(recipe, Some(2000), &mut Rng::new(1)).unwrap();
    assert!(fails(&draft));
    while let Some(smaller) = format.shrunk(&draft).find(&mut fails) {
        draft = smaller;
    }
    (text(&format, &draft).trim().replace('\n', "/"), tries)
}

#[test]
fn shrinking_reaches_the_smallest_input_in_few_tries() {
    let long_query = |lines: &[Vec<i64>]| matches!(lines[lines.len() - 1][..], [2, l, r] if r - l >= 2);
    let threshold = |lines: &[Vec<i64>]| lines[1].iter().any(|&value| value >= 123_456_789);
    let large_twins =
        |lines: &[Vec<i64>]| lines[1].windows(2).any(|pair| pair[0] == pair[1] && pair[0] > 1000);
    let fork = |lines: &[Vec<i64>]| {
        let mut degrees = vec![0; lines.len() + 1];
        lines[1..].iter().flat_map(|edge| &edge[..2]).for_each(|&vertex| degrees[vertex as usize] += 1);
        degrees.iter().any(|&degree| degree >= 3)
    };
    let array = "n: 1..10^5\na[n]: 1..10^9";
    for ((input, tries), expected) in [
        (shrunk(array, "random", threshold), "1/123456789"),
        (shrunk(array, "few", large_twins), "2/1001 1001"),
        (shrunk("n: 1..10^5\ntree n, w: 1..99", "random", fork), "4/1 2 1/1 3 1/1 4 1"),
        (shrunk(RANGES, "t=5,choice=2", long_query), "1/3 1/0 0 0/2 1 3"),
    ] {
        let words = |text: &str| {
            let mut words: Vec<_> = text.split([' ', '/']).map(str::to_owned).collect();
            words.sort();
            words
        };
        assert_eq!(words(&input), words(expected), "{input}");
        assert!(tries < 300, "{tries} tries for {input}");
    }
}
