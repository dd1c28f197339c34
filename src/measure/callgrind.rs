//! Instruction counts and simulated misses, from Callgrind.

use super::effort::HANG_LIMIT;
use super::iai;
use super::machine::{Recorder, first_line};
use crate::console::tell;
use crate::process::{self, Limits};
use crate::record::Counts;
use crate::variants::common::cpu::VectorPath;
use crate::worker::{self, CountedCalls, ENTRY_POINT, SIMULATED_CACHE_BYTES, Ticket};
use anyhow::{Context, Result, ensure};
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

/// What starts Valgrind.
#[derive(Clone, Copy, PartialEq)]
pub enum Counter {
    /// Under `cargo bench`.
    IaiCallgrind,
    /// Everywhere else: iai-callgrind's runner needs a Cargo package around it.
    Valgrind,
}

impl Counter {
    /// None without Valgrind, which the record then says.
    pub fn if_installed(self, recorder: &mut Recorder) -> Option<Self> {
        let Some(version) = first_line("valgrind", &["--version"]) else {
            let note = "Valgrind was not found, so there are no instruction counts or simulated misses, and everything \
                        rests on time. To get them, install it, for instance with: sudo apt-get install valgrind";
            tell(note);
            recorder.notes.push(note.to_owned());
            return None;
        };
        recorder.counter =
            Some(if self == Self::Valgrind { version } else { format!("iai-callgrind on {version}") });
        Some(self)
    }

    /// One `Counts` for each of the job's inputs.
    pub fn count_calls(self, problem: &str, job: &CountedCalls, widest: VectorPath) -> Result<Vec<Counts>> {
        let ticket = Ticket::new(problem, job, widest)?;
        let dumps = ticket.folder.path().join("dumps");
        std::fs::create_dir(&dumps)?;
        let mut options = simulation_options();
        options.extend(["--collect-atstart=no".to_owned(), format!("--dump-after={ENTRY_POINT}")]);
        let (finished, dumps) = match self {
            Self::IaiCallgrind => iai::run(&ticket.words, options, &dumps)?,
            Self::Valgrind => {
                options.push(format!("--toggle-collect={ENTRY_POINT}"));
                let words = valgrind_command(options, &dumps, &ticket.words);
                (process::run(&words, &worker::environment(), None, Limits::wall_only(HANG_LIMIT))?, dumps)
            }
        };
        let paths = ticket.reply::<CountedCalls>(&finished)??;
        let counts = read_dumps(&dumps)?;
        // Callgrind reports a missing entry point as 0 instructions, and no error.
        ensure!(
            counts.len() == paths.len(),
            "Callgrind counted {} of {} calls; is the executable stripped?",
            counts.len(),
            paths.len()
        );
        Ok(counts
            .into_iter()
            .zip(paths)
            .map(|(counts, vector_path)| Counts { vector_path, ..counts })
            .collect())
    }
}

/// Counts a whole process, which takes about `native` without Valgrind.
pub fn count_process(words: &[OsString], input: &Path, native: Duration) -> Result<Counts> {
    let dumps = process::scratch_folder()?;
    let mut options = simulation_options();
    options.extend(["--trace-children=yes".to_owned(), format!("--main-stacksize={}", 512 << 20)]);
    let limits = Limits::wall_only(Duration::from_secs(60) + 400 * native);
    let finished = process::run(&valgrind_command(options, dumps.path(), words), &[], Some(input), limits)?;
    if let Some(failure) = finished.failure() {
        anyhow::bail!("under Valgrind, {}", failure.detail);
    }
    let total = read_dumps(dumps.path())?.into_iter().reduce(|total, part| Counts {
        instructions: total.instructions + part.instructions,
        first_level_misses: total.first_level_misses + part.first_level_misses,
        last_level_misses: total.last_level_misses + part.last_level_misses,
        branch_misses: total.branch_misses + part.branch_misses,
        vector_path: None,
    });
    total.context("Callgrind counted nothing")
}

/// Fixed caches: Valgrind misdetects real ones, and counts then compare between machines.
fn simulation_options() -> Vec<String> {
    let options = ["--cache-sim=yes", "--branch-sim=yes", "--I1=32768,8,64", "--D1=32768,8,64"];
    options.map(str::to_owned).into_iter().chain([format!("--LL={SIMULATED_CACHE_BYTES},16,64")]).collect()
}

fn valgrind_command(options: Vec<String>, dumps: &Path, words: &[OsString]) -> Vec<OsString> {
    let mut dump_option = OsString::from("--callgrind-out-file=");
    dump_option.push(dumps.join("callgrind.%p.out"));
    let start = ["valgrind", "--tool=callgrind", "--quiet"].map(OsString::from);
    start
        .into_iter()
        .chain(options.into_iter().map(OsString::from))
        .chain([dump_option])
        .chain(words.iter().cloned())
        .collect()
}

/// The dumps in `folder` that counted anything, in the order in which they were written.
fn read_dumps(folder: &Path) -> Result<Vec<Counts>> {
    let mut parts = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        parts.extend(parse_dump(&String::from_utf8_lossy(&std::fs::read(entry?.path())?)));
    }
    parts.sort_by_key(|(part, _)| *part);
    Ok(parts.into_iter().map(|(_, counts)| counts).filter(|counts| counts.instructions > 0).collect())
}

/// None for a file that is no dump.
fn parse_dump(text: &str) -> Option<(u32, Counts)> {
    let field = |name| text.lines().find_map(|line| line.strip_prefix(name)).map(str::split_whitespace);
    let totals: HashMap<_, u64> =
        field("events:")?.zip(field("totals:")?.map_while(|total| total.parse().ok())).collect();
    // Zeros at the end of the line are left out.
    let sum = |events: &[&str]| events.iter().filter_map(|event| totals.get(event)).sum();
    let counts = Counts {
        instructions: sum(&["Ir"]),
        first_level_misses: sum(&["I1mr", "D1mr", "D1mw"]),
        last_level_misses: sum(&["ILmr", "DLmr", "DLmw"]),
        branch_misses: sum(&["Bcm", "Bim"]),
        vector_path: None,
    };
    Some((field("part:")?.next()?.parse().ok()?, counts))
}
