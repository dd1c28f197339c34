//! A `Bench` as users write them. The tests start this executable again as its bench target.

use constlab::Bench;
use libtest_mimic::Trial;
use serde_json::Value;
use std::hint::black_box;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::sync::OnceLock;
use std::sync::mpsc::channel;

/// Says how the bench is to differ from its plain form.
const CHANGE: &str = "BENCH_CHANGE";
/// Names a folder for the bench to write to.
const FOLDER: &str = "BENCH_FOLDER";

#[derive(Clone, Debug)]
struct Values(Vec<u64>);

fn is_changed(how: &str) -> bool {
    std::env::var(CHANGE).is_ok_and(|change| change == how)
}

fn sum(values: &Values) -> u64 {
    values.0.iter().fold(0, |sum, &value| black_box(sum + value))
}

fn bench() -> Bench<Values, u64> {
    let (passes, offset) = (1 + usize::from(is_changed("slower")), u64::from(is_changed("answer")));
    let make = |rng: &mut constlab::Rng, n| {
        let mut values = Vec::from_iter((0..n).map(|_| rng.below(1000) as u64));
        // The answer and the size stay as they were.
        is_changed("input").then(|| values.sort());
        Values(values)
    };
    let pool = move |values: &Values| {
        let (values, (ask, asked), (tell, told)) = (values.clone(), channel(), channel());
        std::thread::spawn(move || asked.iter().try_for_each(|()| tell.send(sum(&values) + offset)));
        (ask, told)
    };
    let mistake = u64::from(is_changed("wrong"));
    let bench = Bench::new("sum", 20_000).input("random", make).sizes([10]);
    if is_changed("cached") || is_changed("cached, with a thread") {
        return with_cached_sums(bench);
    }
    bench
        .variant("inline", move |values| (0..passes).fold(0, |_, _| sum(black_box(values)) + offset))
        .variant("copy", move |values| sum(&black_box(values.clone())) + offset + mistake)
        .variant_with("pool", pool, |(ask, told), _| ask.send(()).map(|()| told.recv().unwrap()).unwrap())
}

/// More variants than are ever counted at once. In one process, only the first would fill the cache.
fn with_cached_sums(bench: Bench<Values, u64>) -> Bench<Values, u64> {
    static TOTAL: OnceLock<u64> = OnceLock::new();
    if is_changed("cached, with a thread") {
        std::thread::spawn(std::thread::park);
    }
    let worker = std::process::id();
    let total = move || {
        // Tells the test that a fork of the worker has made the call.
        if std::process::id() != worker {
            std::fs::write(Path::new(&std::env::var_os(FOLDER).unwrap()).join("forked"), "").unwrap();
        }
        sum(&Values(vec![1; 100_000]))
    };
    (0..9)
        .fold(bench, |bench, number| bench.variant(format!("v{number}"), move |_| *TOTAL.get_or_init(total)))
}

mod target {
    // The planted lab has installed the counting allocator.
    constlab::bench_main!(super::bench(), no_allocator);

    pub fn run() -> std::process::ExitCode {
        main()
    }
}

fn cargo_bench(change: &str, line: &str, folder: &Path) -> (Option<i32>, String) {
    let budget = if line.contains("--profile") { "" } else { "--seconds=0.1" };
    run_target(change, &format!("--bench --n=20000 {budget} {line}"), folder)
}

fn run_target(change: &str, line: &str, folder: &Path) -> (Option<i32>, String) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(line.split_whitespace());
    let output = command.env(CHANGE, change).env(FOLDER, folder).current_dir(folder).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn has_valgrind() -> bool {
    let found = which::which("valgrind").is_ok();
    assert!(found || std::env::var_os("CI").is_none() || !cfg!(target_os = "linux"), "CI must have Valgrind");
    (!found).then(|| eprintln!("skipped: Valgrind is not installed"));
    found
}

fn all_threads_are_counted_and_the_allocator_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (code, printed) = cargo_bench("", "--out=. --save-baseline=counted", folder.path());
    assert_eq!(code, Some(0), "{printed}");
    let record: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("run.json")).unwrap()).unwrap();
    let cells = &record["problems"][0]["boards"][0]["cells"];
    // With fresh pages, a copy of 160 kB would fault 40 times.
    if cfg!(target_os = "linux") {
        assert!(cells[1]["page_faults"].as_array().unwrap().iter().all(|faults| faults.as_u64() < Some(10)));
    }
    let report = std::fs::read_to_string(folder.path().join("report.md")).unwrap();
    assert!(report.contains("the allocator of a running program"));
    assert_eq!([0, 1].map(|cell| cells[cell]["allocations"].as_u64()), [Some(0), Some(1)]);
    if has_valgrind() {
        let [inline, pool] = [0, 2].map(|cell| cells[cell]["counts"]["instructions"].as_f64().unwrap());
        assert!((0.9..1.3).contains(&(pool / inline)), "{pool} against {inline}");
    }
}

fn variants_that_share_a_start_of_valgrind_share_nothing_else() {
    for (change, is_shared) in [("cached", true), ("cached, with a thread", false)] {
        let folder = tempfile::tempdir().unwrap();
        let (code, printed) = cargo_bench(change, "--out=. --save-baseline=counted", folder.path());
        assert_eq!(code, Some(0), "{printed}");
        if !has_valgrind() {
            return;
        }
        assert_eq!(folder.path().join("forked").exists(), is_shared);
        let record: Value =
            serde_json::from_slice(&std::fs::read(folder.path().join("run.json")).unwrap()).unwrap();
        let cells = record["problems"][0]["boards"][0]["cells"].as_array().unwrap();
        assert_eq!(cells.len(), 9);
        for counts in cells.iter().map(|cell| &cell["counts"]) {
            assert!(counts["first_call"].as_u64() > Some(100_000), "{counts}");
            assert_eq!(counts["instructions"], cells[0]["counts"]["instructions"]);
        }
    }
}

fn a_profile_has_the_work_of_every_thread() {
    for variant in ["inline", "pool"] {
        let folder = tempfile::tempdir().unwrap();
        let (code, printed) = cargo_bench("", &format!("--profile {variant}"), folder.path());
        assert!(code == Some(0) && printed.contains("black_box(sum + value)"), "{printed}");
    }
}

fn a_baseline_gives_a_verdict_only_on_the_same_inputs_and_answers() {
    let folder = tempfile::tempdir().unwrap();
    let compared = |change| cargo_bench(change, "inline --baseline=b --time-threshold=1e6", folder.path());
    assert_eq!(compared("").0, Some(2));
    assert_eq!(cargo_bench("", "inline --save-baseline=b", folder.path()).0, Some(0));
    let slower = has_valgrind().then_some(("slower", 1, "more instructions on random"));
    let cases = [
        ("", 0, "0 regressions"),
        ("input", 2, "the input random has changed"),
        ("answer", 2, "the answer on random has changed"),
    ];
    for (change, code, words) in cases.into_iter().chain(slower) {
        let (ended, printed) = compared(change);
        assert!(ended == Some(code) && printed.contains(words), "{change}: {printed}");
    }
}

fn the_list_has_every_variant_on_every_input() {
    let (code, printed) = cargo_bench("", "--list", &std::env::temp_dir());
    assert!(code == Some(0) && printed.contains("sum/copy/random: benchmark"), "{printed}");
}

fn cargo_test_checks_the_answers_and_times_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for flags in ["", "--bench --test", "--nocapture --color never -q"] {
        assert_eq!(run_target("", flags, folder.path()).0, Some(0), "{flags}");
        let (code, printed) = run_target("wrong", flags, folder.path());
        assert!(code == Some(1) && printed.contains("copy"), "{flags}: {printed}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

fn dashboards_get_a_line_for_each_cell() {
    let (code, printed) = cargo_bench("", "--output-format bencher --out -", &std::env::temp_dir());
    let lines =
        printed.lines().filter(|line| line.starts_with("test sum/") && line.contains(" ns/iter (+/- "));
    assert!(code == Some(0) && lines.count() == 3, "{printed}");
}

pub fn play() -> Option<ExitCode> {
    std::env::var_os(CHANGE).map(|_| target::run())
}

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        the_list_has_every_variant_on_every_input,
        cargo_test_checks_the_answers_and_times_nothing,
        dashboards_get_a_line_for_each_cell,
        all_threads_are_counted_and_the_allocator_is_left_alone,
        a_baseline_gives_a_verdict_only_on_the_same_inputs_and_answers,
        variants_that_share_a_start_of_valgrind_share_nothing_else,
    ];
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        trials.extend(trials![a_profile_has_the_work_of_every_thread]);
    }
    trials
}
