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
fn java_gets_a_heap_and_a_stack_to_match_the_limit_and_prints_utf_8() {
    if !has("javac") {
        return;
    }
    let desk = desk();
    desk.write("1.ans", "é\n");
    desk.write(
        "Main.java",
        r#"public class Main {
            static int deep(int n) { return n == 0 ? 0 : 1 + deep(n - 1); }
            public static void main(String[] a) {
                int[][] kept = new int[Integer.parseInt(a[0])][];
                for (int i = 0; i < 400; i++) kept[i % kept.length] = new int[250000];
                System.out.println(deep(200000) > 0 ? "é" : "");
            }
        }"#,
    );
    let mut race = desk
        .command("race --json --seconds 0.01 --input 1.in --memory-limit 64 'Main.java 40' 'Main.java 70'");
    let ran = Ran::of(race.env("LC_ALL", "C"));
    assert_eq!(ran.verdicts(&["Main.java 40", "Main.java 70"]), ["ok", "memory-limit"]);
}
