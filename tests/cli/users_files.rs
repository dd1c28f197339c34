//! Nothing of the user's is lost.

use crate::support::{Desk, Ran, eventually, fixture, has};
use rustix::process::{Pid, Signal, kill_process};
use std::fs::{File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

const STRESS: &str = "stress --seconds 0.2 --gen 'echo {seed}' --reference cat";

#[test]
fn a_found_failure_is_saved_whatever_happens_next() {
    let desk = Desk::new();
    desk.script("gen", "#!/bin/sh\n[ $1 -ge 3 ] && exit 1\necho $1\n");
    desk.run("stress --gen './gen {seed}' --reference cat --out late 'echo 0'")
        .expect(1)
        .says("the generator failed");
    let mut unprintable = desk.command(&format!("{STRESS} --out full 'echo 0'"));
    Ran::of(unprintable.stdout(File::create("/dev/full").unwrap())).expect(2);

    desk.script("stalls", "#!/bin/sh\n[ $1 -ge 2 ] && sleep 50\necho $1\n");
    let mut command = desk.command("stress --gen './stalls {seed}' --reference cat --out cut 'echo 0'");
    let lab = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    assert!(eventually(|| desk.path("cut").exists()));
    kill_process(Pid::from_child(&lab), Signal::INT).unwrap();
    let output = lab.wait_with_output().unwrap();
    assert!(output.status.code() == Some(130) && output.stdout.starts_with(b"wrong answer"));
    assert_eq!(["late", "full", "cut"].map(|name| desk.read(name)), ["1\n"; 3]);
}

#[test]
fn a_second_finding_keeps_the_first_and_the_files_permissions() {
    let desk = Desk::new();
    desk.run(&format!("{STRESS} 'echo 0'")).expect(1);
    std::fs::set_permissions(desk.path("stress-failure.in"), Permissions::from_mode(0o640)).unwrap();
    desk.run(&format!("{STRESS} --seed 5 'echo 0'")).expect(1).says("is kept as stress-failure.in.1");
    assert_eq!([desk.read("stress-failure.in.1"), desk.read("stress-failure.in")], ["1\n", "5\n"]);
    assert_eq!(desk.path("stress-failure.in").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn out_never_replaces_a_given_file_under_any_name() {
    let desk = Desk::new();
    desk.script("mine", "#!/bin/sh\necho 0\n");
    symlink("mine", desk.path("soft")).unwrap();
    std::fs::hard_link(desk.path("mine"), desk.path("hard")).unwrap();
    for (out, given) in [
        ("mine", "./mine"),
        ("soft", "'sh mine'"),
        ("hard", "--checker ./mine cat"),
        ("./mine", "--gen ./soft cat"),
    ] {
        for command in [STRESS, "hunt --seconds 1 --gen 'echo {seed}'"] {
            desk.run(&format!("{command} --out {out} {given}"))
                .expect(2)
                .says("a file that this command was given");
        }
    }
    assert_eq!(desk.read("mine"), "#!/bin/sh\necho 0\n");
}

#[test]
fn a_runs_folder_loses_only_what_a_run_wrote() {
    for name in ["index.html", "report.md", "cells.csv", "run.json"] {
        let desk = Desk::new();
        desk.write(&format!("site/{name}"), "mine\n");
        (0..2).for_each(|_| {
            _ = desk.race("--seeds 1 --gen 'echo 1' --out site cat").expect(0).says("goes to site/constlab")
        });
        assert_eq!(desk.read(&format!("site/{name}")), "mine\n");
        assert!(
            desk.path("site/constlab/index.html").exists() && !desk.path("site/constlab/constlab").exists()
        );
    }
}

#[test]
fn two_commands_keep_both_findings() {
    let desk = Desk::new();
    desk.script("gen", "#!/bin/sh\n[ $1 = 1 ] && echo first long && exit\nuntil [ -e go ]; do sleep 0.05; done\necho first\n");
    let mut first = desk.command("stress --gen './gen {seed}' --reference cat --out found 'echo 0'");
    let first = first.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    assert!(eventually(|| desk.path("found").exists()));
    desk.run("stress --gen 'echo second' --reference cat --out found 'echo 0'").expect(1);
    desk.write("go", "");
    let said = String::from_utf8(first.wait_with_output().unwrap().stdout).unwrap();
    let saved = said.split_once("is saved as ").unwrap().1.trim_end().trim_end_matches('.');
    assert_eq!(desk.read("found"), "second\n");
    assert!(desk.read(saved).starts_with("first"));
}

#[test]
fn only_what_is_as_the_lab_wrote_it_is_deleted_or_replaced() {
    let desk = Desk::new();
    desk.write("old.json", fixture().to_string());
    desk.run("report old.json --out r").expect(0);
    let files = |folder| desk.path(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let charts: Vec<_> = files("r/charts").collect();
    std::fs::copy(&charts[0], desk.path("r/charts/before.svg")).unwrap();
    std::fs::write(&charts[0], std::fs::read_to_string(&charts[0]).unwrap() + "<!-- mine -->").unwrap();
    let race = || desk.race("--seeds 1 --gen 'echo 1' --reference cat --out r 'echo 0'").expect(1);
    race();
    assert!(desk.path("r/charts/before.svg").exists() && charts[0].exists() && !charts[1].exists());

    let failed = files("r").find(|path| path.extension().is_some_and(|end| end == "in")).unwrap();
    std::fs::write(&failed, "edited").unwrap();
    race();
    assert_eq!(std::fs::read_to_string(failed.with_added_extension("1")).unwrap(), "edited");
}

#[test]
fn a_report_spells_out_no_folder() {
    let desk = Desk::new();
    let far = Desk::new();
    far.write("top secret/1.in", "1\n");
    desk.script("fails", "#!/bin/sh\necho $0 >&2\nexit 1\n");
    let tests = far.path("top secret");
    let fails = desk.path("fails");
    for command in ["race --seconds 0.01", "profile"] {
        desk.run(&format!("{command} --input {tests:?} --out r cat {fails:?}")).expect(1);
        for file in walkdir::WalkDir::new(desk.path("r")).into_iter().flatten() {
            let text = std::fs::read_to_string(file.path()).unwrap_or_default();
            let own = [&desk, &far].map(|desk| desk.path("").file_name().unwrap().display().to_string());
            assert!(!text.contains("secret") && !own.iter().any(|name| text.contains(name)), "{file:?}");
        }
        assert!(desk.read("r/report.md").contains("fails"));
    }
}

#[test]
fn the_ranking_is_printed_though_it_cannot_be_stored() {
    let desk = Desk::new();
    // The folder is there at the start, and is no folder by the end.
    desk.script("p", "#!/bin/sh\nrm -rf $DESK/out\ntouch $DESK/out\ncat\n");
    desk.run("race --seconds 0.01 --seeds 1 --gen 'echo 1' --out out ./p")
        .expect(2)
        .says("./p is the only one")
        .says("cannot write to out");
}

#[test]
fn runs_into_one_folder_take_turns() {
    let desk = Desk::new();
    desk.write("old.json", fixture().to_string());
    desk.write("out/.keep", "");
    let turn = File::open(desk.path("out")).unwrap();
    turn.lock().unwrap();
    let mut waiting = desk.command("report old.json --out out").stdout(Stdio::null()).spawn().unwrap();
    let is_waiting = |line: &str| line.contains("->") && line.contains(&format!(" {} ", waiting.id()));
    assert!(eventually(|| std::fs::read_to_string("/proc/locks").unwrap().lines().any(is_waiting)));
    assert_eq!(desk.path("out").read_dir().unwrap().count(), 1);
    turn.unlock().unwrap();
    assert!(waiting.wait().unwrap().success() && desk.path("out/run.json").exists());
}

#[test]
fn a_saved_failure_is_no_input_of_the_next_race() {
    let desk = Desk::new();
    desk.write("1.in", "1\n");
    desk.write("1.out", "1\n");
    for _ in 0..2 {
        desk.race("--input . --out . cat 'echo 0'").expect(1).says("checking 2 programs on 1 input");
    }
}

#[test]
fn an_interrupt_prints_what_was_measured_and_leaves_the_last_run_and_no_litter() {
    for signal in [Signal::INT, Signal::HUP] {
        let desk = Desk::new();
        desk.write("tmp/.keep", "");
        desk.race("--seeds 1 --gen 'echo 1' --out out cat").expect(0);
        let last = desk.read("out/run.json");
        desk.script(
            "stalls",
            "#!/bin/sh\nmktemp >&2\necho >> $DESK/runs\n[ $(wc -l < $DESK/runs) -ge 4 ] && sleep 50\ncat\n",
        );
        let mut race = desk.command("race --seeds 1 --gen 'echo 1' --time-limit 60 --out out ./stalls");
        // The tests themselves may run under `nohup`, which the lab respects.
        // SAFETY: `signal` may be called between a fork and an exec.
        unsafe {
            race.pre_exec(|| {
                libc::signal(libc::SIGHUP, libc::SIG_DFL);
                Ok(())
            })
        };
        let lab = race
            .env("TMPDIR", desk.path("tmp"))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        assert!(eventually(|| std::fs::read(desk.path("runs")).is_ok_and(|runs| runs.len() == 4)));
        kill_process(Pid::from_child(&lab), signal).unwrap();
        let output = lab.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(130));
        assert!(String::from_utf8(output.stdout).unwrap().contains("./stalls is the only one ranked"));
        assert!(desk.read("out/run.json") == last && desk.path("tmp").read_dir().unwrap().count() == 1);
    }
}

#[test]
fn large_inputs_and_outputs_are_streamed() {
    if !has("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("big.in", "123456789 ".repeat(6_000_000));
    std::fs::copy(desk.path("big.in"), desk.path("big.out")).unwrap();
    let peak =
        "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss)";
    let race = [env!("CARGO_BIN_EXE_constlab"), "race", "--seconds=0.01", "--input=big.in", "cat"];
    let ran = Ran::of(
        std::process::Command::new("python3").args(["-c", peak]).args(race).current_dir(desk.path("")),
    );
    let kilobytes: u64 = ran.says("cat is the only one").out.lines().last().unwrap().parse().unwrap();
    assert!(kilobytes < 45_000, "{kilobytes} kB for a file of 60 MB");
}

#[test]
fn control_and_direction_characters_never_reach_the_terminal() {
    let desk = Desk::new();
    let hostile = r#""a\u001b[2J\u009b\u202eb""#;
    let record = fixture()
        .to_string()
        .replace("\"fenwick\"", hostile)
        .replace("\"token\"", hostile)
        .replace("\"avx512\"", hostile);
    desk.write("new.json", &record);
    desk.write("old.json", fixture().to_string());
    desk.write("bad.json", record.replace("\"variants\"", hostile));
    let name = "a\u{1b}[2J\u{9b}\u{202e}b";
    desk.script(name, "#!/bin/sh\necho $0 >&2\nexit 1\n");
    let programs = ["race --seeds 1", "race --json --seeds 1", "stress --reference cat"]
        .map(|start| format!("{start} --gen 'echo 1' '{name}'"));
    let records =
        ["report new.json", "report new.json --json", "compare old.json new.json", "report bad.json"];
    for line in records.into_iter().chain(programs.iter().map(String::as_str)) {
        let ran = desk.run(line);
        let all = ran.out + &ran.err;
        assert!(all.contains("[2J") && !all.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{line}: {all}");
    }
}

#[test]
fn help_shows_the_placeholders() {
    ["race", "stress", "hunt"]
        .iter()
        .for_each(|command| _ = Desk::new().run(&format!("{command} --help")).says("{seed} and {n} are"));
}
