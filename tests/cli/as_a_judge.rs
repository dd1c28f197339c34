//! Programs run as on a judge: in a folder of their own, and under a judge's limits.

use crate::support::{Desk, Ran, has};

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("1.in", "1\n");
    desk.write("1.ans", "1\n");
    desk
}

#[test]
fn a_program_neither_reads_nor_writes_the_users_files() {
    let desk = desk();
    desk.write("input.txt", "1\n");
    desk.script("nosy", "#!/bin/sh\necho lost > 1.ans\nls | grep -v 1.ans\ncat\n");
    for command in ["race --seconds 0.01", "stress --seconds 0.2", "hunt --steps 2 --out found", "profile"] {
        desk.run(&format!("{command} --gen 'echo {{seed}}' --reference cat ./nosy")).expect(0);
    }
    assert_eq!(desk.read("1.ans"), "1\n");
}

#[test]
fn a_program_finds_what_its_command_names_and_what_it_is_given() {
    let desk = desk();
    ["above", "work/data/x"].iter().for_each(|name| desk.write(name, "1\n"));
    desk.script("work/opens", "#!/bin/sh\ncat data/x && rm data/x ../above\n");
    desk.script("work/gen", "#!/bin/sh\ncat data/x\n");
    let race = |line: &str| {
        let line = format!("race --seconds 0.01 --seeds 1 --gen ./gen --reference cat {line}");
        Ran::of(desk.command(&line).current_dir(desk.path("work")))
    };
    race("'cat data/x' 'cat ../above' \"sh -c 'cat <../above'\"").expect(0);
    race("./opens").expect(1).says("--file PATH");
    race("--file data --file ../above ./opens").expect(0);
    race("--file missing cat").expect(2).says("there is no file");
    assert!(desk.path("above").exists() && desk.path("work/data/x").exists());
}

#[test]
fn the_limit_counts_the_cpu_time_of_children_and_a_guard_ends_sleep() {
    let desk = desk();
    let race = |line| desk.race(&format!("--input 1.in --time-limit 0.3 \"sh -c '{line}'\""));
    race("sleep 0.4; cat").expect(0);
    race("yes >/dev/null & sleep 60").expect(1).says("it ran for more than 300 ms");
    race("sleep 60").expect(1).says("it slept or was blocked");
}

#[test]
fn the_users_locale_and_valgrind_options_do_not_reach_a_run() {
    let Some(desk) = has("valgrind").then(desk) else { return };
    desk.write("1.ans", "C.UTF-8\n");
    let mut race = desk.command("race --json --seconds 0.01 --input 1.in --instructions 'printenv LC_ALL'");
    race.env("LC_ALL", "de_DE.UTF-8").env("VALGRIND_OPTS", "--leak-check=full --collect-atstart=no");
    assert!(Ran::of(&mut race).expect(0).json()["ranking"][0]["instructions"].as_u64() > Some(0));
}

#[test]
#[ignore = "slow; CI runs it"]
fn a_go_program_is_counted_though_it_runs_long_enough_to_be_preempted() {
    let Some(desk) = (has("go") && has("valgrind")).then(desk) else { return };
    let spin =
        "x := 1\nfor i := 0; i < 10000000; i++ { x = x*31 + i }\nif x != 0 { os.Stdout.WriteString(\"1\") }";
    desk.write("a.go", format!("package main\nimport \"os\"\nfunc main() {{ {spin} }}"));
    let ran = desk.race("--input 1.in --instructions a.go").expect(0);
    assert!(ran.json()["ranking"][0]["instructions"].as_u64() > Some(10_000_000), "{}", ran.err);
}

#[test]
fn a_go_source_may_have_any_name_and_its_errors_name_it() {
    let Some(desk) = has("go").then(desk) else { return };
    let source =
        |body: &str| format!("\u{feff}package main\r\nimport \"os\"\r\nfunc main() {{ {body} }}\r\n");
    desk.write("_a_test.go", source(r#"os.Stdout.WriteString("1")"#));
    desk.write("broken.go", source("os.Exit(oops)"));
    let ran = desk.run("race --json --seconds 0.01 --input 1.in _a_test.go broken.go").says("broken.go:3");
    assert_eq!(ran.verdicts(&["_a_test.go", "broken.go"]), ["ok", "compile-error"]);
}

#[test]
fn java_starts_main_with_a_judges_heap_stack_and_locale() {
    if !has("javac") {
        return;
    }
    let desk = desk();
    desk.write("1.ans", "é 0.5\n");
    desk.write(
        "a.java",
        r#"class a implements Runnable { public void run() { Main.main(null); } }
        class Gen { public static void main(String[] a) {} }
        class Main {
            static long wide = 1L << 40;
            static int deep(int n) { return n == 0 ? 0 : 1 + deep(n - 1); }
            public static void main(String[] a) {
                int[][] kept = new int[Integer.parseInt(a[0])][];
                for (int i = 0; i < 400; i++) kept[i % kept.length] = new int[250000];
                Runnable print = () -> System.out.printf("é %.1f", deep(200000) / 400000.0);
                print.run();
            }
        }"#,
    );
    let mut race =
        desk.command("race --json --seconds 0.01 --input 1.in --memory-limit 64 'a.java 40' 'a.java 70'");
    let ran = Ran::of(race.env("LC_ALL", "C").env("JAVA_TOOL_OPTIONS", "-Duser.language=de"));
    assert_eq!(ran.verdicts(&["a.java 40", "a.java 70"]), ["ok", "memory-limit"]);
}
