//! `cargo bench -- --against`, in a repository.

use crate::bench::has_valgrind;
use libtest_mimic::Trial;
use std::path::Path;
use std::process::Command;

/// A crate in a repository, with the lab as a path dependency outside it.
fn a_revision_is_built_apart_and_compared() {
    let folder = tempfile::tempdir().unwrap();
    let (root, lab) = (folder.path().join("repository"), env!("CARGO_MANIFEST_DIR"));
    let write = |name: &str, text: &str| {
        std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        std::fs::write(root.join(name), text).unwrap();
    };
    let run = |line: &str| {
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(&words[0]);
        command.env_remove("CARGO_TARGET_DIR");
        let output = command.args(&words[1..]).current_dir(&root).output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let commit = || ["git add -A", "git -c user.name=t -c user.email=t@example.com commit -qm c"].map(run);
    let library = |passes: u32, offset: u32| {
        write(
            "src/lib.rs",
            &format!(
                "pub fn sum(n: usize) -> usize {{ (0..{passes}).fold(0, |_, _| (0..n).fold({offset}, |a, b| a + b)) }}"
            ),
        );
    };
    #[cfg(unix)]
    std::os::unix::fs::symlink(lab, folder.path().join("lab")).unwrap();
    let lab_path = if cfg!(unix) { "../lab" } else { lab };
    write(".gitignore", "target\nreports\nCargo.lock\n");
    write("Cargo.lock", &std::fs::read_to_string(Path::new(lab).join("Cargo.lock")).unwrap());
    let manifest = format!(
        "[package]\nname = 'own'\nedition = '2024'\n[profile.dev]\ndebug = false\n[dev-dependencies]\n\
        constlab = {{ path = '{lab_path}', default-features = false }}\n"
    );
    write("Cargo.toml", &manifest);
    library(1, 0);
    run("git init -q");
    commit();
    write("Cargo.toml", &format!("{manifest}[[bench]]\nname = 'b'\nharness = false\n"));
    write(
        "benches/b.rs",
        r#"constlab::bench_main!(constlab::Bench::new("sum", 900).input("n", |_, n| n).variant("own", |&n| own::sum(n)));"#,
    );
    commit();

    let expect = |revision: &str, code: i32, words: &str| {
        let before = run("git status --porcelain");
        let flags = "--seconds 0.3 --threshold 2 --time-threshold 1e6 --out -";
        let (ended, printed) =
            run(&format!("cargo bench -q --profile dev --bench b -- --against {revision} {flags}"));
        assert!(ended == Some(code) && printed.contains(words), "{revision}: {printed}");
        assert_eq!(run("git status --porcelain"), before);
    };
    expect("HEAD", 0, "| sum/own | n |");
    if has_valgrind() {
        library(2, 0);
        expect("HEAD", 1, "more instructions");
    }
    library(1, 1);
    expect("HEAD", 1, "its answer on n is not that of own");
    expect("nonesuch", 2, "git knows no revision");
    expect("HEAD~", 2, "no bench target named");
}

pub fn trials() -> Vec<Trial> {
    let slow = trials![a_revision_is_built_apart_and_compared];
    slow.into_iter().map(|trial| trial.with_ignored_flag(true)).collect()
}
