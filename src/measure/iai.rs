//! Everything that touches iai-callgrind.
//!
//! The bench executable plays three parts. Started with `JOB_VARIABLE` set, it is the benchmark
//! that iai-callgrind's `main!` defines. That starts `iai-callgrind-runner`, which is a link to
//! the same executable, so nothing has to be installed. The runner starts a worker under Valgrind.

use super::effort::HANG_LIMIT;
use crate::process::{self, Finished, Limits};
use crate::worker::{ENTRY_POINT, ENVIRONMENT};
use anyhow::{Context, Result, anyhow};
use iai_callgrind::{
    Bench, BinaryBenchmark, BinaryBenchmarkConfig, BinaryBenchmarkGroup, Callgrind, Command, EntryPoint,
};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const JOB_VARIABLE: &str = "CONSTLAB_IAI_JOB";
const RUNNER: &str = "iai-callgrind-runner";

/// Defines `main` for a bench target (`harness = false`) over the given [`Lab`](crate::Lab), and
/// installs the global allocator that measures peak memory.
///
/// `cargo bench [-- FILTER] [--quick]` then verifies, times, counts and ranks every variant, and
/// writes `reports/latest/`.
#[macro_export]
macro_rules! bench_main {
    ($lab:expr) => {
        #[global_allocator]
        static HEAP: $crate::__private::CountingAllocator = $crate::__private::CountingAllocator;

        mod constlab_iai {
            use $crate::__private::iai_callgrind::{binary_benchmark_group, main};

            binary_benchmark_group!(
                name = lab;
                benchmarks = |group: &mut BinaryBenchmarkGroup| $crate::__private::add_pending_job(group)
            );
            main!(binary_benchmark_groups = lab);

            pub fn benchmark() {
                main();
            }
        }

        fn main() -> ::std::process::ExitCode {
            $crate::__private::bench_main(&$lab, constlab_iai::benchmark)
        }
    };
}

#[derive(Serialize, Deserialize)]
struct PendingJob {
    words: Vec<OsString>,
    options: Vec<String>,
}

/// Runs `words` under iai-callgrind. Also returns the folder, within `home`, that has the dumps.
pub fn run(words: &[OsString], options: Vec<String>, home: &Path) -> Result<(Finished, PathBuf)> {
    let executable = process::own_executable()?;
    let links = process::scratch_folder()?;
    std::os::unix::fs::symlink(&executable, links.path().join(RUNNER))?;
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let search_path = std::env::join_paths(
        [links.path().to_owned()].into_iter().chain(std::env::split_paths(&search_path)),
    )?;
    let job = serde_json::to_string(&PendingJob { words: words.to_vec(), options })?;
    let environment =
        [("PATH", search_path), (JOB_VARIABLE, job.into()), ("IAI_CALLGRIND_HOME", home.into())];
    let finished = process::run(&[executable], &environment, None, Limits::wall_only(HANG_LIMIT))?;

    // There is one benchmark, at the end of a chain of folders named for package, target and group.
    let subfolder = |folder: &PathBuf| {
        folder.read_dir().ok()?.flatten().map(|entry| entry.path()).find(|path| path.is_dir())
    };
    let dumps =
        std::iter::successors(Some(home.to_owned()), subfolder).last().context("the chain starts at home")?;
    Ok((finished, dumps))
}

/// Plays the benchmark's or the runner's part, if this process was started for one.
pub fn play_part(benchmark: fn()) -> Option<Result<()>> {
    if Path::new(&std::env::args_os().next()?).ends_with(RUNNER) {
        return Some(iai_callgrind_runner::runner::run().map_err(|error| anyhow!("{error:#}")));
    }
    std::env::var_os(JOB_VARIABLE)?;
    benchmark();
    Some(Ok(()))
}

/// Makes the job of this process the group's one benchmark.
pub fn add_pending_job(group: &mut BinaryBenchmarkGroup) {
    let job = std::env::var(JOB_VARIABLE).ok().and_then(|job| serde_json::from_str(&job).ok());
    let PendingJob { words, options } = job.expect("`run` starts this process with a job");
    let mut callgrind = Callgrind::with_args(options);
    callgrind.entry_point(EntryPoint::Custom(ENTRY_POINT.to_owned()));
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).envs(ENVIRONMENT);
    let mut bench = Bench::new("calls");
    bench.config(BinaryBenchmarkConfig::default().tool(callgrind)).command(command);
    group.binary_benchmark(BinaryBenchmark::new("variant").bench(bench));
}
