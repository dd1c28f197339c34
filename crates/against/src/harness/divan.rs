//! Divan, which prints a table to four digits. Its flags go before a benchmark's own options.

use super::{Harness, Process, Reading, Readings, listed_or_failure, printed};
use anyhow::Result;
use constlab_measure::record::Failure;
use constlab_measure::record::average::geometric_mean;
use constlab_measure::record::units::Nanos;
use constlab_revisions::Built;
use std::cell::RefCell;
use std::collections::HashMap;

pub const VARIABLE: &str = "DIVAN_SAMPLE_COUNT";
/// The least time includes some milliseconds in which divan measures its own overhead. The most is only
/// there to replace the benchmark's own, which might end it before its first true sample.
const BRIEFLY: [&str; 5] =
    ["--bench", "--sample-count=1", "--min-time=0.02", "--max-time=1000", "--skip-ext-time=false"];
const UNITS: [(&str, f64); 6] =
    [("ps", 1e-3), ("ns", 1.0), ("µs", 1e3), ("ms", 1e6), ("s", 1e9), ("m", 60e9)];

/// A sample must be long beside the clock's own cost. Divan chooses its size from a first call, which is
/// cold, and so chooses otherwise from one process to the next.
const SAMPLE_TIME: Nanos = Nanos(5000.0);

/// One target's, for all of its sides.
#[derive(Default)]
pub struct Divan {
    /// The iterations in each benchmark's samples, once it has had a time.
    sample_sizes: RefCell<HashMap<String, f64>>,
}

impl Harness for Divan {
    fn name(&self) -> &'static str {
        "divan"
    }

    fn list(&self, built: &Built, filter: Option<&str>) -> Result<Result<Vec<String>, Failure>> {
        let launch =
            |flags: &[&'static str]| Process::first(built).launch(flags.iter().copied().chain(filter));
        // Only for nextest does divan list whole names, with each of a benchmark's arguments.
        let terse = launch(&["--list", "--format=terse"]).with_variable("NEXTEST", "1").run()?;
        if terse.failure().is_none() {
            return listed_or_failure(&terse);
        }
        // Before 0.1.18, the arguments show only when each benchmark is run once.
        let tree = launch(&["--test"]).run()?;
        Ok(tree.failure().map_or(Ok(leaves(&printed(&tree)?)), Err))
    }

    fn time<'a>(&'a self, process: Process<'a>, names: Vec<&'a str>) -> Readings<'a> {
        let time = move |name: &'a str| {
            let mut sizes = self.sample_sizes.borrow_mut();
            let size = sizes.get(name).map(|size| format!("--sample-size={size}"));
            let words = BRIEFLY.into_iter().chain(size.as_deref()).chain(["--exact", name]);
            let reading = process.read(&Vec::from_iter(words), parse)?;
            if let Reading::Time(time) = reading {
                sizes.entry(name.to_owned()).or_insert((SAMPLE_TIME.0 / time.0).ceil());
            }
            Ok((name, reading))
        };
        Box::new(names.into_iter().map(time))
    }
}

/// The paths in the tree that an older divan prints.
fn leaves(tree: &str) -> Vec<String> {
    let (mut path, mut leaves) = (Vec::new(), Vec::<String>::new());
    for line in
        tree.lines().map(str::trim_end).filter(|line| !line.is_empty() && !line.ends_with("(ignored)"))
    {
        let name = line.trim_start_matches(['│', '├', '╰', '─', ' ']);
        // Each level is three characters wide.
        let depth = (line.chars().count() - name.chars().count()) / 3;
        let is_thread_count = name.strip_prefix("t=").is_some_and(|count| count.parse::<u32>().is_ok());
        // A benchmark may print lines of its own.
        if is_thread_count || depth == 0 && !leaves.is_empty() {
            continue;
        }
        path.truncate(depth);
        leaves.pop_if(|last| *last == path.join("::"));
        path.push(name);
        leaves.extend((depth > 0).then(|| path.join("::")));
    }
    leaves
}

/// A row ends `fastest │ slowest │ median │ mean │ samples │ iters`. A benchmark has a row for each of
/// its numbers of threads, and those count as one.
fn parse(table: &str) -> Option<Reading> {
    let mean = |line: &str| {
        let [iterations, _, mean, ..] = Vec::from_iter(line.rsplit('│').map(str::trim))[..] else {
            return None;
        };
        iterations.parse::<u64>().ok()?;
        let (figure, unit) = mean.split_once(' ')?;
        Some(f64::max(0.01, figure.parse::<f64>().ok()? * UNITS.iter().find(|known| known.0 == unit)?.1))
    };
    geometric_mean(table.lines().filter_map(mean)).map(Reading::of_nanos)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_is_read_from_rows_of_times_alone() {
        let table = "b          fastest │ slowest │ median │ mean    │ samples │ iters\n\
            ╰─ sort            │         │        │         │         │\n   \
            ├─ t=1  1 µs       │ 9 µs    │ 1.5 µs │ 2 µs    │ 10      │ 40\n   \
            │       9 GB/s     │ 1 GB/s  │ 6 GB/s │ 4 GB/s  │         │\n   \
            ╰─ t=2  1 µs       │ 1.2 ms  │ 1.5 µs │ 0.008 ms │ 10     │ 40\n";
        assert!(matches!(parse(table), Some(Reading::Time(time)) if time.0 == 4000.0));
        assert!(parse("b\n╰─ sort  (ignored) │ │ │ │ │\n").is_none());
    }

    #[test]
    fn a_tree_gives_whole_names() {
        let tree =
            "b\n├─ add\n│  ├─ t=1\n│  ╰─ t=2\nwords\n├─ off  (ignored)\n╰─ sort\n   ├─ u8\n   ╰─ u64\n\n";
        assert_eq!(leaves(tree), ["b::add", "b::sort::u8", "b::sort::u64"]);
    }
}
