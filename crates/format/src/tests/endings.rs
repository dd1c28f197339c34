//! Repeats whose count is not written.

use super::{Format, Rng, assert_valid, made, text};

/// In most, the lowest values would spell the closing line.
pub const FORMATS: &[&str] = &[
    "repeat 1..3:\n  n: 0..9, m: 0..9\n\"0 0\"",
    "repeat 0..20, sum n <= 50:\n  n: 0..30\n  a[n]: 0..9\n\"0\"",
    "repeat 1..9:\n  s[1..3]: chars \"END\"\n\"EEE\"",
    "repeat 1..9:\n  repeat 2:\n    row[3]: 0..1\n\"0 0 0\"",
    "t: 1..3\nrepeat t:\n  repeat 0..4:\n    one of:\n      \"add\", x: 0..9\n      y: -1..5\n  \"-1\"",
    "k: 1..9\nrepeat 1..k:\n  a[1..4]: 1..9",
];

#[test]
fn no_round_is_taken_for_the_closing_line() {
    for written in FORMATS {
        let format = Format::parse(written).unwrap();
        for recipe in format.generators() {
            assert_valid(&format, &format.generate(&recipe.name, None, &mut Rng::new(1)).unwrap());
        }
    }
    assert_eq!(made(FORMATS[0], "low"), "0 1/0 1/0 1/0 0");
    assert_eq!(made(FORMATS[0], "high,rounds=2"), "9 9/9 9/0 0");
    assert_eq!(made(FORMATS[2], "low,rounds=1"), "EEN/EEE");
}

#[test]
fn the_rounds_shrink_to_the_one_that_matters() {
    let format = Format::parse(FORMATS[0]).unwrap();
    let mut draft = format.read(&b"1 2\n7 3\n4 4\n0 0"[..]).unwrap();
    while let Some(smaller) = format.shrunk(&draft).find(|smaller| text(&format, smaller).contains('7')) {
        draft = smaller;
    }
    assert_eq!(text(&format, &draft), "7 0\n0 0\n");
}

#[test]
fn an_input_with_too_many_or_too_few_is_refused() {
    let format = Format::parse(FORMATS[0]).unwrap();
    for (input, message) in [
        ("0 0", "line 1: the rounds end after 0, but the least is 1"),
        ("1 1\n1 1\n1 1\n1 1\n0 0", "line 4: round 4 begins, but the most is 3"),
        ("1 1\n", "line 2: the input ends before \"0\""),
        ("1 1\n0 0\n1 1", "line 3: \"1\" comes after the end of the format"),
    ] {
        assert_eq!(format.read(input.as_bytes()).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_format_whose_rounds_cannot_be_counted_is_refused() {
    for (format, message) in [
        ("repeat 1..3:\n  n: 1..9\nk: 1..9", "line 1, column 1: expected a closing line"),
        ("repeat 2:\n  repeat 1..3:\n    n: 1..9", "line 2, column 3: expected a closing line"),
        ("repeat 1..3:\n  a[0..3]: 1..9", "line 1, column 1: expected each round to begin with a line"),
        ("repeat 1..3:\n  \"x\", n: 1..9\n\"x\"", "line 1, column 1: expected no round to begin with \"x\""),
    ] {
        let mistake = Format::parse(format).err().expect(format).to_string();
        assert!(mistake.starts_with(message), "{mistake}");
    }
}
