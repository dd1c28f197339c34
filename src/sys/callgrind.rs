//! Instruction counts and simulated misses, from Callgrind.

use super::machine::first_line;
use super::process::{Finished, Launch, Limits};
use super::sampler::{self, CALL_GRAPH_OPTIONS, EVENT_NAMES};
use super::scratch;
use crate::model::Counts;
use crate::model::trace::CallGraph;
use anyhow::{Context, Result, bail};
use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::DirEntry;
use std::path::Path;
use std::time::Duration;

/// The simulated last-level cache.
const SIMULATED_CACHE_BYTES: usize = 8 << 20;
pub const HOW_TO_INSTALL: &str = "install it, for instance with: sudo apt-get install valgrind";

/// What starts Valgrind.
#[derive(Clone, Copy, PartialEq)]
pub enum Counter {
    /// Under `cargo bench`.
    #[cfg(feature = "iai")]
    IaiCallgrind,
    /// Everywhere else: iai-callgrind's runner needs a Cargo package around it.
    Valgrind,
}

impl Counter {
    #[cfg(feature = "iai")]
    pub const UNDER_CARGO: Self = Self::IaiCallgrind;
    #[cfg(not(feature = "iai"))]
    pub const UNDER_CARGO: Self = Self::Valgrind;

    /// For the record. None if Valgrind is not installed.
    pub fn version(self) -> Option<String> {
        let version = first_line("valgrind", &["--version"])?;
        Some(if self == Self::Valgrind { version } else { format!("iai-callgrind on {version}") })
    }

    /// One `Counts` for each time that the process calls the function `entry_point`.
    pub fn count_calls(self, launch: Launch<'_>, entry_point: &str) -> Result<(Finished, Vec<Counts>)> {
        let home = scratch::folder()?;
        let options = call_options(entry_point);
        let (finished, dumps) = match self {
            #[cfg(feature = "iai")]
            Self::IaiCallgrind => super::iai::run(launch, options, home.path())?,
            Self::Valgrind => (under_valgrind(launch, options, home.path()).run()?, home.path().to_owned()),
        };
        Ok((finished, totals(&of_calls(read_dumps(&dumps)?))))
    }
}

/// For work that takes about `native` without Valgrind.
pub fn limits(native: Duration) -> Limits {
    Limits::wall_only(Duration::from_secs(120) + 400 * native)
}

/// Counts a whole process, and those that it starts.
pub fn count_process(launch: Launch<'_>) -> Result<Counts> {
    let dumps = dumps_of(launch, process_options())?;
    let total = totals(&dumps).into_iter().reduce(|total, part| Counts {
        instructions: total.instructions + part.instructions,
        first_level_misses: total.first_level_misses + part.first_level_misses,
        last_level_misses: total.last_level_misses + part.last_level_misses,
        branch_misses: total.branch_misses + part.branch_misses,
        vector_path: None,
    });
    total.context("Callgrind counted nothing")
}

/// Like `count_process`, but for each instruction and each call.
pub fn graph_of_process(launch: Launch<'_>) -> Result<CallGraph> {
    Ok(sampler::call_graph(&graph_dumps(launch, process_options())?))
}

/// The same, only inside the function `entry_point`.
pub fn graph_of_calls(launch: Launch<'_>, entry_point: &str) -> Result<CallGraph> {
    Ok(sampler::call_graph(&of_calls(graph_dumps(launch, call_options(entry_point))?)))
}

fn graph_dumps(launch: Launch<'_>, mut options: Vec<String>) -> Result<Vec<String>> {
    options.extend(CALL_GRAPH_OPTIONS.map(str::to_owned));
    dumps_of(launch, options)
}

/// Counting from the start of `entry_point` on, in every thread. Callgrind's own switch for a function,
/// `--toggle-collect`, would leave out what other threads do for it.
pub fn counting_from(entry_point: &str) -> Vec<String> {
    // Valgrind runs one thread at a time, and by default one that spins can starve the rest.
    vec![format!("--zero-before={entry_point}"), "--fair-sched=try".to_owned()]
}

fn call_options(entry_point: &str) -> Vec<String> {
    [simulation_options(), counting_from(entry_point), vec![format!("--dump-after={entry_point}")]].concat()
}

/// Without the last dump, which has what came after the calls.
fn of_calls(mut dumps: Vec<String>) -> Vec<String> {
    dumps.retain(|dump| dump.contains("\ndesc: Trigger: --dump-after"));
    dumps
}

fn dumps_of(launch: Launch<'_>, options: Vec<String>) -> Result<Vec<String>> {
    let dumps = scratch::folder()?;
    if let Some(failure) = under_valgrind(launch, options, dumps.path()).run()?.failure() {
        bail!("under Valgrind, {}", failure.detail);
    }
    read_dumps(dumps.path())
}

fn process_options() -> Vec<String> {
    let mut options = simulation_options();
    options.extend(["--trace-children=yes".to_owned(), format!("--main-stacksize={}", 512 << 20)]);
    // A child inherits its parent's counts. Writing them out first leaves it none.
    options.extend(["fork", "vfork", "_Fork", "posix_spawn*"].map(|call| format!("--dump-before={call}")));
    options
}

/// Fixed caches: Valgrind misdetects real ones, and counts then compare between machines.
fn simulation_options() -> Vec<String> {
    let options = ["--cache-sim=yes", "--branch-sim=yes", "--I1=32768,8,64", "--D1=32768,8,64"];
    options.map(str::to_owned).into_iter().chain([format!("--LL={SIMULATED_CACHE_BYTES},16,64")]).collect()
}

fn under_valgrind<'a>(mut launch: Launch<'a>, options: Vec<String>, dumps: &Path) -> Launch<'a> {
    let mut dump_option = OsString::from("--callgrind-out-file=");
    dump_option.push(dumps.join("callgrind.%p.out"));
    let start = ["valgrind", "--tool=callgrind", "--quiet"].map(OsString::from);
    launch
        .words
        .splice(..0, start.into_iter().chain(options.into_iter().map(OsString::from)).chain([dump_option]));
    launch
}

fn read_dumps(folder: &Path) -> Result<Vec<String>> {
    let read = |entry: std::io::Result<DirEntry>| {
        Ok(String::from_utf8_lossy(&std::fs::read(entry?.path())?).into_owned())
    };
    std::fs::read_dir(folder)?.map(read).collect()
}

/// Of the dumps that counted anything, in the order in which they were written.
fn totals(dumps: &[String]) -> Vec<Counts> {
    let mut parts: Vec<_> = dumps.iter().filter_map(|dump| parse_dump(dump)).collect();
    parts.sort_by_key(|(part, _)| *part);
    parts.into_iter().map(|(_, counts)| counts).filter(|counts| counts.instructions > 0).collect()
}

/// None for a file that is no dump.
fn parse_dump(text: &str) -> Option<(u32, Counts)> {
    let field = |name| text.lines().find_map(|line| line.strip_prefix(name)).map(str::split_whitespace);
    let totals: HashMap<_, u64> =
        field("events:")?.zip(field("totals:")?.map_while(|total| total.parse().ok())).collect();
    // Zeros at the end of the line are left out.
    let sum = |events: &[&str]| events.iter().filter_map(|event| totals.get(event)).sum();
    let [instructions, first_level_misses, last_level_misses, branch_misses] = EVENT_NAMES.map(sum);
    let counts =
        Counts { instructions, first_level_misses, last_level_misses, branch_misses, vector_path: None };
    Some((field("part:")?.next()?.parse().ok()?, counts))
}
