//! Problem packages, in copies of `examples/packages` that each test changes as it needs.

use crate::support::{Desk, Ran, has, in_project};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const RANGE_SUM: &str = "library-checker/array/range_sum";
const MEAN: &str = "icpc/mean";
const DIVISOR: &str = "polygon/divisor";

fn files_in(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
    files.map(|path| (path.strip_prefix(folder).unwrap().to_owned(), std::fs::read(&path).unwrap())).collect()
}

/// None if the test must be skipped.
pub fn examples() -> Option<Desk> {
    let desk = (has("g++") && has("python3")).then(Desk::new)?;
    for (path, content) in files_in(&in_project("examples/packages")) {
        desk.write(path.to_str().unwrap(), content);
    }
    Some(desk)
}

pub fn run(desk: &Desk, line: &str) -> Ran {
    Ran::of(desk.command(line).env("XDG_CACHE_HOME", desk.path("cache")))
}

pub fn race(desk: &Desk, package: &str, more: &str) -> Ran {
    run(desk, &format!("race --problem {package} --seconds 0.01 {more}"))
}

fn edit(desk: &Desk, package: &str, file: &str, from: &str, to: &str) {
    let name = format!("{package}/{file}");
    assert!(desk.read(&name).contains(from), "no {from:?} in {name}");
    desk.write(&name, desk.read(&name).replace(from, to));
}

fn row<'a>(race: &'a Value, file: &str) -> &'a Value {
    let mut rows = race["ranking"].as_array().unwrap().iter();
    rows.find(|row| row["name"].as_str().unwrap().ends_with(file))
        .unwrap_or_else(|| panic!("no {file} in {race}"))
}

/// Its verdict, the expected one, and the tests that stop it.
fn summary(race: &Value, file: &str) -> Value {
    let row = row(race, file);
    json!([row["verdict"], row["expected"], row["stopped_by"]])
}

/// An ICPC package with no sources to compile: its one solution prints its input.
pub fn echo_package(problem_yaml: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", format!("limits: {{time_limit: 20}}\n{problem_yaml}"));
    desk.write("p/data/secret/1.in", "Yes 100.5\n");
    desk
}

#[test]
#[ignore = "slow; CI runs it"]
fn a_library_checker_package_is_built_once_and_again_when_a_header_changes() {
    let Some(desk) = examples() else { return };
    desk.write(&format!("{RANGE_SUM}/params.h"), "#error left by an earlier build\n");
    let before = files_in(&desk.path("library-checker"));
    let first =
        race(&desk, RANGE_SUM, "--time-limit 2 --json").expect(0).says("10 of 10 inputs and answers").json();
    assert_eq!(summary(&first, "correct.cpp"), json!(["ok", "ok", []]));
    assert_eq!(summary(&first, "naive.cpp"), json!(["time-limit", "time-limit", ["random_03"]]));
    assert_eq!(row(&first, "overflow.cpp")["stopped_by"], json!(["random_01", "random_02", "random_03"]));
    let seconds = |file| row(&first, file)["tests"][4]["time_ns"].as_f64().unwrap() / 1e9;
    assert_eq!(seconds("naive.cpp"), 4.0, "it runs on past the limit");
    assert!(
        first["suggested_time_limit"]
            .as_f64()
            .is_none_or(|limit| seconds("correct.cpp") < limit && limit < 4.0)
    );
    assert_eq!(files_in(&desk.path("library-checker")), before);

    let own = format!("--generator example {RANGE_SUM}/sol/overflow.cpp");
    let second = race(&desk, RANGE_SUM, &own).expect(0).says("Every program on every test");
    assert!(
        !second.err.contains("building") && !second.out.contains("fenwick"),
        "{}{}",
        second.err,
        second.out
    );

    race(&desk, RANGE_SUM, "--generator random_00").expect(0).says("ok or time-limit");

    edit(&desk, "library-checker", "common/random.h", ">> 32", ">> 33");
    let changed = race(&desk, RANGE_SUM, "").expect(2).says("random_00.in").says("but hash.json says");
    assert_eq!(changed.err.matches("building").count(), 1, "{}", changed.err);
}

#[test]
fn an_icpc_package_runs_each_language_and_says_what_it_skips() {
    let Some(desk) = examples().filter(|_| has("javac")) else { return };
    desk.write(&format!("{MEAN}/submissions/accepted/mean.rb"), "puts 1\n");
    edit(&desk, MEAN, "problem.yaml", "name: Mean", "limits: {time_resolution: 60}");
    let ran = race(&desk, MEAN, "--json")
        .expect(0)
        .says("submissions/accepted/mean.rb")
        .says("states no time limit");
    let found = ran.json();
    assert_eq!([&found["time_limit"], &found["suggested_time_limit"]], [60.0, 60.0]);
    assert_eq!(summary(&found, "Mean.java"), json!(["ok", "ok", []]));
    assert_eq!(summary(&found, "rounded.py"), json!(["wrong-answer", "wrong-answer", ["secret/thirds"]]));
    assert_eq!(summary(&found, "second.py"), json!(["runtime-error", "runtime-error", ["secret/single"]]));

    let rules = "wrong_answer/*.{ py, c }:\n  secret/t*:\n    permitted: [AC]\n";
    desk.write(&format!("{MEAN}/submissions/submissions.yaml"), rules);
    race(&desk, MEAN, "").expect(1).says("but it got wrong-answer on secret/thirds");

    desk.write(&format!("{MEAN}/data/secret/single.in"), "0\n");
    race(&desk, MEAN, "").expect(2).says("single.in is no valid input").says("n must be from 1 to 100");
}

#[test]
fn a_polygon_package_serves_race_stress_and_hunt() {
    let Some(desk) = examples() else { return };
    let found = race(&desk, DIVISOR, "--json").expect(1).json();
    assert_eq!(summary(&found, "largest.cpp"), json!(["ok", "ok", []]));
    assert_eq!(summary(&found, "two.cpp"), json!(["ok", "wrong-answer", []]));
    assert_eq!(row(&found, "two.cpp")["as_expected"], false);

    // No test is odd, but a fresh seed soon is.
    let two = format!("{DIVISOR}/solutions/two.cpp");
    run(&desk, &format!("stress --problem {DIVISOR} --out odd.in {two}"))
        .expect(1)
        .says("2 is no proper divisor");
    assert_eq!(desk.read("odd.in").trim().parse::<u32>().unwrap() % 2, 1);
    run(&desk, &format!("hunt {DIVISOR} --steps 200 --out hunted.in {two}"))
        .expect(1)
        .says("2 is no proper divisor");

    desk.write("prime.in", "7\n");
    race(&desk, DIVISOR, "--input prime.in").expect(2).says("prime.in").says("a composite number");
    edit(&desk, DIVISOR, "check.cpp", "int n, d;", "int n;");
    race(&desk, DIVISOR, "").expect(2).says("polygon/divisor/check.cpp:8:");
}

#[test]
fn a_test_may_be_a_link_and_a_change_to_its_target_is_noticed() {
    let desk = echo_package("");
    desk.write("p/answer", "Yes 100.5");
    std::os::unix::fs::symlink("../../answer", desk.path("p/data/secret/1.ans")).unwrap();
    race(&desk, "p", "cat").expect(0);
    let answer = desk.path("p/answer");
    let date = desk.path("p/answer").metadata().unwrap().modified().unwrap();
    desk.write("p/answer", "Yes 100.6");
    std::fs::File::open(answer).unwrap().set_modified(date).unwrap();
    race(&desk, "p", "cat").expect(1).says("not \"100.6\"");
    run(&desk, "stress --problem p --reference cat 'echo yes 100.6'")
        .expect(0)
        .says("No failure on 1 input")
        .says("--gen");
}

#[test]
fn a_java_source_may_have_any_name() {
    let Some(desk) = has("javac").then(Desk::new) else { return };
    desk.write("1.in", "\n");
    desk.write("1.ans", "7\n");
    let class = "public final class Main { public static void main(String[] a) { System.out.println(7); } }";
    desk.write("my-try.java", format!("\u{feff}package contest;\r\n{class}"));
    desk.run("race --input 1.in --seconds 0.01 my-try.java").expect(0);
}

#[test]
fn the_default_icpc_checker_follows_the_flags_of_each_folder() {
    for (flags, answer, status) in [
        ("", "YES  100.5", 0),
        ("", "Yes 100.50", 1),
        ("case_sensitive", "YES 100.5", 1),
        ("space_change_sensitive", "Yes  100.5", 1),
        ("space_change_sensitive", "yes 100.5", 0),
        ("float_relative_tolerance 0.01", "Yes 100", 0),
        ("float_absolute_tolerance 0.01", "Yes 100", 1),
        ("float_tolerance", "Yes 100.5", 2),
        ("", "Yes\x0b100.5", 0),
    ] {
        let desk = echo_package("");
        desk.write("p/data/secret/1.ans", format!("{answer}\r\n"));
        desk.write("p/data/secret/testdata.yaml", format!("output_validator_flags: {flags}\n"));
        desk.write("p/data/secret/z/testdata.yaml", "output_validator_flags: float_tolerance 9\n");
        desk.write("p/data/secret/z/1.in", "1\n");
        desk.write("p/data/secret/z/1.ans", "5\n");
        race(&desk, "p", "cat").expect(status);
    }
}

#[test]
fn an_icpc_checker_gets_its_arguments_and_is_heard() {
    let desk = echo_package("validation: custom\nvalidator_flags: 43\n");
    desk.write("p/data/secret/1.ans", "right\n");
    desk.write("p/output_validators/own/build", "#!/bin/sh\ncp script run\n");
    let script = "#!/bin/sh\ngrep -q Yes \"$1\" && cmp -s - \"$2\" && exit 42\necho no good >\"$3\"judgemessage.txt\nexit $4\n";
    desk.write("p/output_validators/own/script", script);
    race(&desk, "p", "'echo right'").expect(0);
    race(&desk, "p", "cat").expect(1).says("wrong answer").says("no good");
    assert!(!desk.path("p/output_validators/own/run").exists());
    edit(&desk, "p", "problem.yaml", "43", "0");
    race(&desk, "p", "cat").expect(2).says("the checker itself failed");
}

#[test]
fn a_polygon_generator_may_write_files_and_a_solution_may_read_them() {
    let Some(desk) = examples() else { return };
    desk.write(
        &format!("{DIVISOR}/files/product.py"),
        "open('02', 'w').write('9\\n')\nopen('3', 'w').write('25\\n')\n",
    );
    for (from, to) in [
        ("files/product.cpp", "files/product.py"),
        (r#"cmd="product 30""#, r#"cmd="product" from-file="2""#),
        (r#"cmd="product 30000""#, r#"cmd="product" from-file="3""#),
        (r#"input-file="" output-file="""#, r#"input-file="input.txt" output-file="output.txt""#),
    ] {
        edit(&desk, DIVISOR, "problem.xml", from, to);
    }
    let reopen = r#"int main() { freopen("input.txt", "r", stdin), freopen("output.txt", "w", stdout);"#;
    edit(&desk, DIVISOR, "solutions/smallest.cpp", "int main() {", reopen);
    let program = r#"'sh -c "sed s/12/2/\;s/9/3/\;s/25/4/ input.txt >output.txt"'"#;
    race(&desk, DIVISOR, program).expect(1).says("on tests/03").says("4 is no proper divisor of 25");
}

#[test]
fn a_broken_or_unsupported_package_gets_the_file_and_the_cause() {
    for (package, file, from, to, cause) in [
        (RANGE_SUM, "info.toml", "timelimit = 1.0", "timelimit = -1", "timelimit must"),
        (RANGE_SUM, "info.toml", "\"TLE\"", "\"SLOW\"", "line 18: unknown variant `SLOW`"),
        (RANGE_SUM, "info.toml", "number = 1", "number = 2", "gen/example_01.in"),
        (RANGE_SUM, "info.toml", "number = 4", "number = 4000000000", "more than 100000 tests"),
        (RANGE_SUM, "hash.json", "{", "[", "line 1"),
        (
            MEAN,
            "problem.yaml",
            "name: Mean",
            "type: [pass-fail, interactive]",
            "interactive problems are not",
        ),
        (MEAN, "problem.yaml", "name: Mean", "type: multi-pass", "multi-pass problems are not"),
        (MEAN, "problem.yaml", "name: Mean", "validation: custom score", "scored problems are not"),
        (MEAN, "problem.yaml", "name: Mean", "limits: {memory: lots}", "line 3"),
        (MEAN, "problem.yaml", "name: Mean", "limits: {memory_limit: 16}", "memory_limit is no limit"),
        (DIVISOR, "problem.xml", "<assets>", "<assets><interactor/>", "interactive problems are not"),
        (DIVISOR, "problem.xml", "run-count=\"1\"", "run-count=\"2\"", "multi-pass problems are not"),
        (DIVISOR, "problem.xml", "</tests>", "", "expected 'tests'"),
        (DIVISOR, "problem.xml", "product 30000", "other 1", "no <executable> is named other"),
    ] {
        let Some(desk) = examples() else { return };
        edit(&desk, package, file, from, to);
        race(&desk, package, "").expect(2).says(&format!("{package}/{file}")).says(cause);
    }
    let desk = Desk::new();
    desk.write("plain/1.in", "1\n");
    race(&desk, "plain", "cat").expect(2).says("is no package").says("--input");
}
