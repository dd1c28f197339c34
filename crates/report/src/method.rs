//! The machine, and how the figures were taken.

use super::document::{Block, Table, shown};
use super::folder::{CSV, RECORD};
use constlab_measure::record::text::printable;
use constlab_measure::record::{Calling, Kind, Record};
use std::time::{Duration, UNIX_EPOCH};

pub const OLDER_WAY: &str = "This run was measured the older way: in one code layout, and not in shuffled rounds. Only \
    what it timed again in alternation has an interval.";
const VARIANTS: &str = "A time is that of the call, allocation included; making, reading and printing the input are not. \
    Memory is the peak of heap bytes requested in one case, whether or not they were touched.";
const ROTATION: &str = "Every round draws new inputs of each kind, and a short call takes turns on many, so that no branch \
    predictor learns them. Counts and memory are those of the first input. Counts cover all threads, with caches as warm \
    as they are when the call is timed.";
const PROGRAMS: &str = "A time is the wall time of the whole process, and memory its peak resident size.";
const ROUNDS: &str = "Every run is a fresh process, in shuffled rounds. One fit takes out the machine's drift and gives one \
    time for each input, the mean over code layouts. Every ratio is two such times divided.";
const BOTH: [&str; 2] = [
    "The rank goes by the worst case over the inputs. A row shares a rank if the 99% interval of its ratio to the first \
     of that rank includes 1.",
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
        ("Lab built with", format!("{} {}", machine.compiler, machine.flags)),
        ("Profile and features", shown(machine.bench_options.as_ref())),
        ("Lab version", machine.lab_version.clone()),
        ("Commit", shown(machine.commit.as_ref())),
        ("Counted by", shown(machine.counter.as_ref())),
        ("Started", shown(started)),
        ("Took", format!("{}{}", record.took, if record.quick { " (a quick run)" } else { "" })),
    ];
    for (setting, value) in settings.into_iter().filter(|(_, value)| !value.is_empty()) {
        table.push([setting.to_owned(), value]);
    }
    let mut blocks = vec![Block::heading(2, "This run")];
    if let Some(command) = &record.command {
        blocks.extend([Block::text("To repeat it:"), Block::Command(printable(command))]);
    }
    blocks.push(Block::Links(vec![("The record, with every run", RECORD), ("Every figure, as CSV", CSV)]));
    let method = [if record.kind == Kind::Variants { VARIANTS } else { PROGRAMS }].into_iter();
    let method = method.chain(record.problems.iter().any(|run| run.calling.is_some()).then_some(ROTATION));
    let method = method.chain((!record.is_measured_the_older_way()).then_some(ROUNDS)).chain(BOTH);
    let details = [table.into_block()].into_iter().chain(Block::list(method.map(str::to_owned)));
    blocks.extend(Block::folded("Machine and method", details.collect()));
    blocks
}

/// What is in the time of a call.
pub fn calling(calling: Calling) -> &'static str {
    match calling {
        Calling::AsOnAJudge => "Each call gets fresh pages from the allocator, as a judge's single run does.",
        Calling::InALoop => {
            "Calls have the allocator of a running program, and dropping the answer is timed."
        }
        Calling::OwningTheInput => {
            "Calls have the allocator of a running program, and dropping the answer is timed. One variant uses up its input, so each is charged for dropping a copy of it."
        }
        Calling::InPlace => {
            "Calls have the allocator of a running program. Copying and dropping the input is not timed."
        }
    }
}
