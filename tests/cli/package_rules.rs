//! What a package's format and its cache promise, each on the smallest package that shows it.

use crate::packages::{echo_package, race, run};
use crate::support::{Desk, has};
use std::os::unix::fs::PermissionsExt;

const NEW: &str = "problem_format_version: 2025-09\n";

fn write_all(desk: &Desk, files: &[(&str, &str)]) {
    files.iter().for_each(|(name, text)| desk.write(&format!("p/{name}"), text));
}

#[test]
fn programs_get_the_included_files_and_each_tests_files_and_arguments() {
    let desk = echo_package(&format!("{NEW}constants: {{word: one}}"));
    write_all(
        &desk,
        &[
            ("include/default/a.txt", "{{word}}\n"),
            ("data/secret/1.files/b.in", "two\n"),
            ("data/secret/1.yaml", "args: [b.in]\n"),
            ("data/secret/1.ans", "one two\n"),
            ("input_validators/own/run", "#!/bin/sh\ncmp wanted \"$1\" && exit 42\n"),
            ("input_validators/own/wanted", "two\n"),
        ],
    );
    race(&desk, "p", "'cat a.txt'").expect(0).says("on 1 input");
    if has("python3") {
        let source = "import sys\nprint(open('a.txt').read(), open(sys.argv[1]).read()) # {{word}}\n";
        desk.write("p/submissions/accepted/a.py", source);
        desk.write("mine.py", source);
        race(&desk, "p", "mine.py").expect(0).says("Constants were filled in");
    }
    desk.write("p/data/secret/1.files/b.in", "three\n");
    race(&desk, "p", "'cat a.txt'").expect(2).says("is no valid input");
}

#[test]
fn a_test_reaches_a_program_byte_for_byte() {
    let desk = echo_package("");
    desk.write("p/data/secret/1.in", b"\xc2\xa0\xe9\n");
    desk.write("p/data/secret/1.ans", "4\n");
    race(&desk, "p", "'wc -c'").expect(0);
}

#[test]
fn the_output_limit_holds_and_counts_standard_error_since_2025() {
    for (version, limits, redirect, status) in
        [("", "", "", 1), ("", "", ">&2", 0), (NEW, "", ">&2", 1), (NEW, "output: 9", "", 0)]
    {
        let desk = echo_package("");
        desk.write(
            "p/problem.yaml",
            format!("{version}limits: {{time_limit: 20, {limits}}}\nvalidation: custom"),
        );
        desk.write("p/data/secret/1.ans", "\n");
        desk.write("p/output_validators/own/run", "#!/bin/sh\nexit 42\n");
        desk.script("flood", &format!("#!/bin/sh\nyes $(seq -s '' 999) | head -c 8388609 {redirect}\n"));
        let ran = race(&desk, "p", "./flood").expect(status);
        assert_eq!(ran.out.contains("printed more than 8 Mi"), status == 1, "{}", ran.out);
    }
}

#[test]
fn what_is_not_used_is_named_and_domjudges_limit_is_read() {
    let desk = echo_package("");
    write_all(
        &desk,
        &[
            ("problem.yaml", "author: Me\nvalidator_flag: x\nlimits: {code: 1}\n"),
            (
                "domjudge-problem.ini",
                "\u{feff}; timelimit = 1\r\ntimelimit='7.5'\r\nspecial_compare = float\r\n",
            ),
            (".timelimit", "3\n"),
            ("data/secret/1.ans", "Yes 100.5\n"),
            ("data/secret/2.ans", "\n"),
            ("data/secret/testdata.yaml", "grader_flags: always_accept\n"),
            ("data/secrets/1.in", "\n"),
            ("output_validators/a.py", ""),
            ("include/c++/a.h", ""),
            ("submissions/submissions.yaml", "acepted: {message: hi}\n"),
        ],
    );
    let ran = race(&desk, "p", "--json cat").expect(0);
    assert_eq!(ran.json()["time_limit"], 7.5);
    let names = "validator_flag code special_compare .timelimit secret/2.ans grader_flags data/secrets \
        output_validators include/c++ acepted message";
    let ran = names.split(' ').fold(ran, |ran, name| ran.says(name));
    assert!(!ran.err.contains("author"));
}

#[test]
fn only_what_the_command_needs_is_built() {
    let desk = Desk::new();
    let xml = r#"<problem><judging><testset name="tests"><time-limit>9000</time-limit>
        <memory-limit>268435456</memory-limit><input-path-pattern>%d</input-path-pattern>
        <answer-path-pattern>%d.a</answer-path-pattern><tests><test cmd="gen 1"/><test cmd="gen 2"/></tests>
        </testset></judging><files><executables><executable><source path="gen.pas"/></executable></executables>
        </files><assets><checker><source path="check.pas"/></checker></assets></problem>"#;
    write_all(
        &desk,
        &[("problem.xml", xml), ("gen.pas", ""), ("check.pas", ""), ("1", "1\n"), ("1.a", "1\n")],
    );
    race(&desk, "p", "--ignore-case --generator 1 cat").expect(0);
    race(&desk, "p", "--ignore-case cat").expect(2).says("gen.pas is not in");
    write_all(&desk, &[("2", "2\n"), ("2.a", "2\n")]);
    race(&desk, "p", "--ignore-case cat").expect(0);
    run(&desk, "stress --problem p --ignore-case --reference 'head -1' cat")
        .expect(0)
        .says("gen.pas 1 is left out");
}

#[test]
fn a_build_sees_every_header_and_only_its_owner_sees_the_build() {
    let Some(desk) = has("gcc").then(|| echo_package("")) else { return };
    write_all(
        &desk,
        &[
            ("data/secret/1.ans", "Yes\n"),
            (
                "submissions/accepted/a.c",
                "#define NAME \"../../x.h\"\n#include NAME\nint main() { puts(WORD); }\n",
            ),
            ("x.h", "#include <mine.h>\nint puts(const char *);\n"),
        ],
    );
    std::fs::create_dir_all(desk.path("cache/constlab")).unwrap();
    let flags = "--cflags=\"-Ifirst -I'my lib'\"";
    // The last one hides the header that the build before it had read.
    for (folder, word, status) in [("my lib", "Yes", 0), ("my lib", "No", 1), ("first", "Yes", 0)] {
        desk.write(&format!("{folder}/mine.h"), format!("#define WORD \"{word}\"\n"));
        race(&desk, "p", flags).expect(status).says("building");
    }
    assert!(!race(&desk, "p", flags).expect(0).err.contains("building"));
    let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(&desk.path("cache/constlab")), 0o700);
    race(&desk, "p", &format!("{flags} --out r cat")).expect(1);
    let saved = std::fs::read_dir(desk.path("r")).unwrap().map(|entry| entry.unwrap().path());
    let inputs = saved.filter(|path| path.extension().is_some_and(|extension| extension == "in"));
    assert_eq!(inputs.map(|path| mode(&path)).collect::<Vec<_>>(), [0o600]);
}

#[test]
fn a_rust_build_sees_the_files_that_it_includes() {
    let desk = echo_package("");
    let source = format!("fn main() {{ print!(include_str!({:?})) }}", desk.path("word"));
    write_all(&desk, &[("data/secret/1.ans", "Yes\n"), ("submissions/accepted/a.rs", &source)]);
    // The second has a brace, which no format string may.
    for (word, said) in [("Yes", "does what is expected"), ("{", "does not compile")] {
        desk.write("word", word);
        race(&desk, "p", "").says(said);
    }
}

#[test]
fn equal_tests_run_once_unless_they_are_judged_otherwise() {
    let desk = echo_package("");
    desk.write("p/data/secret/1.ans", "yes 100.5\n");
    for group in ["linked", "strict", "strict/too"] {
        desk.write(&format!("p/data/secret/{group}/1.ans"), "yes 100.5\n");
        let link = desk.path(&format!("p/data/secret/{group}/1.in"));
        std::os::unix::fs::symlink(desk.path("p/data/secret/1.in"), link).unwrap();
    }
    desk.write("p/data/secret/strict/testdata.yaml", "output_validator_flags: case_sensitive\n");
    let ran = race(&desk, "p", "--json cat").expect(1).says("held against data/secret/strict/1.ans");
    let row = &ran.says("spared 2 of 4").json()["ranking"][0];
    assert_eq!(row["stopped_by"], serde_json::json!(["secret/strict/1", "secret/strict/too/1"]));
    assert_eq!(row["tests"][0]["time_ns"], row["tests"][1]["time_ns"]);
}

#[test]
fn a_reference_overrules_the_main_solution_but_no_answer_file() {
    let Some(desk) = has("python3").then(|| echo_package("")) else { return };
    desk.write("p/submissions/accepted/main.py", "print('no')\n");
    let verdicts = |said| race(&desk, "p", "--json --reference head cat").says(said).verdicts(&["cat"]);
    assert_eq!(verdicts("the reference head is believed, though the main solution"), ["ok"]);
    desk.write("p/data/secret/1.ans", "no\n");
    assert_eq!(verdicts("data/secret/1.ans is believed, though the reference head"), ["wrong-answer"]);
}

#[test]
fn a_reference_stands_in_for_a_main_solution_that_does_not_build() {
    let Some(desk) = has("gcc").then(|| echo_package("")) else { return };
    desk.write("p/submissions/accepted/main.c", "#include <windows.h>\n");
    race(&desk, "p", "cat").expect(2).says("windows.h");
    race(&desk, "p", "--reference head cat").expect(0).says("main.c is left out");
    run(&desk, "stress --problem p --reference head 'echo no'")
        .expect(1)
        .says("held against the reference head");
}
