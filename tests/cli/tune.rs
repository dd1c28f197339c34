//! Sweeps and `tune`. Where a result rests on time, the program sleeps, and the gap is vast.

use crate::packages::{examples, run};
use crate::support::{Desk, has};

/// It is quick only with B=2, which needs the header beside it. B=3 is wrong, and B=4 crashes.
const SLEEPER: &str = "#include <stdio.h>\r
#include \"wait.h\"\r
#define B 1 /* \u{e9} */\r
int main(void) {\r
    if (B == 4) return 9;\r
    if (B == 1) wait_a_while();\r
    printf(\"%d\\n\", B == 3);\r
}\r
";

fn desk() -> Option<Desk> {
    let desk = has("gcc").then(Desk::new)?;
    desk.write("my code/a.c", SLEEPER);
    desk.write("my code/wait.h", "#include <unistd.h>\n#define wait_a_while() usleep(100000)\n");
    desk.write("1.in", "1\n");
    Some(desk)
}

fn verdicts(rows: &serde_json::Value) -> Vec<String> {
    let text = |row: &serde_json::Value| ["name", "verdict"].map(|key| row[key].as_str().unwrap()).join(": ");
    let mut rows: Vec<_> = rows.as_array().unwrap().iter().map(text).collect();
    rows.sort();
    rows
}

#[test]
fn a_sweep_enters_each_value_with_each_set_of_flags() {
    let Some(desk) = desk() else { return };
    desk.write("1.ans", "0\n");
    let line = "race --input 1.in --seconds 0.1 --json --param B=2,3 --flags '' --flags -Dint=nothing 'my code/a.c' 'echo 0'";
    let expected = [
        "echo 0: ok",
        "my code/a.c B=2 -Dint=nothing: compile-error",
        "my code/a.c B=2: ok",
        "my code/a.c B=3 -Dint=nothing: compile-error",
        "my code/a.c B=3: wrong-answer",
    ];
    assert_eq!(verdicts(&desk.run(line).expect(1).json()["ranking"]), expected);
}

#[test]
fn a_rust_constant_is_swept_beside_its_modules() {
    let desk = Desk::new();
    desk.write("a.rs", "mod other;\nconst B: u8 = 1;\nfn main() { println!(\"{}\", B * other::TWO) }\n");
    desk.write("other.rs", "pub const TWO: u8 = 2;\n");
    desk.write("1.in", "1\n");
    desk.write("1.ans", "6\n");
    let ran = desk.run("race --input 1.in --seconds 0.1 --json --param B=3 a.rs").expect(0);
    assert_eq!(verdicts(&ran.json()["ranking"]), ["a.rs B=3: ok"]);
}

#[test]
#[ignore = "slow; CI runs it"]
fn tune_writes_the_winner_and_reports_the_candidates_that_failed() {
    let Some(desk) = desk() else { return };
    let result =
        desk.run("tune --input 1.in --param B=1,2,3,4 --json --out b.c 'my code/a.c'").expect(1).json();
    assert_eq!(result["changes"][0], "B=2");
    assert!(result["low"].as_f64().unwrap() > 1.0, "{result}");
    assert_eq!(verdicts(&result["failures"]), ["B=3: wrong-answer", "B=4: runtime-error"]);
    assert!(desk.read("b.c").ends_with(&SLEEPER.replace("B 1", "B 2")));
    assert_eq!(desk.read("my code/a.c"), SLEEPER);
}

#[test]
#[ignore = "slow; CI runs it"]
fn tune_makes_the_safe_edit_and_only_suggests_the_other() {
    let Some(desk) = has("g++").then(Desk::new) else { return };
    let source = "#include <cstdio>
        #include <vector>
        std::vector<int> a(100000);
        __attribute__((noinline)) int safe(std::vector<int> v, int i) { return v[i]; } // Mine
        __attribute__((noinline)) int risky(std::vector<int> w, int i) { if (i < 0) a[0]++; return w[0]; }
        int main() {
            int n, sum = 0;
            scanf(\"%d\", &n);
            for (int i = 0; i < n; i++) sum += safe(a, i);
            for (int i = 0; i < n / 4; i++) sum += risky(a, i);
            printf(\"%d\", sum);
        }";
    desk.write("a.cpp", source);
    desk.write("1.in", "20000");
    let result = desk.run("tune --input 1.in --seconds 15 --json --out b.cpp a.cpp").expect(0).json();
    assert!(desk.read("b.cpp").ends_with(
        &source.split_once('\n').unwrap().1.replace("(std::vector<int> v", "(const std::vector<int> &v")
    ));
    let offer = &result["conditional_edits"][0];
    assert_eq!(offer["condition"], "what `w` is copied from does not change while it is in use", "{result}");
    assert!(offer["diff"].as_str().unwrap().contains("risky(const std::vector<int> &w"), "{result}");
    // It is measured last, so a busy machine may leave it too few runs for an interval.
    assert!(offer["gain"].as_f64().unwrap() > 2.0, "{result}");
}

#[test]
#[ignore = "slow; CI runs it"]
fn a_winner_that_is_wrong_on_a_fresh_input_is_withdrawn() {
    let Some(desk) = desk() else { return };
    let source = "#include <stdio.h>
        #include <unistd.h>
        int main(void) {
            int n, B = 1;
            scanf(\"%d\", &n);
            if (B == 1) usleep(50000);
            printf(\"%d\", B == 2 && n > 1);
        }";
    desk.write("a.c", source);
    desk.write("p.format", "n: 1..9\n");
    let line = "tune --problem p.format --input 1.in --param B=2 --seconds 8 --json --out b.c a.c";
    let result = desk.run(line).expect(1).json();
    assert!(verdicts(&result["failures"])[0].starts_with("B=2"), "{result}");
    assert!(desk.read("b.c").ends_with(source.split_once('\n').unwrap().1));
}

#[test]
#[ignore = "slow; CI runs it"]
fn a_solution_that_includes_its_packages_header_is_tuned() {
    let Some(desk) = examples() else { return };
    let package = "library-checker/array/range_sum";
    let line = format!("tune --problem {package} --generator example --seconds 0.01 --json --out b.cpp");
    let result = run(&desk, &format!("{line} {package}/sol/correct.cpp")).expect(0).json();
    assert!(!result["notes"].to_string().contains("No edit"), "{result}");
    assert!(desk.read("b.cpp").contains("../params.h"));
}

#[test]
fn with_no_time_nothing_is_tried_and_the_file_is_the_original() {
    let Some(desk) = desk() else { return };
    let ran = desk.run("tune --input 1.in --seconds 0.001 --out b.c 'my code/a.c'").expect(0);
    ran.says("Nothing was tried: a build takes").says("more --seconds");
    assert_eq!(desk.read("b.c"), SLEEPER);
}

#[test]
fn an_original_that_is_wrong_is_not_tuned() {
    let Some(desk) = desk() else { return };
    desk.write("1.ans", "7\n");
    desk.run("tune --input 1.in --out b.c 'my code/a.c'")
        .expect(1)
        .says("itself failed")
        .says("wrong answer");
    assert!(!desk.path("b.c").exists());
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let Some(desk) = desk() else { return };
    let many = (0..200).map(|value| value.to_string()).collect::<Vec<_>>().join(",");
    for (line, cause) in [
        ("race --param C=1,2 'my code/a.c'", "C is never used"),
        ("race --param B 'my code/a.c'", "such as B=64"),
        ("race --param B=1, 'my code/a.c'", "is empty"),
        ("race --param B=1 --param B=2 'my code/a.c'", "given twice"),
        (&format!("race --param B={many} --flags -O1 --flags -O2 'my code/a.c'"), "over 256 builds"),
        ("race --flags -O3 cat", "needs a C, C++ or Rust source"),
        ("tune --param C=1 --out b.c 'my code/a.c'", "C is never used"),
        ("tune --out b.c cat", "cannot be tuned"),
        ("tune --out 'my code/a.c' 'my code/a.c'", "choose another"),
    ] {
        desk.run(&format!("{line} --input 1.in")).expect(2).says(cause);
    }
}
