//! No program is wrongly cleared, and none wrongly blamed.

use crate::support::{Desk, Ran, has};

const BY_FILES: &str = "#!/bin/sh\nread n < a.in\necho $(($1 * n)) > a.out\n";

#[test]
fn named_files_are_judged_with_file_io_and_are_no_all_clear_without() {
    let desk = Desk::new();
    desk.script("times", BY_FILES);
    desk.script("mute", "#!/bin/sh\n");
    desk.run("stress --seconds 0.3 --gen 'echo {seed}' --reference ./mute ./mute")
        .expect(2)
        .says("--file-io");
    desk.race("--gen 'echo {seed}' ./mute ./mute").says("Nothing at all was printed");

    desk.run("stress --seconds 1 --gen 'echo {seed}' --reference 'echo 0' 'printf 0'")
        .says("same on every input");

    let stress = "stress --seconds 0.5 --file-io a --gen 'echo {seed}' --reference './times 2'";
    desk.run(&format!("{stress} './times 3'")).expect(1).says(r#"is "3", not "2""#);
    desk.run(&format!("{stress} 'sh times 2'")).expect(0).says("No failure");
    assert!(!desk.path("a.out").exists());
    desk.run(&format!("{stress} 'echo 2'")).expect(1).says("it wrote no file a.out");
}

#[test]
fn a_folders_answers_outweigh_a_majority_and_are_named() {
    let desk = Desk::new();
    desk.write("t/B.Add_input0.txt", "1\n");
    desk.write("t/B.Add_output0.txt", "1\n");
    desk.write("t/notes.md", "");
    let ran = desk
        .race("--input t cat 'echo 2' 'printf 2'")
        .says("Left out 1 file, as neither inputs nor their answers: t/notes.md")
        .says("held against t/B.Add_output0.txt");
    assert_eq!(ran.verdicts(&["cat", "echo 2"]), ["ok", "wrong-answer"]);
}

#[test]
fn a_reference_outweighs_answer_files_and_each_disagreement_is_named() {
    let desk = Desk::new();
    [("1.in", "1"), ("1.ans", "3"), ("1.out", "2")].iter().for_each(|(name, text)| desk.write(name, text));
    desk.race("--input 1.in 'echo 3'")
        .expect(0)
        .says("1.out and 1.ans disagree; 1.ans is taken as the answer");
    for command in ["race --seconds 0.01", "profile"] {
        desk.run(&format!("{command} --input 1.in --reference head cat"))
            .expect(0)
            .says("the reference head is believed, though 1.ans disagrees");
    }
    desk.race("--input 1.in --reference head 'echo 3'").expect(1).says("held against the reference head");
}

#[test]
fn what_a_run_left_behind_is_no_answer() {
    let desk = Desk::new();
    for (input, leftover, text) in [("input.txt", "output.txt", "2\n"), ("1.in", "1.out", "")] {
        desk.write(input, "1\n");
        desk.write(leftover, text);
        let ran = desk
            .race(&format!("--input {input} cat head 'echo 2'"))
            .says(&format!("a run may have left it: {leftover}"))
            .says("held against cat (the majority)");
        assert_eq!(ran.verdicts(&["cat", "head", "echo 2"]), ["ok", "ok", "wrong-answer"]);
    }
}

#[test]
fn overflow_in_the_reference_is_not_the_programs_fault() {
    let Some(desk) = has("gcc").then(Desk::new) else { return };
    desk.write(
        "twice.c",
        "#include <stdio.h>\nint main(void) { int a; scanf(\"%d\", &a); printf(\"%d\", a + a); }",
    );
    desk.write("small.in", "1\n");
    desk.write("large.in", "2000000000\n");
    let programs = ["sh -c 'read a; echo $((a + a))'", "echo 0"];
    let line = format!(
        "--input small.in --input large.in --reference twice.c {}",
        shlex::try_join(programs).unwrap()
    );
    let ran =
        desk.race(&line).says("the reference twice.c is itself at fault").says("signed integer overflow");
    assert_eq!(ran.verdicts(&programs), ["checker-failed", "wrong-answer"]);
}

#[test]
fn a_build_that_the_machine_fails_is_no_compile_error() {
    let desk = Desk::new();
    desk.write("a.c", "");
    for (compiler, said) in [
        ("echo 'ld terminated with signal 7 [Bus error]' >&2; exit 1", "The disk of"),
        ("kill -KILL $$", "the compiler was killed"),
        ("kill -XFSZ $$", "one of the lab's own limits"),
    ] {
        desk.write("cc", compiler);
        Ran::of(desk.command("race --seeds 1 --gen 'echo 1' a.c").env("CC", "sh cc"))
            .expect(2)
            .says("cannot build a.c")
            .says(said);
    }
}

#[test]
fn a_compiled_program_is_no_answer() {
    let desk = Desk::new();
    desk.write("a.in", "1\n");
    std::fs::copy(which::which("true").unwrap(), desk.path("a.out")).unwrap();
    desk.race("--input a.in --reference cat head").expect(0);
}

#[test]
fn no_program_is_cleared_by_itself() {
    let desk = Desk::new();
    desk.script("compares", "#!/bin/sh\ncmp -s $2 $3\n");
    desk.script("knows", "#!/bin/sh\ncmp -s $1 $2\n");
    let stress = "stress --seconds 0.2 --gen 'echo {seed}'";
    desk.run(&format!("{stress} --checker ./compares cat")).expect(2).says("give --reference");
    desk.run(&format!("{stress} --checker ./knows cat")).expect(0).says("No failure");
    desk.run(&format!("{stress} --reference cat cat")).expect(0).says("it is its own reference");

    desk.write("1.in", "1\n");
    ["zero", "copy"].iter().for_each(|name| desk.script(name, "#!/bin/sh\necho 0\n"));
    desk.race("--input 1.in ./zero ./copy cat").expect(1).says("no majority");
    for judge in ["", "--checker ./compares", "--reference ./zero"] {
        desk.race(&format!("--input 1.in {judge} ./zero ./copy")).says("were not checked");
    }
    if has("gcc") {
        desk.write("zero.c", "#include <stdio.h>\n#define B 1\nint main(void) { printf(\"%d\", B - B); }");
        desk.race("--input 1.in --param B=1,2 zero.c cat").expect(1).says("no majority");
    }
}

#[test]
fn a_sanitizers_report_is_a_finding_and_only_the_tested_program_is_sanitized() {
    if !has("gcc") {
        return;
    }
    let desk = Desk::new();
    desk.write(
        "u.c",
        "#include <stdio.h>\nint main(void) { volatile int big = 2147483647; big = big + 1; puts(\"1\"); }",
    );
    let stress = "stress --seconds 0.5 --gen 'echo {seed}' --reference u.c";
    desk.run(&format!("{stress} --sanitize u.c"))
        .expect(1)
        .says("a sanitizer reported")
        .says("signed integer overflow");
    desk.write("leak.c", "#include <stdio.h>\n#include <stdlib.h>\nvoid *volatile p;\nint main(void) { for (int i = 0; i < 9; i++) p = malloc(9); puts(\"1\"); }");
    desk.run(&format!("{stress} --sanitize leak.c")).expect(0);
    desk.race("--gen 'echo {seed}' --cflags=-fsanitize=undefined u.c").expect(1).says("a sanitizer reported");
}

#[test]
fn words_that_were_meant_for_a_compiler_or_a_shell_get_a_warning() {
    let desk = Desk::new();
    desk.write("1.in", "1\n");
    desk.race("--input 1.in 'echo < 1.in'").says("< is a plain argument, and no redirection");
    desk.race("--input 1.in 'echo | cat'").says("| is a plain argument");
    assert!(!desk.race("--input 1.in \"sh -c 'echo | cat'\"").err.contains("plain argument"));
    if has("gcc") {
        desk.write("p.c", "int main(void) {}");
        desk.race("--input 1.in 'p.c -DB=4'").says("-DB=4 goes to the program").says("--param");
    }
}

#[test]
fn a_reference_outweighs_a_majority_on_every_generator() {
    let ran =
        Desk::new().race("--seeds 1 --gen 'echo 1' --gen 'echo 2' --reference cat cat 'echo 1' 'printf 1'");
    assert_eq!(ran.says("seed 1 of generator 2").verdicts(&["cat", "echo 1"]), ["ok", "wrong-answer"]);
}

/// The verdicts of programs that print 1, 2, 2 and x, on a test whose answer, if it has one, is 1.
fn judged_by(checker: &str, has_answer: bool) -> Vec<String> {
    let desk = Desk::new();
    desk.write("1.in", "1\n");
    if has_answer {
        desk.write("1.ans", "1\n");
    }
    desk.script("check", &format!("#!/bin/sh\nread out < $2\nread ans < $3\n{checker}\n"));
    let programs = ["echo 1", "echo 2", "echo +2", "echo x"];
    desk.race(&format!("--input 1.in --checker ./check {}", shlex::try_join(programs).unwrap()))
        .verdicts(&programs)
}

#[test]
fn a_checker_is_heard_as_testlib_means_it() {
    let wrong = "wrong-answer";
    let unjudged = "checker-failed";
    // The least number is right, and an output that beats the answer is the answer's fault.
    let least =
        "[ $ans = x ] && exit 3\n[ $out = x ] && exit 2\n[ $out -lt $ans ] && exit 3\n[ $out -eq $ans ]";
    assert_eq!(judged_by(least, false), ["ok", wrong, wrong, wrong]);
    let points = "[ $out = 1 ] && echo points 10 >&2 || echo points 2.5 >&2\nexit 7";
    assert_eq!(judged_by(points, true), ["ok", wrong, wrong, wrong]);
    let partial = "[ $out = 1 ] && exit 0\necho 'partially correct (40)' >&2\nexit 90";
    assert_eq!(judged_by(partial, true), ["ok", wrong, wrong, wrong]);
    let quiet_partial = "[ $out = 1 ] || echo 'partially correct (0)' >&2";
    assert_eq!(judged_by(quiet_partial, true), ["ok", wrong, wrong, wrong]);
    assert_eq!(judged_by(&points.replace("exit 7", ""), true), ["ok", wrong, wrong, wrong]);
    let crashes = "[ $out = x ] && kill -SEGV $$\n[ $out = $ans ]";
    assert_eq!(judged_by(crashes, true), ["ok", wrong, wrong, unjudged]);
    let traceback = "[ $out = x ] && echo 'Traceback (most recent call last):' >&2\n[ $out = $ans ]";
    assert_eq!(judged_by(traceback, true)[3], unjudged);
    assert_eq!(judged_by("exit 1", true), [unjudged; 4]);
}

#[test]
fn agreement_costs_a_few_checks_a_program() {
    let desk = Desk::new();
    desk.script("check", "#!/bin/sh\necho >> calls\n");
    let programs: Vec<_> = (0..20).map(|index| format!("'echo {index}'")).collect();
    desk.race(&format!("--seeds 1 --gen 'echo 1' --checker ./check {}", programs.join(" "))).expect(0);
    assert!(desk.read("calls").len() <= 2 * 20, "{} checks", desk.read("calls").len());
}

#[test]
fn letter_case_can_be_ignored() {
    let desk = Desk::new();
    desk.race("--gen 'echo Yes' --reference cat 'echo YES'").expect(1);
    desk.race("--gen 'echo Yes' --reference cat --ignore-case 'echo YES'").expect(0);
}

#[test]
fn a_program_that_spoils_its_input_fails_nobody_else() {
    let desk = Desk::new();
    desk.write("1.in", "1\n");
    desk.write("1.out", "1\n");
    desk.script("writes", "#!/bin/sh\ncat\necho 100 > /dev/stdin\n");
    desk.script("deletes", "#!/bin/sh\ncat\nrm -f $(readlink /proc/self/fd/0) 1.in\n");
    desk.race("--input 1.in ./writes ./deletes cat").expect(0);
    assert_eq!(desk.read("1.in"), "1\n");
}

#[test]
fn a_full_temporary_disk_is_nobodys_wrong_answer() {
    let desk = Desk::new();
    desk.write("small/.keep", "");
    // A private mount, which needs no privileges where user namespaces are allowed.
    let in_small = |command: &str| {
        let script = format!("mount -t tmpfs -o size=1m none small && TMPDIR=$PWD/small {command}");
        Ran::of(
            std::process::Command::new("unshare")
                .args(["-rm", "sh", "-c", &script])
                .current_dir(desk.path("")),
        )
    };
    if !has("unshare") || in_small("true").code != Some(0) {
        return eprintln!("skipped: no file system can be mounted here");
    }
    let race = format!(
        "{} race --gen 'echo 1' --seeds 1 --reference cat 'seq 1000000'",
        env!("CARGO_BIN_EXE_constlab")
    );
    in_small(&race).expect(2).says("the disk is full");
}

#[test]
fn what_forked_processes_share_counts_once_and_threads_get_a_judges_stack() {
    let Some(desk) = Desk::with_program("sum").filter(|_| has("valgrind")) else { return };
    desk.write("1.in", "1 2\n");
    desk.race("--input 1.in --memory-limit 100 './sum forks 60'").expect(0);
    for megabytes in [256, 16_000_000] {
        desk.race(&format!("--input 1.in --memory-limit {megabytes} './sum thread'")).expect(0);
    }
    let ranking = desk
        .race("--input 1.in --instructions './sum spin 3000000' './sum spin-and-fork 3000000'")
        .expect(0)
        .json();
    let counts = [0, 1].map(|row| ranking["ranking"][row]["instructions"].as_f64().unwrap());
    assert!((counts[0] / counts[1] - 1.0).abs() < 0.05, "{counts:?}");
}

#[test]
fn a_flood_of_standard_error_is_explained() {
    Desk::new()
        .race("--seeds 1 --gen 'echo 1' \"sh -c 'exec head -c 200M /dev/zero >&2'\"")
        .says("it wrote more than 128 MiB to standard error");
}

#[test]
fn arguments_in_the_python_variable_are_passed_on() {
    if has("python3") {
        let desk = Desk::new();
        desk.write("a.py", "assert False\nprint(1)");
        for python in ["python3 -O", "env PYTHONOPTIMIZE=1 python3"] {
            Ran::of(desk.command("race --seconds 0.01 --seeds 1 --gen 'echo 1' a.py").env("PYTHON", python))
                .expect(0);
        }
    }
}

#[test]
fn a_failure_shows_the_end_of_standard_error_and_whether_it_repeats() {
    let desk = Desk::new();
    desk.script("noisy", "#!/bin/sh\nseq 20000 >&2\necho reached-here >&2\necho 0\nexit $1\n");
    desk.script("once", "#!/bin/sh\n[ -e $DESK/ran ] && cat || touch $DESK/ran\n");
    for command in ["race --seconds 0.01", "stress --seconds 0.2", "hunt --seconds 5 --out found"] {
        let _ = std::fs::remove_file(desk.path("ran"));
        let run = |program| {
            desk.run(&format!("{command} --gen 'echo {{seed}}' --reference cat '{program}'")).expect(1)
        };
        assert!(!run("./noisy 0").says("20000 reached-here").out.contains("every time"));
        run("./noisy 5").says("20000 reached-here");
        run("./once").says("it does not fail every time");
    }
}
