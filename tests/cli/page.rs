//! Each kind of run's page, used in headless Chromium at desktop and phone widths.

use crate::support::{Desk, Ran, has, in_project};
use std::process::Command;

const BROWSER: &str = "chromium";
/// The test clicks faster than Chromium otherwise lets a page change its address.
const FLAGS: &str = "--headless --disable-gpu --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --disable-ipc-flooding-protection \
    --allow-file-access-from-files --dump-dom";

/// Fails unless the page in `out` lets a reader do each of `abilities`, and nothing on it is broken.
fn use_page(desk: &Desk, abilities: &[&str]) -> String {
    desk.write("reader.html", include_str!("../programs/page_reader.html"));
    let mut browser = Command::new(BROWSER);
    browser.args(FLAGS.split(' ')).arg(format!("--user-data-dir={}", desk.path("browser").display()));
    // Chromium refuses its sandbox to root, and Ubuntu 24.04 refuses it to everyone. The page is the lab's own.
    let restricted = std::fs::read_to_string("/proc/sys/kernel/apparmor_restrict_unprivileged_userns");
    let has_no_sandbox =
        rustix::process::geteuid().is_root() || restricted.is_ok_and(|flag| flag.trim() == "1");
    browser.args(has_no_sandbox.then_some("--no-sandbox"));
    let dom = Ran::of(browser.arg(format!("file://{}", desk.path("reader.html").display()))).expect(0).out;
    let done = dom.split_once("<pre>").and_then(|(_, rest)| rest.split_once("</pre>")).unwrap().0;
    assert!(done.ends_with("done") && !done.contains("FAILED"), "{done}");
    let wanted =
        abilities.iter().flat_map(|ability| ["desktop", "phone"].map(|at| format!("{at}: {ability}")));
    for line in wanted.chain(["phone: shows whole tables".to_owned(), "no scripts: reads".to_owned()]) {
        assert!(done.contains(&line), "no {line:?} in {done}");
    }
    let page = desk.read("out/index.html");
    for file in ["run.json", "cells.csv"] {
        assert!(page.contains(&format!("href=\"{file}\"")) && desk.path("out").join(file).exists());
    }
    page
}

#[test]
#[ignore = "slow; CI runs it"]
fn a_full_run() {
    let Some(desk) = has(BROWSER).then(Desk::new) else { return };
    Ran::of(desk.command("report --out out").arg(in_project("reports/reference/run.json"))).expect(0);
    use_page(
        &desk,
        &[
            "sorts",
            "filters",
            "filters charts",
            "compares any two",
            "keeps its view in the address",
            "shows two lines alone",
            "has legible charts",
        ],
    );
}

#[test]
#[ignore = "slow; CI runs it"]
fn a_quick_run_with_valgrind_and_without() {
    let Some(desk) = (has(BROWSER) && has("valgrind")).then(Desk::new) else { return };
    let line =
        "rank token --quick --seconds 1 --generator ones --variant btree-buckets --variant fenwick --out out";
    desk.run(line).expect(0).says("Head to head");
    let page = use_page(&desk, &["sorts", "shows two lines alone"]);
    assert!(page.contains(">Instructions<") && page.contains(&format!("constlab {line}")));
    Ran::of(desk.command(line).env("PATH", "")).expect(0);
    let page = use_page(&desk, &["sorts"]);
    assert!(page.contains("install valgrind") && !page.contains(">Instructions<"));
}

#[test]
fn a_race_with_a_failed_contender_and_without() {
    let Some(desk) = has(BROWSER).then(Desk::new) else { return };
    desk.write("1.in", "7\n");
    desk.write("1.ans", "7\n");
    let race = "race --input 1.in --seconds 0.5 --out out cat 'head -n 1' 'tail -n 1'";
    desk.run(race).expect(0);
    use_page(&desk, &["sorts", "compares any two"]);
    desk.run(&format!("{race} 'echo 8'")).expect(1);
    assert!(use_page(&desk, &["sorts"]).contains("failed: wrong"));
}
