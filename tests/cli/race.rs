//! `race`: each verdict, and contenders that misbehave. Nothing here asserts on a time.

use crate::support::{Desk, Ran, eventually, has};
use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use serde_json::Value;
use std::process::Stdio;

fn desk() -> Option<Desk> {
    let desk = Desk::with_program("sum")?;
    desk.write("tests/1.in", "1 2\n");
    desk.write("tests/1.out", "3\n");
    Some(desk)
}

fn row<'a>(ranking: &'a Value, name: &str) -> &'a Value {
    ranking["ranking"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
}

fn noted_processes(desk: &Desk) -> Vec<Pid> {
    let text = std::fs::read_to_string(desk.path("pids")).unwrap_or_default();
    text.lines().map(|pid| Pid::from_raw(pid.parse().unwrap()).unwrap()).collect()
}

fn all_are_gone(desk: &Desk) -> bool {
    noted_processes(desk).into_iter().all(|pid| test_kill_process(pid).is_err())
}

#[test]
fn each_failure_is_a_row_and_the_race_goes_on() {
    let Some(desk) = desk() else { return };
    desk.write("broken.cpp", "int main( {");
    desk.write("script", "#!/no/such/interpreter\n");
    std::fs::set_permissions(desk.path("script"), desk.path("sum").metadata().unwrap().permissions())
        .unwrap();
    let verdicts = [
        ("./sum wrong", "wrong-answer"),
        ("./sum hang pids", "time-limit"),
        ("./sum megabytes 200", "memory-limit"),
        ("./sum crash", "runtime-error"),
        ("script", "runtime-error"),
        ("broken.cpp", "compile-error"),
        ("./sum flood", "wrong-answer"),
        ("./sum orphan pids", "ok"),
    ];
    let programs = shlex::try_join(verdicts.map(|(program, _)| program)).unwrap();
    let ranking = desk
        .run(&format!(
            "race --seconds 0.2 --input tests --time-limit 2 --memory-limit 64 --out out --json {programs}"
        ))
        .expect(1)
        .json();
    for (program, verdict) in verdicts {
        let row = row(&ranking, program);
        assert_eq!(row["verdict"], verdict, "{row}");
        assert_eq!([row["rank"].is_null(), row["ratio"].is_null()], [verdict != "ok"; 2]);
    }
    let detail = row(&ranking, "./sum wrong")["detail"].as_str().unwrap();
    assert!(detail.contains(r#"word 1, on line 1, is "4", not "3""#), "{detail}");
    assert_eq!(desk.read(detail.split("saved as ").nth(1).unwrap().split(')').next().unwrap()), "1 2\n");
    assert!(noted_processes(&desk).len() > 2 && all_are_gone(&desk));
    desk.run("report out/run.json").expect(0).says("failed: time limit");
}

#[test]
fn each_program_has_its_own_peak_and_a_judges_stack() {
    let Some(desk) = desk() else { return };
    // More than a pipe holds, for the program that never reads it.
    desk.write("tests/1.in", format!("1 2\n{}", "0\n".repeat(5_000_000)));
    let ranking = desk
        .run("race --seconds 0.2 --input tests --json './sum megabytes 150' './sum deaf' './sum deep'")
        .expect(0)
        .json();
    let megabytes = |name| row(&ranking, name)["peak_bytes"].as_u64().unwrap() >> 20;
    // The least peak is that of the fork before its exec, where a kernel may map the lab's code 2 MiB at a time.
    assert!(
        (150..160).contains(&megabytes("./sum megabytes 150"))
            && megabytes("./sum deaf") < 12
            && megabytes("./sum deep") > 40,
        "{ranking}"
    );
}

#[test]
fn nothing_outlives_an_interrupted_or_killed_lab() {
    for (signal, code) in [(Signal::INT, Some(130)), (Signal::KILL, None)] {
        let Some(desk) = desk() else { return };
        desk.write("out/run.json", "the last run");
        let mut race =
            desk.command("race --seconds 0.2 --input tests --time-limit 100 --out out './sum hang pids'");
        let mut lab =
            race.env("TMPDIR", desk.path("")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        assert!(eventually(|| noted_processes(&desk).len() == 2));
        kill_process(Pid::from_child(&lab), signal).unwrap();
        assert_eq!(lab.wait().unwrap().code(), code);
        assert!(eventually(|| all_are_gone(&desk)));
        assert_eq!(desk.read("out/run.json"), "the last run");
    }
}

#[test]
fn with_no_answers_the_contenders_are_compared() {
    let Some(desk) = desk() else { return };
    desk.write("lone.txt", "\u{feff}1\u{a0}2\r\n");
    desk.run("race --seconds 0.2 --input lone.txt ./sum './sum wrong'")
        .expect(1)
        .says("no majority")
        .says("Nothing could be ranked");
    let ranking = desk
        .run("race --seconds 0.2 --input lone.txt --json './sum wrong' ./sum './sum deep'")
        .expect(1)
        .json();
    assert_eq!(
        ["./sum wrong", "./sum"].map(|name| row(&ranking, name)["verdict"].clone()),
        ["wrong-answer", "ok"]
    );
}

#[test]
fn a_tolerance_or_a_checker_can_judge_instead() {
    let Some(desk) = desk().filter(|_| has("python3")) else { return };
    desk.run("race --seconds 0.2 --input tests './sum near'").expect(1);
    desk.run("race --seconds 0.2 --input tests --tolerance 1e-6 './sum near'").expect(0);
    desk.write("even.py", "import sys\nsys.exit('odd' if int(open(sys.argv[2]).read()) % 2 else 0)");
    desk.run("race --seconds 0.2 --input tests --checker even.py ./sum './sum wrong'")
        .expect(1)
        .says("the checker said: odd")
        .says("./sum wrong is the only one");
    desk.write("broken.py", "import sys\nsys.exit(3)");
    desk.run("race --seconds 0.2 --input tests --checker broken.py ./sum")
        .expect(2)
        .says("the checker itself failed");
}

#[test]
fn sources_are_built_and_their_names_stay_text() {
    let Some(desk) = desk().filter(|_| has("python3")) else { return };
    let sources = [
        (
            "-a $(touch pwned).c",
            "#include <stdio.h>\nint main(void) {\n#ifdef ONLINE_JUDGE\nputs(\"3\");\n#endif\n}",
        ),
        ("=<b>|it's.rs", "fn main() { println!(\"3\") }"),
        ("a; b.py", "print(3)"),
    ];
    for (name, source) in sources {
        desk.write(name, source);
        Ran::of(desk.command("race --seconds 0.2 --input tests --").arg(name))
            .expect(0)
            .says(&format!("{name} is the only one"));
    }
    assert!(!desk.path("pwned").exists());
    desk.write("a.cpp", "");
    Ran::of(desk.command("race --seconds 0.2 --input tests a.cpp").env("CXX", "no-such-compiler"))
        .expect(2)
        .says("C++ sources need no-such-compiler");
    desk.run("race --seconds 0.2 --input tests missing.cpp")
        .expect(2)
        .says("there is no file \"missing.cpp\"");
}

#[test]
fn a_known_problem_brings_inputs_answers_variants_and_counts() {
    let Some(desk) = Desk::with_program("split").filter(|_| has("valgrind")) else { return };
    let line = "race --seconds 0.2 --problem split --n 30 --generator uniform --variant auto --instructions --json './split flip'";
    let ranking = desk.run(line).expect(1).json();
    assert_eq!(row(&ranking, "./split flip")["verdict"], "wrong-answer");
    assert!(row(&ranking, "auto")["instructions"].as_u64().unwrap() > 10_000);
}

#[test]
fn sources_are_timed_in_every_layout_and_a_ready_executable_in_one() {
    let Some(desk) = desk() else { return };
    desk.write("a.c", "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { fprintf(fopen(getenv(\"PLACES_IN_C\"), \"a\"), \"%lu\\n\", (unsigned long)main % 64); puts(\"3\"); }");
    desk.write(
        "a.rs",
        r#"use std::io::Write;
        fn main() { let mut file = std::fs::File::options().append(true).create(true).open(std::env::var("DESK").unwrap() + "/rs").unwrap();
            writeln!(file, "{}", main as *const () as usize % 64).unwrap(); println!("3") }"#,
    );
    let mut race = desk.command("race --input tests --seconds 3 a.c a.rs ./sum");
    let ran = Ran::of(race.env("PLACES_IN_C", desk.path("c"))).expect(0);
    assert_eq!(ran.out.matches("Only one code layout was timed for ./sum,").count(), 1, "{}", ran.out);
    for places in ["c", "rs"].map(|name| desk.read(name)) {
        assert_eq!(places.lines().collect::<std::collections::BTreeSet<_>>().len(), 4, "{places}");
    }
}

#[test]
fn two_programs_are_compared_head_to_head() {
    let Some(desk) = desk().filter(|_| has("valgrind")) else { return };
    let ran =
        desk.run("race --input tests --seconds 0.5 --instructions ./sum './sum megabytes 50'").expect(0);
    let ran = ran.says("Head to head").says("Page faults").says("LL misses");
    assert!(
        !ran.out.contains("not checked") && desk.read("reports/latest/report.md").contains("Branch misses")
    );
}

#[test]
fn a_timed_program_may_use_every_core() {
    let desk = Desk::new();
    desk.write("1.in", "");
    desk.write("1.ans", Ran::of(&mut std::process::Command::new("nproc")).out);
    desk.run("race --input 1.in --seconds 0.3 nproc").expect(0);
}

#[test]
fn calibrate_races_known_programs_idle_and_busy() {
    // Whether so short a race finds the gap depends on the machine, so only the table is checked.
    let ran = Desk::new().run("calibrate --trials 1 --seconds 0.2 --extra 50");
    let rows = Vec::from_iter(ran.out.lines().filter(|line| line.contains(" of 1 ")));
    assert!(matches!(ran.code, Some(0 | 1)) && rows.len() == 2, "{}{}", ran.out, ran.err);
    assert!(rows[0].contains("idle") && rows[0].contains("50.0%") && rows[1].contains("100.0%"), "{rows:?}");
}
