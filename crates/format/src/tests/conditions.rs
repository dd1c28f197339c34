//! `where`, `index`, `digits`, distinct rounds, and rooted graphs.

use super::{Format, Rng, assert_valid, made};

/// Many leave so few inputs that trying at random would stall.
pub const FORMATS: &[&str] = &[
    "n: 3..99 where n % 2 == 1\na[n]: 1..index where sum(a) <= 200\np[n]: 0.01..0.99 digits 2",
    "n: 1..12, m: 1..500\nrepeat m distinct:\n  u: 1..n, v: 1..n where u != v",
    "n: 2..50, q: 1..50\nrepeat q:\n  l: 1..n, r: l..n where l != r",
    "k: 1..60\nrepeat k distinct, sum len(s) <= 300:\n  s[1..5]: chars \"ab\"",
    "n: 1..30, m: 0..60\ngraph n m directed rooted loopless, w: -1.5..1.5 digits 3",
    "n: 1..9, m: 0..40\ngraph n m directed rooted simple\ngraph n m/2+n-1 directed rooted acyclic",
    "x: 1..10^18 where x % 1000000007 == 5, y: -10^18..10^18 where x + y == 12 or y < -10^17",
    "n: 1..40, s: 1..10^9\na[n]: 1..10^9 sorted distinct where sum(a) == s",
    "n: 2..40\np[n]: permutation where p != index\nq[n]: permutation where q[1] == n",
    "n: 1..40\na[n]: 1..50\nb[n]: a[index]..50 where b != b[index-1] or b == 50\nk: min(a)..max(b), i: 1..n where a[i] <= k",
    "n: 1..20, m: 1..20 where n * m % 2 == 1 and gcd(n, m) == 1\nrepeat n:\n  row[index]: 0..9 where max(row) == 9",
    "t: 1..9\nrepeat t, sum sum(a) <= 99:\n  n: 1..9\n  a[n]: 0..50 where a % 2 == 0",
    "s[1..30]: chars \"0-9\" where s[1] != \"0\" and len(s) % 3 == 0",
];

#[test]
fn every_generator_meets_the_conditions() {
    for written in FORMATS {
        let format = Format::parse(written).unwrap_or_else(|mistake| panic!("{mistake} in\n{written}"));
        for name in format.generators().iter().map(|recipe| &recipe.name) {
            let made = format.generate(name, None, &mut Rng::new(1));
            assert_valid(&format, &made.unwrap_or_else(|error| panic!("{error:#} of\n{written}")));
        }
    }
}

#[test]
fn a_condition_leaves_sizes_and_shapes_as_near_their_wish_as_it_can() {
    assert_eq!(made("n: 1..10^9 where n % 1000 == 7", "high"), "999999007");
    assert_eq!(made("n: 1..99\na[n]: 2..9 where sum(a) <= 7", "low"), "3/2 2 2");
    assert_eq!(made("a[4]: 1..99 where sum(a) <= 40", "high"), "10 10 10 10");
    assert_eq!(made("a[4]: 1..index", "high"), "1 2 3 4");
    assert_eq!(made("x: -0.125..1 digits 2, y: x..2.5 digits 1", "x=low,y=high"), "-0.12 2.5");
    assert!(made(FORMATS[1], "random").starts_with("12 132/"));
}

#[test]
fn a_condition_that_cannot_be_met_is_refused_with_its_line() {
    for (format, message) in [
        ("n: 1..9\nk: 1..9 where k > 9", "line 2, column 15: these bounds cannot be met: `k > 9` never"),
        ("n: 1..9\nk: 1..10^9 where 2*k % 4 == 1", "line 2, column 18: these bounds cannot be met: k is"),
        ("n: 5..9\na[n]: 1..9 where sum(a) < 5", "line 2, column 18: these bounds cannot be met"),
        ("n: 1..1\nu: 1..n, v: 1..n where u != v", "line 2, column 24: these bounds cannot be met"),
        ("n: 1..3\nrepeat 4 distinct:\n x: 1..n", "line 2, column 1: these bounds cannot be met: round"),
        ("m: 1..9\ngraph 1 m loopless", "line 2, column 1: these bounds cannot be met"),
        ("p: 0.5..1", "line 1, column 10: expected `digits`"),
        ("p: 0..1 digits 2\na[p]: 1..2", "line 2, column 3: expected a whole number"),
        ("n: 1..9 where n", "line 1, column 16: expected `==`"),
        ("n: 1..index", "line 1, column 7: expected a number or an earlier name, but index"),
    ] {
        let mistake = Format::parse(format).err().expect(format).to_string();
        assert!(mistake.starts_with(message), "{mistake}");
    }
}

#[test]
fn an_input_that_breaks_one_is_refused_with_its_line() {
    for (format, input, message) in [
        (FORMATS[0], "4", "line 1: n is 4, which breaks `n % 2 == 1`"),
        (FORMATS[0], "3\n1 3 1", "line 2: value 2 of a is 3, but the most is 2"),
        (FORMATS[0], "3\n1 1 1\n0.5 1 0.25", "line 3: value 2 of p is 1, but the most is 0.99"),
        (
            FORMATS[0],
            "3\n1 1 1\n0.125",
            "line 3: value 1 of p is \"0.125\", which is not a number with at most 2",
        ),
        (FORMATS[1], "3 3\n1 2\n2 1\n1 2\n", "line 4: round 3 equals an earlier one"),
        (FORMATS[4], "3 2\n1 2 0\n3 2 0\n", "line 3: vertex 3 cannot be reached from vertex 1"),
        (FORMATS[4], "2 2\n1 2 0\n2 2 0\n", "line 3: the edge 2 2 of the graph is a loop"),
        (FORMATS[7], "2 9\n1 7", "line 2: a breaks `sum(a) == s`"),
        (FORMATS[8], "3\n3 2 1", "line 2: value 2 of p breaks `p != index`"),
    ] {
        let error = Format::parse(format).unwrap().read(input.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
