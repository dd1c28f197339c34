//! `race`, `stress`, `hunt` and packages on every system. This executable also plays the programs.

use crate::actor;
use crate::desk::{Desk, Ran, eventually};
use constlab_measure::os::process::{Cores, Launch, Limits};
use libtest_mimic::Trial;
use std::process::Stdio;

/// The command for a role, as a user would type it.
fn command(role: &str) -> String {
    format!("\"{}\" {} {role}", std::env::current_exe().unwrap().display(), actor::FLAG)
}

/// Those commands, as the arguments of a line for the desk.
fn programs(roles: &[&str]) -> String {
    shlex::try_join(Vec::from_iter(roles.iter().map(|role| command(role))).iter().map(String::as_str))
        .unwrap()
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("my tests/1.in", "1 2\r\n");
    desk.write("my tests/1.out", "3\r\n");
    desk.write("list.format", "n: 1..50\na[n]: 1..1000\n");
    desk
}

fn with_compiler(desk: &Desk, line: &str) -> Ran {
    Ran::of(desk.command(line).env("CXX", command("compile")).env("XDG_CACHE_HOME", desk.path("cache")))
}

/// A role whose child holds a lock for as long as it lives.
fn parent(desk: &Desk, then: &str) -> String {
    format!("parent \"{}\" {then}", desk.path("lock").display())
}

fn a_race_gives_each_verdict() {
    let verdicts = [
        ("right", "ok"),
        ("crlf", "ok"),
        ("wrong", "wrong-answer"),
        ("status", "runtime-error"),
        ("crash", "runtime-error"),
        ("spin", "time-limit"),
        ("sleep", "time-limit"),
        ("hoard", "memory-limit"),
    ];
    let (desk, roles) = (desk(), verdicts.map(|(role, _)| role));
    let line = format!("--input 'my tests' --time-limit 2 --memory-limit 200 --out out {}", programs(&roles));
    let ran = desk.race(&line).expect(1);
    let names = roles.map(command);
    assert_eq!(ran.verdicts(&names.each_ref().map(String::as_str)), verdicts.map(|(_, verdict)| verdict));
    // What a system does not measure is absent.
    let ranking = ran.json();
    let peaks = ranking["ranking"].as_array().unwrap().iter().map(|row| row["peak_bytes"].as_u64());
    assert!(peaks.flatten().all(|peak| peak > 0), "{ranking}");
    ran.says(if cfg!(windows) { "access violation" } else { "SIGSEGV" });
    assert!(desk.read("out/report.md").contains("failed: memory limit"));
}

/// Whether each role has any time from turns, and whether the machine allowed the first two any.
fn race_in_turns(roles: &[&str]) -> (Vec<bool>, bool) {
    let desk = desk();
    desk.run(&format!("race --input 'my tests' --seconds 6 --out out {}", programs(roles))).expect(0);
    let record: serde_json::Value = serde_json::from_str(&desk.read("out/run.json")).unwrap();
    let cells = record["problems"][0]["boards"][0]["cells"].as_array().unwrap();
    // On an overloaded machine every program waits.
    let kept_its_core = |cell: &serde_json::Value| {
        cell["cpu_times"][0].as_f64().map(|cpu| 1.04 * cpu) > cell["times"][0].as_f64()
    };
    let took_turns = cells.iter().map(|cell| cell["runs_in_turns"].as_u64() > Some(0));
    (took_turns.collect(), cfg!(target_os = "linux") && cells[..2].iter().all(kept_its_core))
}

fn long_runs_take_turns_unless_they_sleep() {
    let (took_turns, were_allowed) = race_in_turns(&["slower alone", "slower alone too", "nap"]);
    assert!(!took_turns[2]);
    if were_allowed {
        assert_eq!(took_turns, [true, true, false]);
    }
}

fn nobody_takes_turns_if_they_slow_anyone() {
    let (took_turns, were_allowed) = race_in_turns(&["slower alone", "slower in-turns"]);
    if were_allowed {
        assert_eq!(took_turns, [false, false]);
    }
}

fn a_thread_is_noticed_and_a_process_can_be_kept_to_one_core() {
    let run = |role: &str, cores| {
        let words = [std::env::current_exe().unwrap().into_os_string(), actor::FLAG.into(), role.into()];
        Launch { cores, ..Launch::new(words, Limits::wall_only(std::time::Duration::MAX)) }.run().unwrap()
    };
    assert!(!run("thread", Cores::All).usage.had_one_thread);
    if cfg!(target_os = "linux") {
        assert!(run("cores", Cores::All).usage.had_one_thread);
        assert_eq!(std::fs::read_to_string(run("cores", Cores::One).output().path()).unwrap(), "1\n");
    }
}

fn sources_are_built_and_commands_find_their_files() {
    let desk = desk();
    desk.write("my code/a.cpp", "right");
    desk.write("my code/b.cpp", "typo");
    desk.write("my code/three", "3");
    let [a, b, three] =
        ["a.cpp", "b.cpp", "three"].map(|name| format!("my code{}{name}", std::path::MAIN_SEPARATOR));
    let reader = format!("file \"{three}\"");
    let line = format!("race --json --seconds 0.01 --input 'my tests' '{a}' '{b}' {}", programs(&[&reader]));
    let verdicts = with_compiler(&desk, &line).expect(1).verdicts(&[&a, &b, &command(&reader)]);
    assert_eq!(verdicts, ["ok", "compile-error", "ok"]);
}

fn a_package_is_built_and_held_to_its_limits() {
    let desk = Desk::new();
    desk.write("my sum/problem.yaml", "name: Sum\r\nlimits:\r\n  output: 1\r\n");
    desk.write("my sum/data/secret/1.in", "1 2\n");
    desk.write("my sum/data/secret/1.ans", "3\n");
    desk.write("my sum/submissions/accepted/a.cpp", "crlf");
    desk.write("my sum/submissions/wrong_answer/b.cpp", "wrong");
    let line = "race --json --seconds 0.01 --time-limit 20 --problem 'my sum'";
    let names = ["submissions/accepted/a.cpp", "submissions/wrong_answer/b.cpp"];
    assert_eq!(with_compiler(&desk, line).expect(0).verdicts(&names), ["ok", "wrong-answer"]);
    with_compiler(&desk, &format!("{line} {}", programs(&["flood"]))).expect(1).says("more than 1 MiB");
}

fn stress_finds_a_fault_and_shrinks_it() {
    let desk = desk();
    let both = programs(&["right", "without-third"]);
    desk.run(&format!("stress --problem list.format --seconds 200 --out found --reference {both}")).expect(1);
    assert_eq!(desk.read("found"), "3\n1 1 1\n");
}

fn a_hunt_ends_with_a_valid_input() {
    let desk = desk();
    desk.run(&format!("hunt list.format --seconds 2 --out worst {}", programs(&["right"]))).expect(0);
    let numbers =
        Vec::from_iter(desk.read("worst").split_whitespace().map(|word| word.parse::<usize>().unwrap()));
    assert_eq!(numbers.len(), numbers[0] + 1);
}

fn a_programs_children_end_with_it() {
    for (then, verdict) in [("right", "ok"), ("spin", "time-limit")] {
        let desk = desk();
        let role = parent(&desk, then);
        let ran = desk.race(&format!("--input 'my tests' --time-limit 3 {}", programs(&[&role])));
        assert_eq!(ran.verdicts(&[&command(&role)]), [verdict]);
        assert!(desk.path("lock").exists() && !actor::is_held(&desk.path("lock")));
    }
}

fn nothing_outlives_a_killed_lab() {
    let desk = desk();
    let line = format!("race --input 'my tests' --time-limit 200 {}", programs(&[&parent(&desk, "sleep")]));
    let mut lab = desk.command(&line).stderr(Stdio::null()).spawn().unwrap();
    assert!(eventually(|| actor::is_held(&desk.path("lock"))));
    lab.kill().and_then(|()| lab.wait()).unwrap();
    assert!(eventually(|| !actor::is_held(&desk.path("lock"))));
}

pub fn trials() -> Vec<Trial> {
    trials![
        a_race_gives_each_verdict,
        long_runs_take_turns_unless_they_sleep,
        nobody_takes_turns_if_they_slow_anyone,
        a_thread_is_noticed_and_a_process_can_be_kept_to_one_core,
        sources_are_built_and_commands_find_their_files,
        a_package_is_built_and_held_to_its_limits,
        stress_finds_a_fault_and_shrinks_it,
        a_hunt_ends_with_a_valid_input,
        a_programs_children_end_with_it,
        nothing_outlives_a_killed_lab
    ]
}
