//! The cases are in `tests/programs/tune/edits.txt`.

use super::*;
use crate::tune::tests::source;
use constlab_measure::os::scratch::Stored;
use std::process::Command;

const HEAD: &str = "#include <bits/stdc++.h>\nusing namespace std;\n";

fn has_gcc() -> bool {
    which::which("g++").is_ok() || std::env::var_os("CI").is_some()
}

/// A test's executable cannot be the supervisor that the toolchain runs a compiler under.
fn preprocess(file: &std::path::Path, options: &[&str]) -> Result<Option<Stored>> {
    let ran = Command::new("g++").args(["-xc++", "-DONLINE_JUDGE"]).args(options).arg(file).output()?;
    ran.status.success().then(|| Stored::of(ran.stdout)).transpose()
}

/// The source with the edit whose title has these words, or why not.
fn edit(name: &str, text: &str, words: &str) -> Result<String, String> {
    let source = source(name, text);
    let found = find_with(&source, &preprocess, &Profile::default(), &[]).unwrap()?;
    let proposal = found.into_iter().find(|one| one.title.contains(words)).ok_or("not proposed")?;
    let edits = proposal.change.map_err(|doubt| doubt.reason)?;
    Ok(String::from_utf8(source.edited(edits)).unwrap())
}

/// A program with `@` for a gap, what the edit makes of it, and fillings of the gap that forbid the edit.
struct Case<'a> {
    name: &'a str,
    words: &'a str,
    program: String,
    expected: Vec<&'a str>,
    hazards: Vec<&'a str>,
}

fn cases() -> impl Iterator<Item = Case<'static>> {
    include_str!("../../../../../tests/programs/tune/edits.txt").split("\n== ").skip(1).map(|case| {
        let ((name, words), lines) =
            (case.lines().next().unwrap().split_once(": ").unwrap(), case.lines().skip(1));
        let marked = |mark| lines.clone().filter_map(move |line| line.strip_prefix(mark)).collect();
        let code = lines.clone().filter(|line| !line.starts_with(['+', '!'])).join("\n");
        let program = format!("{}{code}\n", if name.ends_with(".cpp") { HEAD } else { "" });
        Case { name, words, program, expected: marked("+ "), hazards: marked("! ") }
    })
}

#[test]
fn each_edit_is_made_where_it_is_safe_and_nowhere_else() {
    let mut faults = Vec::new();
    for Case { name, words, program, expected, hazards } in cases().filter(|_| has_gcc()) {
        match edit(name, &program.replace('@', ""), words) {
            Ok(text) if expected.iter().all(|piece| text.contains(piece)) => {}
            other => faults.push(format!("{words}: {other:?}")),
        }
        for hazard in hazards {
            let text = program.replace('@', &hazard.replace('¶', "\n"));
            match edit(name, &text, words) {
                Err(why) if !why.contains("parser") && !why.contains("GCC") => {}
                other => faults.push(format!("{words}, despite {hazard}: {:?}", other.err())),
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn line_ends_and_comments_stay() {
    let text = "#include <iostream>\r\nint main() {\r\n\tint n; /* é */ std::cin >> n; // endl\r\n}\r\n";
    let added = "{\r\n\tstd::ios::sync_with_stdio(false);\r\n\tstd::cin.tie(nullptr);";
    assert!(!has_gcc() || edit("a.cpp", text, "streams") == Ok(text.replace('{', added)));
}

#[test]
#[ignore = "slow; CI runs it"]
fn an_edited_program_builds_and_prints_the_same() {
    for Case { name, words, program, .. } in cases().filter(|_| has_gcc()) {
        let (folder, original) = (tempfile::tempdir().unwrap(), program.replace('@', ""));
        let compiler = [(".rs", "rustc --edition 2021"), (".c", "gcc"), (".cpp", "g++ -std=c++17")];
        let compiler = compiler.iter().find(|(end, _)| name.ends_with(end)).unwrap().1;
        let [new, old] = [edit(name, &original, words).unwrap(), original].map(|text| {
            std::fs::write(folder.path().join(name), &text).unwrap();
            let script = format!("{compiler} {name} -o a && echo 5 3 1 4 1 5 9 2 6 | ./a");
            let ran = Command::new("sh").args(["-c", &script]).current_dir(&folder).output().unwrap();
            assert!(ran.status.success(), "{text}\n{}", String::from_utf8_lossy(&ran.stderr));
            ran.stdout
        });
        assert!(new == old && !old.is_empty(), "{words}");
    }
}
