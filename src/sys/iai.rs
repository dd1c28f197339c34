//! Everything that touches iai-callgrind.
//!
//! The bench executable plays three parts. Started with `JOB_VARIABLE` set, it is the benchmark
//! that iai-callgrind's `main!` defines. That starts `iai-callgrind-runner`, which is a link to
//! the same executable, so nothing has to be installed. The runner starts a worker under Valgrind.

use super::process::{self, Finished, Launch};
use super::scratch;
use anyhow::{Context, Result, anyhow};
use iai_callgrind::{
    Bench, BinaryBenchmark, BinaryBenchmarkConfig, BinaryBenchmarkGroup, Callgrind, Command, EntryPoint,
};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const JOB_VARIABLE: &str = "CONSTLAB_IAI_JOB";
const RUNNER: &str = "iai-callgrind-runner";

#[derive(Serialize, Deserialize)]
struct PendingJob {
    words: Vec<OsString>,
    environment: Vec<(OsString, OsString)>,
    entry_point: String,
    options: Vec<String>,
}

/// Runs a process under iai-callgrind. Also returns the folder, within `home`, that has the dumps.
pub fn run(
    launch: Launch<'_>,
    entry_point: &str,
    options: Vec<String>,
    home: &Path,
) -> Result<(Finished, PathBuf)> {
    let executable = process::own_executable()?;
    let links = scratch::folder()?;
    std::os::unix::fs::symlink(&executable, links.path().join(RUNNER))?;
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let search_path = std::env::join_paths(
        [links.path().to_owned()].into_iter().chain(std::env::split_paths(&search_path)),
    )?;
    let environment =
        launch.environment.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
    let job = PendingJob { words: launch.words, environment, entry_point: entry_point.to_owned(), options };
    let finished = Launch::new([executable], launch.limits)
        .with_variable("PATH", search_path)
        .with_variable(JOB_VARIABLE, serde_json::to_string(&job)?)
        .with_variable("IAI_CALLGRIND_HOME", home)
        // Otherwise the runner calls `setarch -R`, which Docker forbids by default.
        .with_variable("IAI_CALLGRIND_ALLOW_ASLR", "yes")
        .run()?;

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
    let PendingJob { words, environment, entry_point, options } =
        job.expect("`run` starts this process with a job");
    let mut callgrind = Callgrind::with_args(options);
    callgrind.entry_point(EntryPoint::Custom(entry_point));
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).envs(environment);
    let mut bench = Bench::new("calls");
    bench.config(BinaryBenchmarkConfig::default().tool(callgrind)).command(command);
    group.binary_benchmark(BinaryBenchmark::new("variant").bench(bench));
}
