//! The machine, and how the figures were taken.

use constlab_measure::record::text::printable;
use constlab_measure::record::units::percent;
use constlab_measure::record::{Kind, Record};
use constlab_measure::stats::Ratio;
use constlab_report::document::{Block, Table, shown};
use constlab_report::folder::{CSV, RECORD};
use std::time::{Duration, UNIX_EPOCH};

const VARIANTS: &str = "A time is that of the call, allocation included; making, reading and printing the input are not. \
    Memory is the peak of heap bytes requested in one case, whether or not they were touched.";
const ROTATION: &str = "Every round draws new inputs of each kind, and a short call goes through many, so that no branch \
    predictor learns them. Counts and memory are those of the first input. Counts cover all threads, with caches as warm \
    as they are when the call is timed.";
const HARNESSES: &str = "Another harness's benchmark is timed by that harness, briefly, on each side in turn. Every round \
    has fresh processes in the next code layout. Its ratio is the 20% trimmed mean of those pairs, in each layout.";
const PROGRAMS: &str = "A time is that of the whole process, and memory its peak resident size.";
const ROUNDS: &str = "Those who are compared run in the same rounds, in fresh processes. Short calls alternate in one \
    process. Longer runs take turns on one core and count their CPU time, unless that would change what is measured. \
    A time is the mean over a run's calls, and the geometric mean over the runs and the code layouts.";
const BOTH: [&str; 2] = [
    "The rank goes by the largest time on any input. Rows share a rank unless an interval shows them to differ. They \
     tie only if they are shown to be within 2%.",
    "Instructions and misses are Callgrind's, with 32 kB first-level caches, an 8 MB last level and a simple branch \
     predictor. They explain a result, and never decide one.",
];
/// The first moment that has no four-digit year.
const YEAR_10000_SECONDS: u64 = 253_402_300_800;

pub fn section(record: &Record) -> Vec<Block> {
    let machine = &record.machine;
    let started = (record.started_unix_seconds < YEAR_10000_SECONDS).then(|| {
        humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(record.started_unix_seconds))
    });
    let mut table = Table { is_fixed: true, ..Table::new() }.texts(["Setting", "Value"]);
    let settings = [
        ("CPU", format!("{}, {} cores, {}", machine.cpu, machine.cores, machine.system)),
        ("Vector path", machine.vector_path.clone()),
        ("Compiler", machine.compiler.clone()),
        ("Lab version", machine.lab_version.clone()),
        ("Commit", shown(machine.commit.as_ref())),
        ("Counted by", shown(machine.counter.as_ref())),
        ("Started", shown(started)),
        ("Took", format!("{}{}", record.took, if record.quick { " (with --quick)" } else { "" })),
    ];
    for (setting, value) in settings.into_iter().filter(|(_, value)| !value.is_empty()) {
        table.push([setting.to_owned(), value]);
    }
    let mut blocks = vec![Block::heading(2, "About this report")];
    if let Some(command) = &record.command {
        blocks.extend([Block::text("To repeat it:"), Block::Command(printable(command))]);
    }
    blocks.push(Block::Links(vec![("The record, with every run", RECORD), ("Every figure, as CSV", CSV)]));
    let method = [if record.kind == Kind::Variants { VARIANTS } else { PROGRAMS }].into_iter();
    let method = method.chain(record.problems.iter().any(|run| run.calling.is_some()).then_some(ROTATION));
    let method = method.chain((!record.is_measured_the_older_way()).then_some(ROUNDS)).chain(BOTH);
    let drift = format!(
        "An interval is Student's t on the rounds' paired log times. For the drift from one report to the next, it is wider either way by {} between equals, rising to {} at a ratio of 2.",
        percent(Ratio::drift(1.0)),
        percent(Ratio::drift(2.0))
    );
    let is_any = |has_harness| record.problems.iter().any(|run| run.harness.is_some() == has_harness);
    let method = method.filter(|_| is_any(false)).chain(is_any(true).then_some(HARNESSES)).chain([&*drift]);
    let details = [table.into_block()].into_iter().chain(Block::list(method.map(str::to_owned)));
    blocks.extend(Block::folded("Machine and method", details.collect()));
    blocks
}
