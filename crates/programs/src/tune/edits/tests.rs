//! The cases are in `tests/programs/tune/edits.txt`.

use super::*;
use crate::tune::tests::source;
use constlab_measure::os::machine::on_all_cores;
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

/// The source with the edit whose title has these words, and its condition. Or why it cannot be made.
fn edit(name: &str, text: &str, words: &str) -> Result<(String, Option<String>), String> {
    let source = source(name, text);
    let found = find_with(&source, &preprocess, &Profile::default(), &[]).unwrap()?;
    let (edits, condition) =
        match found.into_iter().find(|one| one.title.contains(words)).ok_or("not proposed")?.change {
            Change::Proven(edits) => (edits, None),
            Change::Conditional { edits, condition, .. } => (edits, Some(condition)),
            Change::Blocked(doubt) => return Err(doubt.reason),
        };
    Ok((String::from_utf8(source.edited(edits)).unwrap(), condition))
}

/// A program with `@` for a gap, what the edit makes of it, and fillings of the gap that forbid the edit.
struct Case<'a> {
    name: &'a str,
    words: &'a str,
    program: String,
    expected: Vec<&'a str>,
    condition: Option<&'a str>,
    hazards: Vec<&'a str>,
}

fn cases() -> impl Iterator<Item = Case<'static>> {
    let all = include_str!("../../../../../tests/programs/tune/edits.txt").split("\n== ").skip(1);
    all.filter(|_| has_gcc()).map(|case| {
        let ((name, words), lines) =
            (case.lines().next().unwrap().split_once(": ").unwrap(), case.lines().skip(1));
        let marked = |mark| lines.clone().filter_map(move |line| line.strip_prefix(mark)).collect_vec();
        let code = lines.clone().filter(|line| !line.starts_with(['+', '!', '?'])).join("\n");
        let program = format!("{}{code}\n", if name.ends_with(".cpp") { HEAD } else { "" });
        Case {
            name,
            words,
            program,
            expected: marked("+ "),
            condition: marked("? ").pop(),
            hazards: marked("! "),
        }
    })
}

impl Case<'_> {
    /// Whether the analysis allows the edit of this text, on no condition but the case's own.
    fn is_allowed_in(&self, text: &str) -> bool {
        let source = source(self.name, &text.replace('¶', "\n"));
        if !source.language.has_preprocessor() {
            return rust_output::find(&source).is_some_and(|edit| edit.change.is_proven());
        }
        // What the parser does not understand gets no edit.
        let Ok(code) = Code::of(&source, &preprocess, &[]).unwrap() else { return false };
        let mut proposals = FINDERS.iter().flat_map(|find| find(&code));
        proposals.find(|one| one.title.contains(self.words)).is_some_and(|one| match one.change {
            Change::Proven(_) => true,
            Change::Conditional { condition, .. } => self.condition == Some(&condition),
            Change::Blocked(_) => false,
        })
    }
}

#[test]
fn each_edit_is_made_where_it_is_safe_and_nowhere_else() {
    let mut faults = Vec::new();
    for case in cases() {
        match edit(case.name, &case.program.replace('@', ""), case.words) {
            Ok((text, condition))
                if condition.as_deref() == case.condition
                    && case.expected.iter().all(|piece| text.contains(piece)) => {}
            other => faults.push(format!("{}: {other:?}", case.words)),
        }
        let missed =
            case.hazards.iter().filter(|hazard| case.is_allowed_in(&case.program.replace('@', hazard)));
        faults.extend(missed.map(|hazard| format!("{}, despite {hazard}", case.words)));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Where contest code puts what a case has in `main`, which is `BODY` here, and what the gap then holds.
const SETTINGS: [(&str, &str); 11] = [
    ("void run(signed depth) BODY signed main() { run(0); }", "if (depth > 0) run(depth - 1); @"),
    ("struct Solver { void run() BODY }; signed main() { Solver().run(); }", "@"),
    ("struct Solver { Solver() BODY }; signed main() { Solver solver; }", "@"),
    ("struct Solver { ~Solver(); }; Solver::~Solver() BODY signed main() { Solver solver; }", "@"),
    ("struct Solver { void operator()() BODY }; signed main() { Solver()(); }", "@"),
    ("struct Solver { void operator[](signed) BODY }; signed main() { Solver solver; solver[0]; }", "@"),
    ("signed main() { auto run = [&](auto self) -> void BODY; run(run); }", "@"),
    ("template <class U> void run(U) BODY signed main() { run(0); }", "@"),
    ("namespace task { void run() BODY } signed main() { task::run(); }", "@"),
    ("¶#define ONCE(...) __VA_ARGS__¶signed main() BODY", "ONCE(@)"),
    ("main() BODY", "@"),
];

#[test]
#[ignore = "slow; CI runs it"]
fn no_setting_hides_a_hazard() {
    let cases = cases().filter(|case| case.name.ends_with(".cpp") && case.condition.is_none()).collect_vec();
    let faults = on_all_cores(&SETTINGS, |(around, gap)| {
        let (mut faults, mut allowed) = (Vec::new(), 0);
        for case in &cases {
            let (before, body) = case.program.split_once(" main() ").unwrap();
            let before = before.trim_end_matches("int").trim_end_matches("signed");
            let text = format!("{before}{}\n", around.replace("BODY", &body.replace('@', gap)));
            // Where the edit is refused anyway, refusing it for a hazard would show nothing.
            if !case.is_allowed_in(&text.replace('@', "")) {
                continue;
            }
            allowed += 1;
            // The others close `main`, or hold a directive.
            let fitting = case.hazards.iter().filter(|hazard| !hazard.starts_with(['}', '¶']));
            let missed = fitting.filter(|hazard| case.is_allowed_in(&text.replace('@', hazard)));
            faults.extend(missed.map(|hazard| format!("{}, despite {hazard} in {around}", case.words)));
        }
        // Some edits are refused outside a plain `main`. With most refused, this would test nothing.
        if 4 * allowed < 3 * cases.len() {
            faults.push(format!("only {allowed} of {} edits are made in {around}", cases.len()));
        }
        faults
    });
    assert!(faults.concat().is_empty(), "{}", faults.concat().join("\n"));
}

#[test]
fn values_move_only_where_nothing_can_hold_on_to_one() {
    let holders = [
        "int main() { m[1] = m[2]; }",
        "int main() { m[1] += g(); } int g() { m[2]++; return 1; }",
        "int g(int x) { if (x) m[x] = g(x - 1); return x; } int main() { g(9); }",
        "int main() { auto g = [&] { m[2]++; return 1; }; m[1] += g(); }",
        "int main() { int &held = m[1]; m[2]++; held++; }",
        "int main() { const int &held = max(m[1], 0); m[2]++; return held; }",
        "int main() { int *held; held = &m[1]; m[2]++; ++*held; }",
        "int main() { auto held = minmax(m[1], 0); m[2]++; return held.first; }",
        "int main() { decltype(auto) held = m[1]; m[2]++; held++; }",
        "using R = int &; int main() { R held = m[1]; m[2]++; held++; }",
        "struct H { const int *at; void operator=(const int &x) { at = &x; } } h; int main() { h = m[1]; }",
        "struct X { operator int() { m[2]++; return 1; } } x; int main() { m[1] += x; }",
    ];
    let is_flat = |rest: &str| {
        let text = format!("{HEAD}map<int, int> m;\nint f(int x) {{ m[x]++; return 0; }}\n{rest}\n");
        edit("a.cpp", &text, "hash table").is_ok_and(|(text, _)| text.contains("FlatMap<int, int> m"))
    };
    if has_gcc() {
        assert!(is_flat("int main() { int n = m[1] + 1; if (m.count(n) && m[n]) cout << f(n); }"));
        assert_eq!(holders.into_iter().filter(|holder| is_flat(holder)).collect_vec(), [""; 0]);
    }
}

#[test]
fn the_users_headers_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let text =
        "#include \"own.h\"\nint p = LIMIT;\nint main() {\n  int n = 5;\n  touch(p);\n  return n % p;\n}\n";
    std::fs::write(folder.path().join("a.cpp"), text).unwrap();
    let source = Source::open(folder.path().join("a.cpp").to_str().unwrap()).unwrap().unwrap();
    for (parameter, is_safe) in [("int x", true), ("int &x", false)].into_iter().filter(|_| has_gcc()) {
        let header =
            format!("#pragma once\n#include <map>\n#define LIMIT 7\nvoid touch({parameter}) {{ x++; }}\n");
        std::fs::write(folder.path().join("own.h"), header).unwrap();
        let found = find_with(&source, &preprocess, &Profile::default(), &[]).unwrap().unwrap();
        assert_eq!((&*found[0].title, &found[0].lines[..]), ("make `p` const", &[5, 6][..]));
        assert_eq!(found[0].change.is_proven(), is_safe);
    }
}

#[test]
fn line_ends_and_comments_stay() {
    let text = "#include <iostream>\r\nint main() {\r\n\tint n; /* é */ std::cin >> n; // endl\r\n}\r\n";
    let added = "{\r\n\tstd::ios::sync_with_stdio(false);\r\n\tstd::cin.tie(nullptr);";
    assert!(!has_gcc() || edit("a.cpp", text, "streams") == Ok((text.replace('{', added), None)));
}

#[test]
#[ignore = "slow; CI runs it"]
fn an_edited_program_builds_and_prints_the_same() {
    // The headers take most of a build, so they are compiled once.
    let folder = tempfile::tempdir().unwrap();
    let shell = |script: &str, text: &str| {
        let ran = Command::new("sh").args(["-c", script]).current_dir(&folder).output().unwrap();
        assert!(ran.status.success(), "{text}\n{}", String::from_utf8_lossy(&ran.stderr));
        ran.stdout
    };
    let headers = ["algorithm", "cstring", "functional", "iostream", "map", "unordered_map", "vector"];
    std::fs::write(folder.path().join("all.h"), headers.map(|name| format!("#include <{name}>\n")).concat())
        .unwrap();
    if has_gcc() {
        shell("g++ -std=c++17 all.h", "");
    }
    for Case { name, words, program, .. } in cases() {
        let original = program.replace('@', "");
        let compiler =
            [(".rs", "rustc --edition 2021"), (".c", "gcc"), (".cpp", "g++ -std=c++17 -include all.h")];
        let compiler = compiler.iter().find(|(end, _)| name.ends_with(end)).unwrap().1;
        let [new, old] = [edit(name, &original, words).unwrap().0, original].map(|text| {
            std::fs::write(folder.path().join(name), text.replace("#include <bits/stdc++.h>", "")).unwrap();
            shell(&format!("{compiler} {name} -o a && echo 5 3 1 4 1 5 9 2 6 | ./a"), &text)
        });
        assert!(new == old && !old.is_empty(), "{words}");
    }
}
