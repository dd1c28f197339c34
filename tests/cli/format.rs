//! Problems that are known only by a `.format` file.

use crate::support::{Desk, Ran, has, in_project};
use std::process::Command;

const LIST: &str = "n: 1..300\na[n]: 1..10^9\n";

fn with_examples() -> Desk {
    let desk = Desk::new();
    for name in ["range-sums", "tree-distances", "string-matching", "split", "token"] {
        let name = format!("{name}.format");
        desk.write(&name, std::fs::read(in_project(&format!("examples/formats/{name}"))).unwrap());
    }
    desk
}

/// `right` prints the largest value of `list.format`, and `wrong` misses one that is third.
fn with_list() -> Option<Desk> {
    let desk = has("awk").then(Desk::new)?;
    desk.write("list.format", LIST);
    let largest = |skipped| {
        format!("NR == 2 {{ for (i = 1; i <= NF; i++) if (i != {skipped} && $i > m) m = $i; print m }}")
    };
    desk.write("right", largest(0));
    desk.write("wrong", largest(3));
    Some(desk)
}

#[test]
fn gen_makes_what_list_names_and_any_recipe() {
    let desk = with_examples();
    let listed = desk.run("list tree-distances.format --json").expect(0).json();
    let generators = listed["problems"][0]["generators"].as_array().unwrap();
    assert!(
        ["random", "star", "broom-shuffled"]
            .iter()
            .all(|name| generators.iter().any(|one| one["name"] == *name))
    );
    desk.run("list tree-distances.format").expect(0).says("caterpillar");

    let made = |arguments: &str| desk.run(&format!("gen {arguments}")).expect(0).out;
    assert_eq!(made("tree-distances.format path,q=1,a=low,b=high --n 3"), "3 1\n1 2\n2 3\n1 3\n");
    assert_eq!(made("token.format low --n 2 --cases 3"), "3\n2\n0 0\n2\n0 0\n2\n0 0\n");
    assert_eq!(made("token.format --n 9"), made("token.format random --n 9 --seed 1"));
    assert_ne!(made("token.format --n 9"), made("token.format --n 9 --seed 2"));
    desk.run("gen token.format path").expect(2).says("no generator \"path\"; choose from random, many-small");
    desk.run("gen token.format n=0").expect(2).says("a number from 1 to 100000");
}

#[test]
fn the_games_formats_make_inputs_that_the_games_take() {
    let desk = with_examples();
    for game in ["split", "token"] {
        desk.write("input", desk.run(&format!("gen {game}.format --n 5 --cases 4")).expect(0).out);
        let solved = Ran::of(
            desk.command(&format!("solve {game}")).stdin(std::fs::File::open(desk.path("input")).unwrap()),
        );
        assert_eq!(solved.expect(0).out.lines().count(), 4);
    }
}

#[test]
fn mistakes_in_a_format_or_an_input_are_placed() {
    let Some(desk) = with_list() else { return };
    desk.write("bad.format", "n: 1..9\na[n] 1..9\n");
    desk.run("gen bad.format").expect(2).says("bad.format: line 2, column 6: expected `:`");
    desk.write("bad.in", "2\n5 0\n");
    let refusal = "line 2: value 2 of a is 0, but the least is 1";
    desk.run("race --problem list.format --input bad.in 'awk -f right'")
        .expect(2)
        .says("bad.in")
        .says(refusal);
    desk.run("stress --format list.format --gen 'cat bad.in' --reference cat cat").expect(2).says(refusal);
    desk.run("stress --problem split --format list.format cat").expect(2).says("has a format already");
}

#[test]
fn a_race_needs_no_generator() {
    let Some(desk) = with_list() else { return };
    let line = "race --problem list.format --seconds 0.01 --json --reference 'awk -f right' 'awk -f right' 'awk -f wrong'";
    let race = desk.run(line).expect(1).json();
    let verdicts: Vec<_> =
        race["ranking"].as_array().unwrap().iter().map(|row| row["verdict"].clone()).collect();
    assert_eq!(verdicts, ["ok", "wrong-answer"]);
}

#[test]
fn planted_bugs_shrink_to_ten_words() {
    let Some(desk) = has("g++").then(with_examples) else { return };
    let source = in_project("tests/programs/format/bugs.cpp");
    Ran::of(Command::new("g++").arg("-o").arg(desk.path("bugs")).arg(source)).expect(0);
    for (format, which) in
        [("range-sums", "ranges"), ("tree-distances", "tree"), ("string-matching", "matching")]
    {
        let programs = format!("--reference './bugs {which}' './bugs {which} planted'");
        desk.run(&format!("stress --problem {format}.format --seconds 200 --out {which}.in {programs}"))
            .expect(1);
        let input = desk.read(&format!("{which}.in"));
        assert!(input.split_whitespace().count() <= 10 && input.len() < 60, "{input}");
    }
}

#[test]
fn a_generators_large_input_is_shrunk() {
    let Some(desk) = with_list() else { return };
    desk.write("large.in", format!("300\n7 8 999 {}\n", ["5"; 297].join(" ")));
    desk.run("stress --format list.format --gen 'cat large.in' --reference 'awk -f right' 'awk -f wrong'")
        .expect(1);
    assert_eq!(desk.read("stress-failure.in"), "3\n1 1 2\n");
}

#[test]
fn a_packages_validator_has_the_last_word() {
    let Some(desk) = with_list().filter(|_| has("python3")) else { return };
    desk.write("pack/problem.yaml", "name: Largest\n");
    desk.write("pack/data/secret/1.in", "6\n70 80 99 50 50 50\n");
    desk.write("pack/data/secret/1.ans", "99\n");
    let even_lengths = "#!/usr/bin/env python3\nraise SystemExit(43 if int(input()) % 2 else 42)\n";
    desk.write("pack/input_validators/even.py", even_lengths);
    let line = "stress --problem pack --format list.format --reference 'awk -f right' 'awk -f wrong'";
    Ran::of(desk.command(line).env("XDG_CACHE_HOME", desk.path("cache"))).expect(1);
    assert_eq!(desk.read("stress-failure.in").lines().next(), Some("4"));
}

#[test]
fn a_hunt_without_a_reference_says_so_and_writes_a_valid_input() {
    let Some(desk) = with_list() else { return };
    desk.run("hunt list.format --steps 20 --seconds 5 --out worst.in 'awk -f right'")
        .expect(0)
        .says("answers are not checked");
    desk.run("race --problem list.format --input worst.in --seconds 0.01 'awk -f right'").expect(0);
}

#[test]
fn a_validator_screens_the_labs_inputs_and_refuses_the_users() {
    let Some(desk) = with_list() else { return };
    desk.write("even", "NR == 1 && $1 % 2 { print \"n is odd\" > \"/dev/stderr\"; exit 3 }");
    let even = "--validator 'awk -f even'";
    desk.run(&format!("stress --problem list.format {even} --reference 'awk -f right' 'awk -f wrong'"))
        .expect(1);
    assert_eq!(desk.read("stress-failure.in").lines().next(), Some("4"));
    desk.write("odd.in", "1\n5\n");
    desk.run(&format!("race --input odd.in {even} cat")).expect(2).says("odd.in").says("n is odd");
    desk.run("hunt list.format --validator false --steps 3 --out worst.in cat")
        .expect(2)
        .says("no input was valid");
}

#[test]
fn stress_mixes_extremes_at_the_largest_size() {
    let Some(desk) = with_list() else { return };
    desk.write("budget.format", "n: 1..3000, x: 1..10^6\nc[n]: 1..10^6\n");
    desk.write(
        "rare",
        "NR == 1 { all = $1 == 3000 && $2 == 1000000 } NR == 2 { if (all && $1 + $NF == 2) exit 1; print 1 }",
    );
    // A reference with the fault ends the search at once, with no shrinking.
    desk.run("stress --problem budget.format --seconds 10 --reference 'awk -f rare' 'echo 1'")
        .expect(2)
        .says("the reference itself failed with x=high,c=low");
}

#[test]
fn a_hunt_is_steered_and_names_the_recipe_that_ends_it() {
    let Some(desk) = with_list() else { return };
    desk.write("hangs", "NR == 2 { while ($1 == 77 && $2 == 77); print 1 }");
    let hunt =
        |rest: &str| desk.run(&format!("hunt list.format --steps 0 --time-limit 0.3 --out worst.in {rest}"));
    hunt("--generator a=77 'awk -f hangs' 'echo 1'").expect(1).says("constlab gen list.format 'a=77'");
    assert_eq!(desk.read("worst.in"), desk.run("gen list.format a=77").out);
    hunt("--generator a=77 --generator low 'echo 1' 'awk -f hangs'")
        .expect(0)
        .says("(low)")
        .says("the other");
    desk.write("mine.in", "2\n5 6\n");
    hunt("--input mine.in 'awk -f hangs'").expect(0).says("(mine.in)");
    hunt("cat cat cat").expect(2).says("two to compare");
}
