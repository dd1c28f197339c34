//! The machine, and how the figures were taken.

use super::document::{Block, Table, shown};
use crate::record::{Kind, Record};

const VARIANTS: &[&str] = &[
    "Every variant was checked against the oracle, and against the others on these inputs, before it was timed.",
    "A time is the median of criterion's samples, each cell in a fresh process and in shuffled order. Calls over 20 ms \
     are timed one by one instead. Allocation is timed; making, reading and printing the input are not.",
    "Memory is the peak of heap bytes requested in one case, whether or not they were touched.",
];
const PROGRAMS: &[&str] = &[
    "Every program's answers were checked before it was timed, and again on every run.",
    "A time is the median wall time of the whole process, from before it is started until it has ended.",
    "Memory is the peak resident size of the process.",
];
const BOTH: &[&str] = &[
    "The rank goes by the worst case over the inputs. Neighbours are timed again in alternating pairs, and a ratio is \
     the median over the pairs, with a 99% sign-test interval. Two tie when that interval comes within 1% of equal, or \
     when they are within 2× and were not paired.",
    "Instructions and misses are Callgrind's, with 32 kB first-level caches, an 8 MB last level and a simple branch \
     predictor. They explain a result, and never decide one.",
];

pub fn section(record: &Record) -> Vec<Block> {
    let machine = &record.machine;
    let started = i64::try_from(record.started_unix_seconds)
        .ok()
        .and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
    let mut table = Table::new().texts(["Setting", "Value"]);
    let settings = [
        ("CPU", format!("{}, {} cores, {}", machine.cpu, machine.cores, machine.system)),
        ("Vector path", machine.vector_path.clone()),
        ("Lab built with", format!("{} {}", machine.compiler, machine.flags)),
        ("Lab version", machine.lab_version.clone()),
        ("Commit", shown(machine.commit.as_ref())),
        ("Counted by", shown(machine.counter.as_ref())),
        ("Started", shown(started.map(|started| started.strftime("%Y-%m-%d %H:%M UTC")))),
        ("Took", format!("{}{}", record.took, if record.quick { " (a quick run)" } else { "" })),
    ];
    for (setting, value) in settings.into_iter().filter(|(_, value)| !value.is_empty()) {
        table.push([setting.to_owned(), value]);
    }
    let method = if record.kind == Kind::Variants { VARIANTS } else { PROGRAMS };
    let mut blocks = vec![Block::heading(2, "Machine and method"), table.into_block()];
    blocks.extend(Block::list(method.iter().chain(BOTH).map(|&text| text.to_owned())));
    blocks
}
