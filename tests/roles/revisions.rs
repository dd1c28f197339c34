//! Comparisons with a revision, in a repository of their own.

use crate::desk::{Desk, Ran};
use libtest_mimic::Trial;
use std::hint::black_box;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Duration;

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
            .compare(&format!("cargo perf -- --against {revision} --seconds 1 --time-threshold 400 --out -"))
    };
    against("HEAD").expect(0).says("No change was found").says("| sum/own |");
    against("nonesuch").expect(2).says("git knows no revision");
    repository.write("src/lib.rs", &library(1, 1));
    against("HEAD").expect(1).says("is not that of own");
    repository.write("src/lib.rs", &library(40, 0));
    against("HEAD~").expect(1).says("sum/own: takes").says("today's bench ran against its library");
}

/// Says how many passes the criterion benchmarks of this executable make.
const PASSES: &str = "CRITERION_PASSES";

/// This executable as a criterion bench. It is built already, and a test has no time to build criterion.
pub fn play() -> Option<ExitCode> {
    let passes: u64 = std::env::var(PASSES).ok()?.parse().unwrap();
    let chain = |steps: u64| (0..steps).fold(0, |sum: u64, step| black_box(sum ^ step));
    let mut criterion = criterion::Criterion::default().configure_from_args();
    criterion.bench_function("steady (1.5)", |bencher| bencher.iter(|| chain(100)));
    criterion.bench_function("changed", |bencher| bencher.iter(|| chain(100 * passes)));
    criterion.bench_function("fragile", |bencher| bencher.iter(|| assert!(black_box(passes) < 100)));
    let mut group = criterion.benchmark_group("patient");
    group.warm_up_time(Duration::from_secs(600)).measurement_time(Duration::from_secs(600));
    group.bench_function("one", |bencher| bencher.iter(|| chain(100)));
    Some(ExitCode::SUCCESS)
}

/// A workspace whose bench hands over to `play`. The passes are a product, with a factor for each thing
/// that a side must have of its own.
fn workspace() -> Repository {
    let repository = Repository::new();
    repository.0.write("outside/Cargo.toml", "[package]\nname = 'outside'\n");
    repository.0.write("outside/src/lib.rs", "");
    repository.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['own', 'app']\n");
    let package = |name: &str, rest: &str| {
        let start = format!("[package]\nname = '{name}'\nedition = '2024'\n[lib]\nbench = false\n");
        repository.write(&format!("{name}/Cargo.toml"), &(start + rest));
        repository.write(&format!("{name}/src/lib.rs"), "");
    };
    package("app", "[dependencies]\nown = { path = '../own', features = ['fast'] }\n");
    package(
        "own",
        "[features]\nfast = []\n[dependencies]\noutside = { path = '../../outside' }\n\
        [[bench]]\nname = 'b'\nharness = false\n[[bench]]\nname = 'other'\nharness = false\n",
    );
    repository.write("own/benches/other.rs", "fn main() { std::fs::write(\"ran\", \"\").unwrap() }");
    let bench = format!(
        r#"fn main() {{
            assert!(cfg!(feature = "fast") && std::path::Path::new("ignored").exists());
            std::hint::black_box("CARGO_CRITERION_PORT");
            let data = std::fs::read_to_string("data").unwrap();
            let passes = [env!("FACTOR"), &data].map(|factor| factor.parse::<u64>().unwrap()).iter().product::<u64>();
            let mut command = std::process::Command::new({:?});
            command.args(std::env::args().skip(1)).env("{PASSES}", passes.to_string());
            std::process::exit(command.status().unwrap().code().unwrap());
        }}"#,
        std::env::current_exe().unwrap()
    );
    repository.write("own/benches/b.rs", &bench);
    repository.write("own/data", "1");
    repository.write("own/ignored", "");
    repository.write(".cargo/config.toml", "[env]\nFACTOR = '1'\n");
    repository.commit();
    repository
}

fn criterion_benches_are_compared_with_a_merge_base() {
    let repository = workspace();
    let against = |line: &str| {
        repository.compare(&format!("constlab against --profile dev --time-threshold 400 {line}"))
    };
    // What main gains after the branch has left it is not the branch's doing.
    repository.run("git branch topic").expect(0);
    repository.write("own/data", "50");
    repository.commit();
    repository.run("git checkout -q topic").expect(0);
    let ran = against("main --seconds 1 -- changed patient").expect(0).says("its merge base with HEAD");
    assert!(ran.out.starts_with("No change was found"), "{}", ran.out);
    ran.says("b/patient/one").says("other: Left out").says("No answers were compared");

    // The old side keeps its own configuration and data. Both factors together break `fragile`.
    repository.write(".cargo/config.toml", "[env]\nFACTOR = '20'\n");
    repository.write("own/data", "20");
    repository.write("own/benches/b.rs", &(repository.0.read("repository/own/benches/b.rs") + "// More."));
    let ran = against("main...HEAD --seconds 3 --json -- changed fragile steady")
        .expect(1)
        .says("b/fragile: now fails");
    let json = ran.json();
    let entry =
        |name: &str| json["comparison"].as_array().unwrap().iter().find(|one| one["name"] == name).unwrap();
    assert!(
        entry("changed")["is_regression"] == true && entry("changed")["source_differs"] == true,
        "{}",
        ran.err
    );
    assert!(entry("changed")["ratio"].as_f64() > Some(90.0), "{json}");
    assert_eq!(entry("steady (1.5)")["is_regression"], false);
    assert!(repository.0.read("repository/reports/latest/summary.md").contains("The new side is worse"));
    assert!(!repository.0.path("repository/target/criterion").exists());
}

pub fn trials() -> Vec<Trial> {
    let slow = trials![a_bench_is_compared_with_a_revision, criterion_benches_are_compared_with_a_merge_base];
    slow.into_iter().map(|trial| trial.with_ignored_flag(true)).collect()
}
