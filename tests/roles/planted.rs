//! A lab with faulty variants planted in it. The tests start this executable again as that lab.

use constlab::{About, Complexity, Generator, InputError, Lab, Problem, Reader, Solver, Spec, Variant};
use libtest_mimic::Trial;
use serde_json::Value;
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicU64, Ordering};

const AS_LAB: &str = "PLANTED_LAB";

struct Sum;

impl Problem for Sum {
    type Case = Vec<u32>;
    type Answer = u64;

    fn spec() -> Spec {
        Spec::new("sum", "Add the values", 2000).accepted_n(1..=2000)
    }

    fn variants() -> Vec<Variant<Self>> {
        use Variant as V;
        vec![
            V::of::<Planted<0>>(),
            V::of::<Planted<1>>(),
            V::of::<Planted<2>>(),
            V::of::<Planted<3>>(),
            V::of::<Planted<4>>(),
            V::of::<Planted<5>>(),
            V::of::<Planted<6>>(),
            V::of::<Planted<7>>(),
            V::of::<Planted<8>>(),
        ]
    }

    fn generators() -> Vec<Generator<Self>> {
        vec![Generator::new("random", "Typical", |rng, n| (0..n).map(|_| rng.range(1..=9)).collect())]
    }

    fn size(case: &Vec<u32>) -> usize {
        case.len()
    }

    fn read_case(reader: &mut Reader<'_>) -> Result<Vec<u32>, InputError> {
        let n = reader.size()?;
        reader.values(n)
    }

    fn case_text(case: &Vec<u32>) -> String {
        format!("{}\n{}\n", case.len(), case.iter().map(u32::to_string).collect::<Vec<_>>().join(" "))
    }

    fn oracle(case: &Vec<u32>) -> u64 {
        case.iter().copied().map(u64::from).sum()
    }
}

const PLANTS: [(&str, Option<&str>); 9] = [
    ("right", None),
    ("copies", None),
    ("wrong", Some("wrong-answer")),
    ("wrong-when-large", Some("wrong-answer")),
    ("leaks", Some("wrong-answer")),
    ("panics", Some("runtime-error")),
    ("aborts-when-large", Some("runtime-error")),
    ("hangs-when-large", Some("time-limit")),
    ("auto", Some("wrong-answer")),
];

struct Planted<const INDEX: usize>;

impl<const INDEX: usize> Solver for Planted<INDEX> {
    type Case = [u32];
    type Answer = u64;
    const ABOUT: About = {
        let about = About::new(PLANTS[INDEX].0, "A planted variant", Complexity::LINEAR);
        if INDEX == PLANTS.len() - 1 { about.picks_among_others() } else { about }
    };

    fn solve(values: &[u32]) -> u64 {
        static LONGEST: AtomicU64 = AtomicU64::new(0);
        let (sum, n) = (values.iter().fold(0, |sum, &value| sum + u64::from(value)), values.len() as u64);
        match PLANTS[INDEX].0 {
            "copies" => std::hint::black_box(values.to_vec()).into_iter().map(u64::from).sum(),
            "wrong" => sum + u64::from(n == 3),
            "wrong-when-large" | "auto" => sum + u64::from(n > 60),
            "leaks" => sum + LONGEST.fetch_max(n, Ordering::Relaxed).saturating_sub(n),
            "panics" if n == 2 => panic!("planted"),
            "aborts-when-large" if n > 60 => std::process::abort(),
            "hangs-when-large" if n > 60 => loop {
                std::thread::park();
            },
            _ => sum,
        }
    }
}

mod lab {
    constlab::cli_main!(super::Lab::new().with::<super::Sum>());

    pub fn run() -> std::process::ExitCode {
        main()
    }
}

fn lab(arguments: &[&str], folder: &std::path::Path) -> (Option<i32>, String) {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(arguments)
        .env(AS_LAB, "1")
        .current_dir(folder)
        .output()
        .unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

fn failed_variants_are_shown_and_not_ranked() {
    let folder = tempfile::tempdir().unwrap();
    let (code, printed) = lab(&["rank", "--quick", "--seconds=1", "--out", "."], folder.path());
    assert_eq!(code, Some(1), "{printed}");
    let record: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("run.json")).unwrap()).unwrap();
    let run = &record["problems"][0];
    let cells = run["boards"][0]["cells"].as_array().unwrap();
    for (index, (name, verdict)) in PLANTS.into_iter().enumerate() {
        assert_eq!(run["contenders"][index]["failure"]["verdict"].as_str(), verdict, "{name}");
        assert_eq!(cells.iter().any(|cell| cell["contender"] == name), verdict.is_none(), "{name}");
        assert_eq!(printed.contains(&format!("- {name} failed")), verdict.is_some(), "{name}");
    }
    // At n = 100, one copy of the values is the only allocation.
    assert_eq!([&cells[0]["peak"], &cells[1]["peak"]], [0, 400]);
}

fn a_variant_ranked_alone_still_gets_a_second_opinion() {
    let folder = tempfile::tempdir().unwrap();
    let (code, printed) =
        lab(&["rank", "--quick", "--seconds=1", "--variant", "wrong-when-large"], folder.path());
    assert!(code == Some(1) && printed.contains("failed: wrong answer"), "{printed}");
}

fn a_wrong_variant_and_auto_do_not_outvote_a_right_one() {
    let folder = tempfile::tempdir().unwrap();
    let line = "rank --quick --seconds=0.1 --variant right --variant wrong-when-large --variant auto";
    let (_, printed) = lab(&line.split(' ').collect::<Vec<_>>(), folder.path());
    assert!(printed.contains("right is the only one ranked"), "{printed}");
}

fn verify_finds_each_fault() {
    let (code, printed) = lab(&["verify"], &std::env::temp_dir());
    assert_eq!(code, Some(1));
    for (name, verdict) in PLANTS {
        assert_eq!(printed.contains(&format!("- {name} failed")), verdict.is_some(), "{name} in {printed}");
    }
}

pub fn play() -> Option<ExitCode> {
    std::env::var_os(AS_LAB).map(|_| lab::run())
}

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        a_wrong_variant_and_auto_do_not_outvote_a_right_one,
        a_variant_ranked_alone_still_gets_a_second_opinion
    ];
    // CI runs these.
    let slow = trials![failed_variants_are_shown_and_not_ranked, verify_finds_each_fault];
    trials.extend(slow.into_iter().map(|trial| trial.with_ignored_flag(true)));
    trials
}
