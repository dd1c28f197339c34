//! `rank` and `report`, and the committed reference run.

use crate::support::{Desk, Ran, fixture, in_project};
use serde_json::Value;

fn rebuild(record: &str) -> Desk {
    let desk = Desk::new();
    desk.write("run.json", record);
    desk.run("report run.json").expect(0);
    desk
}

#[test]
fn rank_takes_own_files_and_goes_on_without_valgrind() {
    let desk = Desk::new();
    desk.write("mine.txt", desk.run("gen split uniform --n 3001").expect(0).out);
    desk.write("out/charts/mine.svg", "not the lab's");
    let mut rank = desk
        .command("rank split --quick --seconds 1 --variant cubic --variant auto --input mine.txt --out out");
    Ran::of(rank.env("PATH", ""))
        .expect(0)
        .says(if cfg!(target_os = "linux") { "apt-get install valgrind" } else { "Valgrind" })
        .says("cubic is skipped here: it takes n up to 3,000. It is measured at n =");
    assert!(desk.path("out/charts/mine.svg").exists());

    let rebuilt = rebuild(&desk.read("out/run.json"));
    for file in ["report.md", "index.html", "cells.csv"] {
        assert_eq!(rebuilt.read(file), desk.read(&format!("out/{file}")), "{file}");
    }
}

#[test]
fn a_record_of_format_1_opens_whole() {
    let desk = rebuild(&fixture().to_string());
    desk.run("report run.json --out copy").expect(0);
    assert_eq!(serde_json::from_str::<Value>(&desk.read("copy/run.json")).unwrap(), fixture());
    assert!(desk.read("report.md").contains("BTreeSet or Fenwick tree?"));
    let json = desk.run("report run.json --json").expect(0).says("measured the older way").json();
    let answer = &json["problems"][0]["questions"][0];
    assert!(answer["high"].as_f64().unwrap() < 1.0 && answer["instruction_ratio"].is_f64(), "{answer}");
}

#[test]
fn records_of_formats_2_and_3_open_whole() {
    for text in [include_str!("../fixtures/format-2.json"), include_str!("../fixtures/format-3.json")] {
        let desk = rebuild(text);
        desk.run("report run.json --out copy").expect(0);
        let [copy, original] = [&*desk.read("copy/run.json"), text].map(serde_json::from_str::<Value>);
        assert_eq!(copy.unwrap(), original.unwrap());
        assert!(desk.read("report.md").contains("Where the time moved"));
    }
}

#[test]
fn names_stay_text_in_every_format() {
    let record = fixture()
        .to_string()
        .replace("\"fenwick\"", r#""=<script>|[x](y)\n*""#)
        .replace("\"token\"", r#""../<i>""#);
    let desk = rebuild(&record);
    for file in ["index.html", "report.md", "charts/----i--ranking.svg"] {
        let text = desk.read(file);
        assert!(text.contains("&lt;scr") && !text.contains("<script>|") && !text.contains("<i>"), "{file}");
    }
    assert!(desk.read("report.md").contains(r"=&lt;script&gt;\|\[x\](y) \*"));
    assert!(desk.read("cells.csv").contains(",'=<script>|[x](y) *,"));
}

#[test]
fn the_reference_report_and_the_readme_agree_with_the_reference_record() {
    let committed = |file: &str| std::fs::read_to_string(in_project(file)).unwrap();
    let desk = rebuild(&committed("reports/reference/run.json"));
    let charts = desk
        .path("charts")
        .read_dir()
        .unwrap()
        .map(|chart| format!("charts/{}", chart.unwrap().file_name().display()));
    // These hold whole nanoseconds, which another system's logarithm can round the other way.
    let exact = cfg!(all(target_os = "linux", target_arch = "x86_64")).then_some(["index.html", "cells.csv"]);
    for file in charts.chain(exact.into_iter().flatten().chain(["report.md"]).map(str::to_owned)) {
        assert!(
            desk.read(&file) == committed(&format!("reports/reference/{file}")),
            "{file} is stale: run `constlab report reports/reference/run.json`"
        );
    }
    let report = desk.read("report.md");
    let answers = report.split("\n\n").find(|block| block.starts_with("| Answer |")).unwrap();
    assert!(committed("README.md").contains(answers), "the README's answers should be:\n{answers}");
}

#[test]
#[ignore = "slow; CI runs it"]
fn the_reference_run_answers_every_question_closely_at_the_judges_size() {
    let json =
        Ran::of(Desk::new().command("report --json").arg(in_project("reports/reference/run.json"))).json();
    let problems = json["problems"].as_array().unwrap();
    let questions: Vec<_> = problems.iter().flat_map(|one| one["questions"].as_array().unwrap()).collect();
    assert_eq!(
        Vec::from_iter(questions.iter().map(|one| one["n"].clone())),
        [3000, 3000, 3000, 3000, 100_000]
    );
    for question in questions {
        let width = question["high"].as_f64().unwrap() / question["low"].as_f64().unwrap();
        assert!(width < 1.06 && question["instruction_ratio"].is_f64(), "{question}");
    }
    assert!(
        !std::fs::read_to_string(in_project("reports/reference/run.json")).unwrap().contains("--seconds")
    );
    let listed = |name: &str, field: &str| {
        problems.iter().find(|one| one["name"] == name).unwrap()[field].as_array().unwrap()
    };
    for (game, core) in [("split", "window"), ("token", "finder")] {
        let levels =
            Vec::from_iter(listed(game, "factors").iter().map(|factor| factor["levels"].as_array().unwrap()));
        assert!(levels.len() >= 2 && levels.iter().any(|levels| levels.len() >= 3), "{game}");
        assert!(levels.into_iter().flatten().all(|level| level["high"].is_f64()), "{game}");
        assert!(listed(core, "ranking").iter().filter(|row| row["rank"].is_u64()).count() >= 4, "{core}");
    }
    let rows = problems.iter().flat_map(|one| one["ranking"].as_array().unwrap());
    assert!(rows.filter(|row| row["rank"].is_u64()).all(|row| row["instructions"].is_u64()));
}
