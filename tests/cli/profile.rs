use crate::support::{Desk, Ran, has, in_project};
use serde_json::Value;
use std::process::Command;

/// With the sources of `tests/programs/profile`. None if the test must be skipped.
fn desk() -> Option<Desk> {
    let desk = has("g++").then(Desk::new)?;
    for name in ["habits.cpp", "phases.cpp", "phases.rs"] {
        desk.write(name, std::fs::read(in_project(&format!("tests/programs/profile/{name}"))).unwrap());
    }
    Some(desk)
}

/// It is built once, for a test that profiles it several times.
fn desk_with_habits() -> Option<Desk> {
    let desk = desk()?;
    let files = ["habits", "habits.cpp"].map(|name| desk.path(name));
    Ran::of(Command::new("g++").args(["-O2", "-g", "-o"]).args(files)).expect(0);
    Some(desk)
}

fn profile(desk: &Desk, input: &str, rest: &str, code: i32) -> Value {
    desk.write("1.in", input);
    desk.run(&format!("profile --json --input 1.in {rest}")).expect(code).json()["profiles"][0].take()
}

#[track_caller]
fn line<'a>(profile: &'a Value, text: &str) -> &'a Value {
    let mut lines = profile["lines"].as_array().unwrap().iter();
    lines
        .find(|line| line["text"].as_str().unwrap().contains(text))
        .unwrap_or_else(|| panic!("{text}: {profile}"))
}

fn causes(line: &Value) -> Vec<&str> {
    line["causes"].as_array().unwrap().iter().map(|finding| finding["cause"].as_str().unwrap()).collect()
}

#[test]
fn libraries_and_the_kernel_are_charged_to_the_line_that_called_them() {
    let Some(desk) = desk() else { return };
    for (program, tree, table) in
        [("phases.cpp", "tree[", "table["), ("phases.rs", "tree.entry", "table.entry")]
    {
        let profile = profile(&desk, "500000", program, 0);
        let lines = profile["lines"].as_array().unwrap();
        assert!(lines.iter().all(|line| line["file"] == program && line["instructions"].is_null()));
        let shares: f64 = lines.iter().map(|line| line["share"].as_f64().unwrap()).sum();
        assert!((shares + profile["outside"].as_f64().unwrap() - 1.0).abs() < 1e-6);
        assert!(causes(line(&profile, tree)).contains(&"tree_container"), "{profile}");
        assert!(causes(line(&profile, table)).contains(&"hash_container"), "{profile}");
        assert!(profile["kernel"].as_array().unwrap().iter().any(|part| part["name"] == "page faults"));
    }
}

#[test]
#[ignore = "slow; CI runs it"]
fn a_cause_is_named_only_where_there_is_evidence() {
    let Some(desk) = desk_with_habits() else { return };
    let numbers = format!("read 0 {}", "123456789 ".repeat(300_000));
    for (input, text, expected) in [
        ("flush 200000", "endl", &["flushing"][..]),
        (&numbers, "cin >> x", &["stream_synchronisation"]),
        ("allocate 10000000", "vector<int>(", &["allocation"]),
        ("chase 20000000", "// chase", &["cache_misses"]),
        ("guess 50000000", "// guess", &["branch_misses"]),
        ("pack 50000", "// pack", &["packed_bits"]),
        ("multiply 100000000", "% 1000003", &[]),
    ] {
        assert_eq!(causes(line(&profile(&desk, input, "./habits", 0), text)), expected);
    }
}

#[test]
#[ignore = "slow; CI runs it"]
fn a_scalar_loop_is_listed_with_the_compilers_reason() {
    let Some(desk) = has("gcc").then(Desk::new) else { return };
    let source = "int a[999];\nint main() {\nfor (int r = 0; r < 300000; r++)\n\
        for (int i = 0; i < 999; i++) { if (a[i] < 0) return 1; a[i] = r; }\n}";
    desk.write("a.c", source);
    let profile = profile(&desk, "", "--asm a.c", 0);
    assert_eq!(causes(line(&profile, "a[i] = r")), ["not_vectorised"]);
    let listed = profile["loops"][0]["instructions"].as_array().unwrap();
    assert!(listed.iter().any(|one| one["line"][1] == 4 && one["share"].as_f64() > Some(0.0)), "{profile}");
}

#[test]
#[ignore = "slow; CI runs it"]
fn an_edit_is_named_only_for_a_cause_that_was_seen() {
    let Some(desk) = has("g++").then(Desk::new) else { return };
    let source = "#include <iostream>
        unsigned long work(long n) { unsigned long x = 1; while (n--) x = x * x + n; return x; }
        int main() {
            long lines, steps;
            std::cin >> lines >> steps;
            while (lines--) std::cout << work(steps) << std::endl;
        }";
    desk.write("a.cpp", source);
    let [cold, hot] = ["1 200000000", "200000 0"].map(|input| profile(&desk, input, "a.cpp", 0));
    assert_eq!([&cold["edits"], &cold["suggestions"]], [&Value::Array(Vec::new()); 2]);
    assert!(hot["edits"].to_string().contains("for endl"), "{}", hot["edits"]);
}

#[test]
fn a_deep_stack_a_time_out_and_a_crash_keep_their_samples() {
    let Some(desk) = desk_with_habits() else { return };
    let deep = profile(&desk, "recurse 200000", "./habits", 0);
    let total = |text| line(&deep, text)["total_share"].as_f64().unwrap();
    assert!(total("sink = descend(n)") >= total("// bottom"));

    for (input, verdict, text) in
        [("spin 0", "time-limit", "for (;;)"), ("crash 100000000", "runtime-error", "abort")]
    {
        let limit = if verdict == "time-limit" { 0.3 } else { 20.0 };
        let failed = profile(&desk, input, &format!("--time-limit {limit} ./habits"), 1);
        assert_eq!(failed["failure"]["verdict"], verdict);
        assert_eq!(&failed["lines"][0], line(&failed, text));
    }
}

#[test]
#[ignore = "slow; CI runs it"]
fn a_line_is_counted_with_the_library_that_it_calls() {
    let Some(desk) = desk().filter(|_| has("valgrind")) else { return };
    let profile = profile(&desk, "20000", "--instructions phases.cpp", 0);
    assert!(profile["runs"].as_u64() > Some(1));
    let count = |text| line(&profile, text)["instructions"].as_u64().unwrap();
    // Sorting takes n log n comparisons at the least, nearly all in functions that are not inlined.
    assert!(count("sort(") > 3 * 20_000 * 14);
    assert!((400_000..20 * 400_000).contains(&count("% (n + 7)")));
}

#[test]
fn two_programs_show_where_the_time_moved_on_the_worst_input() {
    let Some(desk) = desk() else { return };
    let program = |work: &str| {
        format!(
            "\u{feff}#include <stdio.h>\r\nvolatile long x;\r\nint main() {{\r\nlong n; scanf(\"%ld\", &n);\r\n{work}\
             for (long i = 0; i < n; i++) x = i;\r\n}}\r\n"
        )
    };
    desk.write("old.c", program("for (long i = 0; i < n; i++) x = i / n; // </td><script>\r\n"));
    desk.write("new.c", program(""));
    desk.write("tests/large.in", "100000000");
    desk.write("tests/small.in", "1");
    let ran = desk.run("profile --input tests --out page old.c new.c").expect(0);
    let ran = ran.says("on tests/large.in").says("Line 5: division");
    let moved = ran.out.split_once("Where the time moved").unwrap().1;
    let first_row = moved.lines().find(|row| row.contains(".c:")).unwrap();
    assert!(first_row.trim_start().starts_with('−') && first_row.contains("old.c:5"), "{moved}");
    let page = desk.read("page/index.html");
    assert!(
        page.contains("Flame graph of new.c")
            && page.contains("&lt;script&gt;")
            && !page.contains("</td><script>")
    );
}

#[test]
fn a_thread_that_only_waits_has_no_share() {
    let Some(desk) = has("gcc").then(Desk::new) else { return };
    let source = "#include <pthread.h>
        #include <unistd.h>
        volatile long x;
        void *watch(void *unused) { sleep(100); return unused; }
        int main() {
            pthread_t watchdog;
            pthread_create(&watchdog, 0, watch, 0);
            for (long i = 0; i < 50000000; i++) x = i;
            usleep(500000);
        }";
    desk.write("a.c", source);
    let profile = profile(&desk, "", "a.c", 0);
    let share = |text| {
        let lines = profile["lines"].as_array().unwrap().iter();
        let lines = lines.filter(|line| line["text"].as_str().unwrap().contains(text));
        lines.map(|line| line["share"].as_f64().unwrap()).sum::<f64>()
    };
    assert!(share("sleep(100)") < 0.01 && share("usleep") > 0.5, "{profile}");
}

#[test]
fn waiting_for_short_threads_has_no_share() {
    let Some(desk) = has("gcc").then(Desk::new) else { return };
    let source = "#include <pthread.h>
        volatile long x;
        void *work(void *unused) { for (long i = 0; i < 3000000; i++) x = i; return unused; }
        int main() {
            for (long i = 0; i < 30000000; i++) x = -i;
            for (int round = 0; round < 30; round++) {
                pthread_t worker;
                pthread_create(&worker, 0, work, 0);
                pthread_join(worker, 0);
            }
        }";
    desk.write("a.c", source);
    let profile = profile(&desk, "", "a.c", 0);
    let lines = profile["lines"].as_array().unwrap().iter();
    let joins = lines.filter(|line| line["text"].as_str().unwrap().contains("pthread_join"));
    assert!(joins.map(|line| line["share"].as_f64().unwrap()).sum::<f64>() < 0.05, "{profile}");
}

#[test]
fn a_variant_is_shown_in_its_own_source() {
    let ran =
        Desk::new().run("profile --json --problem split --n 200 --generator uniform --variant published");
    let profile = ran.expect(0).json()["profiles"][0].take();
    let lines = profile["lines"].as_array().unwrap();
    assert!(lines.iter().all(|line| line["file"].as_str().unwrap().starts_with("variants/")));
    let mut functions = profile["functions"].as_array().unwrap().iter();
    let filling = functions.find(|one| one["name"].as_str().unwrap().ends_with("solve"));
    assert!(filling.unwrap()["total_share"].as_f64() > Some(0.5), "{profile}");
}

#[test]
#[ignore = "slow; CI runs it"]
fn what_cannot_be_shown_is_said() {
    let desk = Desk::new();
    desk.write("1.in", "");
    desk.run("profile --input 1.in 'sleep 0.6'").expect(0).says("waiting in sleep").says("build with -g");
    desk.run("profile --input 1.in true true true").expect(2).says("one or two");
    desk.run("profile --problem split --n 7000 --generator uniform --variant published")
        .expect(2)
        .says("smaller --n");
    if has("python3") {
        desk.write("a.py", "print(sum(i * i for i in range(5000000)))");
        desk.run("profile --input 1.in a.py").expect(0).says("cProfile");
    }
}
