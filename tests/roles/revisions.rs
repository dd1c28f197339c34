//! Comparisons with a revision, in a repository of their own.

use crate::desk::{Desk, Ran};
use libtest_mimic::Trial;
use std::path::Path;
use std::process::Command;

/// A chain of so many passes, which nothing can shorten.
fn library(passes: u32, offset: u32) -> String {
    format!(
        "pub fn sum(n: usize) -> usize {{ (0..{passes}).fold(0, |_, _| (0..n).fold({offset}, |a, b| a + b)) }}"
    )
}

/// The folder `repository` of a desk.
struct Repository(Desk);

impl Repository {
    fn new() -> Self {
        let repository = Self(Desk::new());
        repository.write(".gitignore", "target\nreports\nCargo.lock\nignored\n");
        repository.run("git init -q -b main").expect(0);
        repository
    }

    fn write(&self, name: &str, text: &str) {
        self.0.write(&format!("repository/{name}"), text);
    }

    fn run(&self, line: &str) -> Ran {
        let words = shlex::split(line).unwrap();
        let is_the_lab = words[0] == "constlab";
        let mut command = Command::new(if is_the_lab { env!("CARGO_BIN_EXE_constlab") } else { &words[0] });
        command.env_remove("CARGO_TARGET_DIR").env("XDG_CACHE_HOME", self.0.path("cache"));
        Ran::of(command.args(&words[1..]).current_dir(self.0.path("repository")))
    }

    fn commit(&self) {
        self.run("git add -A").expect(0);
        self.run("git -c user.name=t -c user.email=t@example.com commit -qm c").expect(0);
    }

    /// Runs a command that must leave the repository as it is.
    fn compare(&self, line: &str) -> Ran {
        let status = || self.run("git status --porcelain").out;
        let (before, ran) = (status(), self.run(line));
        assert_eq!(status(), before);
        ran
    }
}

fn a_bench_is_compared_with_a_revision() {
    let (repository, lab) = (Repository::new(), env!("CARGO_MANIFEST_DIR"));
    repository.write("Cargo.lock", &std::fs::read_to_string(Path::new(lab).join("Cargo.lock")).unwrap());
    let manifest =
        "[package]\nname = 'own'\nedition = '2024'\n[profile.dev]\ndebug = false\n[features]\nfast = []\n";
    repository.write("Cargo.toml", manifest);
    repository.write("src/lib.rs", &library(1, 0));
    repository.commit();
    let bench = format!(
        "[dev-dependencies]\nconstlab = {{ path = '{lab}', default-features = false }}\n\
        [[bench]]\nname = 'b'\nharness = false\nrequired-features = ['fast']\n"
    );
    repository.write("Cargo.toml", &(manifest.to_owned() + &bench));
    repository.write(".cargo/config.toml", "[alias]\nperf = 'bench -q --profile dev -F fast --bench b'\n");
    repository.write(
        "benches/b.rs",
        r#"constlab::bench_main!(constlab::Bench::new("sum", 900).input("n", |_, n| n).variant("own", |&n| own::sum(n)));"#,
    );
    repository.commit();

    let against = |revision: &str| {
        repository
            .compare(&format!("cargo perf -- --against {revision} --seconds 1 --time-threshold 100 --out -"))
    };
    against("HEAD").expect(0).says("No change was found").says("| sum/own |");
    against("nonesuch").expect(2).says("git knows no revision");
    repository.write("src/lib.rs", &library(1, 1));
    against("HEAD").expect(1).says("is not that of own");
    repository.write("src/lib.rs", &library(10, 0));
    against("HEAD~").expect(1).says("sum/own: takes").says("today's bench ran against its library");
}

pub fn trials() -> Vec<Trial> {
    let slow = trials![a_bench_is_compared_with_a_revision];
    slow.into_iter().map(|trial| trial.with_ignored_flag(true)).collect()
}
