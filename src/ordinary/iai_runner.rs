//! Runs processes under iai-callgrind.
//!
//! The bench executable plays three parts. Started with `JOBS_VARIABLE` set, it is the benchmark
//! that iai-callgrind's `main!` defines. That starts `iai-callgrind-runner`, which is a link to
//! the same executable, so nothing has to be installed. The runner starts a worker under Valgrind.

use anyhow::{Context, Result, anyhow};
use constlab_measure::os::process::{self, Launch, interrupt};
use constlab_measure::os::{scratch, system};
use iai_callgrind::{
    Bench, BinaryBenchmark, BinaryBenchmarkConfig, BinaryBenchmarkGroup, Callgrind, Command, EntryPoint,
};
use iai_callgrind_runner::error::Error;
use iai_callgrind_runner::runner::envs;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitStatus;

/// Names a file, since hundreds of jobs would not fit in a variable.
const JOBS_VARIABLE: &str = "CONSTLAB_IAI_JOBS";
const ASLR_VARIABLE: &str = "IAI_CALLGRIND_ALLOW_ASLR";
const RUNNER: &str = "iai-callgrind-runner";
/// The runner's exit status when a limit is broken.
const REGRESSED: i32 = 3;

/// One benchmark: a process, and the options that say what Callgrind counts in it.
#[derive(Serialize, Deserialize)]
pub struct Job {
    group: String,
    name: String,
    words: Vec<OsString>,
    environment: Vec<(OsString, OsString)>,
    options: Vec<String>,
}

impl Job {
    pub fn new([group, name]: [String; 2], launch: Launch<'_>, options: Vec<String>) -> Self {
        let environment =
            launch.environment.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        Self { group, name, words: launch.words, environment, options }
    }
}

/// Puts the jobs and the runner in `folder`. With these variables, this executable then runs them.
fn stage(jobs: &[Job], folder: &Path) -> Result<Vec<(&'static str, OsString)>> {
    system::link(process::own_executable()?.as_ref(), &folder.join(RUNNER))?;
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let search_path =
        std::env::join_paths([folder.to_owned()].into_iter().chain(std::env::split_paths(&search_path)))?;
    let file = folder.join("jobs.json");
    std::fs::write(&file, serde_json::to_vec(jobs)?).with_context(scratch::cannot_write)?;
    // Otherwise the runner calls `setarch -R`, which Docker forbids by default.
    let allows_aslr = std::env::var_os(ASLR_VARIABLE).unwrap_or("yes".into());
    Ok(vec![("PATH", search_path), (JOBS_VARIABLE, file.into()), (ASLR_VARIABLE, allows_aslr)])
}

/// Runs iai-callgrind with the user's flags, on the user's terminal. Each job leaves a `summary.json`.
pub fn run_in_the_open(jobs: &[Job], arguments: &[OsString]) -> Result<ExitStatus> {
    let folder = scratch::folder()?;
    let mut benchmark = std::process::Command::new(process::own_executable()?);
    benchmark.args(arguments).envs(stage(jobs, folder.path())?);
    benchmark.env("IAI_CALLGRIND_SAVE_SUMMARY", "json").env_remove("IAI_CALLGRIND_FILTER");
    // The installed runner's `main` would tell its colouring library this.
    match std::env::var(envs::IAI_CALLGRIND_COLOR).or(std::env::var(envs::CARGO_TERM_COLOR)).as_deref() {
        Ok("always") => _ = benchmark.env("CLICOLOR_FORCE", "1"),
        Ok("never") => _ = benchmark.env("NO_COLOR", "1"),
        _ => {}
    }
    let status = benchmark.status().context("cannot start iai-callgrind")?;
    interrupt::check()?;
    Ok(status)
}

/// Plays the benchmark's or the runner's part, if this process was started for one.
pub fn play_part(benchmark: fn()) -> Option<Result<()>> {
    if Path::new(&std::env::args_os().next()?).ends_with(RUNNER) {
        return Some(play_runner());
    }
    std::env::var_os(JOBS_VARIABLE)?;
    benchmark();
    Some(Ok(()))
}

fn play_runner() -> Result<()> {
    // It shows what a failed process said only through its log.
    env_logger::init_from_env(env_logger::Env::new().filter_or(envs::IAI_CALLGRIND_LOG, "warn"));
    iai_callgrind_runner::runner::run().map_err(|error| match error.downcast_ref() {
        Some(Error::RegressionError(_)) => std::process::exit(REGRESSED),
        _ => anyhow!("{error:#}"),
    })
}

/// Makes the jobs of this process the group's benchmarks.
pub fn add_pending_jobs(group: &mut BinaryBenchmarkGroup) {
    let read = || serde_json::from_slice(&std::fs::read(std::env::var_os(JOBS_VARIABLE)?).ok()?).ok();
    let jobs: Vec<Job> = read().expect("`stage` has written this process's jobs");
    for members in jobs.chunk_by(|one, next| one.group == next.group) {
        let mut benchmark = BinaryBenchmark::new(&*members[0].group);
        for job in members {
            let mut callgrind = Callgrind::with_args(&job.options);
            callgrind.entry_point(EntryPoint::None);
            let mut command = Command::new(&job.words[0]);
            command.args(&job.words[1..]).envs(job.environment.clone());
            let mut bench = Bench::new(&*job.name);
            bench.config(BinaryBenchmarkConfig::default().tool(callgrind)).command(command);
            benchmark.bench(bench);
        }
        group.binary_benchmark(benchmark);
    }
}
