//! Instruction counts and simulated misses, from Callgrind.

use super::machine::first_line;
use super::process::{Launch, Limits};
use super::scratch;
use crate::record::{CollectVec, Counts, sort_by};
use anyhow::{Result, bail};
use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::DirEntry;
use std::path::Path;
use std::time::Duration;

/// Fixed caches: Valgrind misdetects real ones, and counts then compare between machines.
pub const SIMULATION: [&str; 5] =
    ["--cache-sim=yes", "--branch-sim=yes", "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64"];
/// Options in `VALGRIND_OPTS` or a `.valgrindrc` are meant for other runs, and could stop or change these.
const NO_USER_OPTIONS: &str = "--command-line-only=yes";
/// Ends a message that Valgrind is missing.
pub const HOW_TO_INSTALL: &str = super::system::TRAITS.how_to_get_valgrind;

/// Valgrind starts within about this long, most of which it takes to read debug information.
pub const START: Duration = Duration::from_secs(1);

/// Callgrind's names for instructions, first-level misses, last-level misses and branch misses.
pub const EVENT_NAMES: [&[&str]; 4] =
    [&["Ir"], &["I1mr", "D1mr", "D1mw"], &["ILmr", "DLmr", "DLmw"], &["Bcm", "Bim"]];

/// None if Valgrind is not installed.
pub fn version() -> Option<String> {
    first_line("valgrind", &[NO_USER_OPTIONS, "--version"])
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Events {
    Instructions,
    /// Caches and branches are simulated too.
    WithMisses,
}

impl Events {
    pub fn options(self) -> &'static [&'static str] {
        if self == Self::WithMisses { &SIMULATION } else { &[] }
    }

    /// About how many times longer a run takes under Callgrind.
    pub fn slowdown(self) -> u32 {
        if self == Self::WithMisses { 120 } else { 40 }
    }
}

/// What Callgrind is to count.
#[derive(Clone, Copy)]
pub enum Scope {
    /// A whole process, and those that it starts.
    Process,
    /// Each call of the function of this name, in all threads.
    Calls(&'static str),
}

/// Runs a process under Callgrind. Returns the text of each dump: for calls, one a call.
pub fn run(mut launch: Launch<'_>, scope: Scope, more_options: &[&str]) -> Result<Vec<String>> {
    let folder = scratch::folder()?;
    let mut dump_option = OsString::from("--callgrind-out-file=");
    dump_option.push(folder.path().join("callgrind.%p.out"));
    let options = match scope {
        Scope::Process => process_options(),
        Scope::Calls(name) => [counting_from(name), vec![format!("--dump-after={name}")]].concat(),
    };
    let words = ["valgrind", NO_USER_OPTIONS, "--tool=callgrind", "--quiet", "--read-inline-info=no"]
        .iter()
        .chain(more_options);
    let words = words.map(OsString::from).chain(options.into_iter().map(OsString::from));
    launch.words.splice(..0, words.chain([dump_option]));
    // Go preempts a goroutine with a signal, which Callgrind does not survive.
    let finished = launch.with_variable("GODEBUG", "asyncpreemptoff=1").run()?;
    if let Some(failure) = finished.failure() {
        if failure.detail.contains("SIGILL") {
            bail!(
                "this build has instructions that Valgrind does not know, such as AVX-512. The times stand"
            );
        }
        bail!("under Valgrind, {}", failure.detail);
    }
    let mut dumps = read_dumps(folder.path())?;
    // The last dump has what came after the calls.
    dumps.retain(|dump| matches!(scope, Scope::Process) || dump.contains("\ndesc: Trigger: --dump-after"));
    Ok(dumps)
}

/// For work that takes about `native` without Valgrind.
pub fn limits(native: Duration) -> Limits {
    Limits::wall_only(Duration::from_secs(120) + 400 * native)
}

/// Counting from the start of `entry_point` on, in every thread. Callgrind's own switch for a function,
/// `--toggle-collect`, would leave out what other threads do for it.
pub fn counting_from(entry_point: &str) -> Vec<String> {
    // Valgrind runs one thread at a time, and by default one that spins can starve the rest.
    vec![format!("--zero-before={entry_point}"), "--fair-sched=try".to_owned()]
}

fn process_options() -> Vec<String> {
    let mut options =
        Vec::from(["--trace-children=yes".to_owned(), format!("--main-stacksize={}", 512 << 20)]);
    // A child inherits its parent's counts. Writing them out first leaves it none.
    options.extend(["fork", "vfork", "_Fork", "posix_spawn*"].map(|call| format!("--dump-before={call}")));
    options
}

fn read_dumps(folder: &Path) -> Result<Vec<String>> {
    let read = |entry: std::io::Result<DirEntry>| {
        Ok(String::from_utf8_lossy(&std::fs::read(entry?.path())?).into_owned())
    };
    std::fs::read_dir(folder)?.map(read).collect()
}

/// The dumps that the process of this number wrote.
pub fn of_process(dumps: &[String], process: u32) -> Vec<String> {
    let line = format!("\npid: {process}\n");
    dumps.iter().filter(|dump| dump.contains(&line)).cloned().collect_vec()
}

/// Of the dumps that counted anything, in the order in which they were written.
pub fn totals(dumps: &[String]) -> Vec<Counts> {
    let mut parts = dumps.iter().filter_map(|dump| parse_dump(dump)).collect_vec();
    sort_by(&mut parts, |&(part, _)| part.into());
    parts.into_iter().map(|(_, counts)| counts).filter(|counts| counts.instructions > 0).collect_vec()
}

/// None for a file that is no dump.
fn parse_dump(text: &str) -> Option<(u32, Counts)> {
    let field = |name| text.lines().find_map(|line| line.strip_prefix(name)).map(str::split_whitespace);
    let totals: HashMap<_, u64> =
        field("events:")?.zip(field("totals:")?.map_while(|total| total.parse().ok())).collect();
    // Zeros at the end of the line are left out.
    let sum = |events: &[&str]| events.iter().filter_map(|event| totals.get(event)).sum();
    let is_simulated = field("events:")?.count() > 1;
    let [first_level_misses, last_level_misses, branch_misses] =
        [1, 2, 3].map(|kind| is_simulated.then(|| sum(EVENT_NAMES[kind])));
    let counts = Counts {
        instructions: sum(EVENT_NAMES[0]),
        first_level_misses,
        last_level_misses,
        branch_misses,
        ..Counts::default()
    };
    Some((field("part:")?.next()?.parse().ok()?, counts))
}
