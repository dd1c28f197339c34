//! Every export builds with bare `rustc`, and answers as the lab does.

use crate::support::{Desk, Ran, all_variants};
use std::fs::File;
use std::process::Command;

#[test]
fn the_default_exports_build_in_both_editions_and_agree() {
    check_exports(|variant| variant == "auto");
}

#[test]
#[ignore = "slow; CI runs it"]
fn so_do_all_the_others() {
    check_exports(|variant| variant != "auto");
}

fn check_exports(is_chosen: fn(&str) -> bool) {
    let desk = Desk::new();
    desk.write("split", desk.run("gen split log-uniform --n 150 --cases 10").expect(0).out);
    desk.write("token", desk.run("gen token bits --n 150 --cases 400").expect(0).out);
    for (problem, variant) in all_variants().into_iter().filter(|(_, variant)| is_chosen(variant)) {
        let source = desk.run(&format!("export {problem} --variant {variant}")).expect(0).out;
        assert!(source.len() < 64_000 && source.contains("// Needs Rust 1."), "{variant}");
        desk.write("main.rs", source);
        assert_eq!(unused_items(&desk), [""; 0], "{variant}");
        // Optimising is most of a build's time, so only what most users submit gets it.
        let optimisation = if variant == "auto" { "-O" } else { "-Copt-level=0" };
        for flags in [["--edition=2024", "--emit=metadata"], ["--edition=2021", optimisation]] {
            let built = Ran::of(
                Command::new("rustc")
                    .args(flags)
                    .arg(desk.path("main.rs"))
                    .arg("--out-dir")
                    .arg(desk.path("")),
            )
            .expect(0);
            assert_eq!(built.err, "", "{variant} has warnings");
        }
        let answers =
            Ran::of(Command::new(desk.path("main")).stdin(File::open(desk.path(&problem)).unwrap()))
                .expect(0)
                .out;
        assert_eq!(answers, desk.run(&format!("solve {problem} {problem}")).expect(0).out, "{variant}");
    }
}

/// What the compiler finds unused in `main.rs`, apart from the members of types and traits that are used.
fn unused_items(desk: &Desk) -> Vec<String> {
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--emit=metadata", "--force-warn=dead_code", "--error-format=short"]);
    let warnings = Ran::of(rustc.arg(desk.path("main.rs")).arg("--out-dir").arg(desk.path(""))).expect(0).err;
    let kinds = ["function", "struct", "enum", "trait", "constant", "type alias", "static"];
    let is_item = |line: &&str| kinds.iter().any(|kind| line.contains(&format!("warning: {kind} `")));
    warnings.lines().filter(is_item).map(str::to_owned).collect()
}
