//! Variants run in workers: fresh copies of this executable that do one job each.
//!
//! So a variant that panics or hangs becomes a result row, and no
//! measurement inherits its addresses or the allocator's state from another.

mod checked;
mod counted;
mod described;
mod forked;
mod history;
mod pace;
mod sampled;
mod timed;

pub use checked::{Answers, Checked, Suite};
use constlab_measure::record::{Failure, Verdict, from_json};
pub use counted::{Count, WarmUp};
pub use described::{Describe, Description, is_this_version};
pub use forked::{CountEach, Counted, Part};
pub use history::{History, LONG_RUN};
pub use pace::Pace;
use pace::WARM_UP_BELOW;
pub use sampled::Repeat;
pub use timed::{Entry, RUN_TIME, Time};

use super::problem::{AnyProblem, AnyVariant, Calls, Case, Lab, Rotation, find_by_name};
use anyhow::{Context, Result, bail};
use constlab_measure::engine::{Recipe, Test};
use constlab_measure::os::console::tell;
use constlab_measure::os::layouts::PADDING_VARIABLE;
use constlab_measure::os::process::{Finished, Launch, Limits};
use constlab_measure::os::scratch;
use constlab_revisions::Surroundings;
use constlab_variants::common::cpu::VectorPath;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::ffi::{OsStr, OsString};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

pub const FLAG: &str = "--constlab-worker";
const JOB_FILE: &str = "job.json";
const REPLY_FILE: &str = "reply.json";

pub const ENTRY_POINT: &str = "constlab_watched_calls";

/// Callgrind and the sampler find the calls by this name, and leave out the rest, such as making the input.
/// They share it, since the optimiser would merge two such functions and only one name would be seen.
#[unsafe(no_mangle)]
#[inline(never)]
fn constlab_watched_calls(calls: &mut dyn Calls, count: u64) {
    calls.make(count);
    // Keeps the call above from becoming a jump.
    std::hint::black_box(());
}

pub trait Job: Serialize + DeserializeOwned {
    const KIND: &'static str;
    type Reply: Serialize + DeserializeOwned;

    /// Runs in the worker.
    fn work(self, subject: &Subject<'_>) -> Result<Self::Reply>;
}

/// What a job works on.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    problem: &'a AnyProblem,
    /// None for the oracle.
    variant: Option<&'a AnyVariant>,
    /// The job's own temporary folder.
    folder: &'a Path,
}

impl<'a> Subject<'a> {
    fn variant(&self) -> Result<&'a AnyVariant> {
        self.variant.context("the oracle only answers")
    }

    /// Making them is outside every figure.
    fn cases(&self, inputs: &Inputs) -> Result<Vec<Case>> {
        match inputs {
            Inputs::Generated(recipe) => {
                Ok(self.problem.generator(&recipe.generator)?.cases(&recipe.sizes, recipe.seed))
            }
            Inputs::File(path) => self.problem.read_file(path, None),
        }
    }

    fn rotation(&self, inputs: &Inputs) -> Result<Rotation<'a>> {
        Ok(match inputs {
            Inputs::Generated(recipe) => {
                Rotation::of_kind(self.variant()?, self.problem.generator(&recipe.generator)?, recipe.clone())
            }
            Inputs::File(_) => Rotation::of_cases(self.variant()?, self.cases(inputs)?),
        })
    }
}

/// Where a worker gets its cases.
#[derive(PartialEq, Serialize, Deserialize)]
pub enum Inputs {
    Generated(Recipe),
    File(PathBuf),
}

impl From<&Test> for Inputs {
    fn from(test: &Test) -> Self {
        test.recipe.clone().map_or_else(|| Self::File(test.input.path().to_owned()), Self::Generated)
    }
}

/// Who is to do a job, and how.
pub struct Worker<'a> {
    pub executable: &'a Path,
    pub surroundings: Option<&'a Surroundings>,
    pub problem: &'a str,
    pub variant: Option<&'a str>,
    pub widest_path: VectorPath,
    pub padding_bytes: usize,
    pub has_fresh_pages: bool,
    pub limits: Limits,
}

impl<'a> Worker<'a> {
    pub fn prepare<J: Job>(&self, job: &J) -> Result<(Launch<'a>, PendingJob<J>)> {
        let folder = scratch::folder()?;
        std::fs::write(folder.path().join(JOB_FILE), serde_json::to_vec(job)?)
            .with_context(scratch::cannot_write)?;
        let variant = serde_json::to_string(&self.variant)?;
        let arguments = [FLAG, J::KIND, self.problem, &variant, self.widest_path.name()].map(OsStr::new);
        let words =
            [self.executable.as_os_str()].into_iter().chain(arguments).chain([folder.path().as_os_str()]);
        let mut launch = Launch::new(words, self.limits)
            .with_variable("RUST_BACKTRACE", "0")
            .with_variable(PADDING_VARIABLE, "x".repeat(self.padding_bytes));
        if self.has_fresh_pages {
            // glibc otherwise raises this threshold as blocks are freed, and repeated calls would
            // stop paying for the fresh pages that a judge's single run pays for.
            launch = launch.with_variable("MALLOC_MMAP_THRESHOLD_", "131072");
        }
        if let Some(surroundings) = self.surroundings {
            launch = surroundings.around(launch);
        }
        Ok((launch, PendingJob { folder: Arc::new(folder), job: PhantomData }))
    }

    /// The inner error is the variant's fault.
    pub fn ask<J: Job>(&self, job: &J) -> Result<Result<J::Reply, Failure>> {
        let (launch, pending) = self.prepare(job)?;
        pending.reply(&launch.run()?)
    }
}

/// Where a job is written down, and where its reply will be.
pub struct PendingJob<J> {
    folder: Arc<TempDir>,
    job: PhantomData<J>,
}

impl<J: Job> PendingJob<J> {
    pub fn reply(&self, finished: &Finished) -> Result<Result<J::Reply, Failure>> {
        let written = || read_reply(&self.folder.path().join(REPLY_FILE));
        finished.failure().map_or_else(written, |failure| Ok(Err(failure)))
    }
}

fn read_reply<R: DeserializeOwned>(file: &Path) -> Result<Result<R, Failure>> {
    Ok(match std::fs::read(file) {
        Ok(reply) => Ok(from_json(&reply)?),
        Err(_) => Err(Failure::new(Verdict::RuntimeError, "it ended the process before it had answered")),
    })
}

pub fn main(lab: &Lab, arguments: &[OsString]) -> Result<()> {
    fn serve<J: Job>(subject: &Subject<'_>) -> Result<()> {
        let job: J = from_json(&std::fs::read(subject.folder.join(JOB_FILE))?)?;
        // The padding has shifted the stack already, and this copy of it shifts the heap.
        let _padding = std::hint::black_box(std::env::var_os(PADDING_VARIABLE));
        Ok(std::fs::write(subject.folder.join(REPLY_FILE), serde_json::to_vec(&job.work(subject)?)?)?)
    }

    if arguments == [described::VERSION_QUESTION] {
        return crate::cli::print(described::version()).map(drop);
    }
    let [kind, problem, variant, widest, folder] = arguments else {
        bail!("{FLAG} is for the lab's own use")
    };
    limit_vector_path(&widest.to_string_lossy())?;
    let problem = match lab.problem(&problem.to_string_lossy()) {
        Err(_) if kind == Describe::KIND => {
            return Ok(std::fs::write(Path::new(folder).join(REPLY_FILE), "null")?);
        }
        found => found?,
    };
    let variant: Option<String> = from_json(variant.as_encoded_bytes())?;
    let variant = variant.map(|name| problem.variant(&name)).transpose()?;
    let subject = Subject { problem, variant, folder: Path::new(folder) };
    std::panic::set_hook(Box::new(|panic| tell(panic)));
    match &*kind.to_string_lossy() {
        Suite::KIND => serve::<Suite>(&subject),
        Answers::KIND => serve::<Answers>(&subject),
        Time::KIND => serve::<Time>(&subject),
        History::KIND => serve::<History>(&subject),
        Describe::KIND => serve::<Describe>(&subject),
        Count::KIND => serve::<Count>(&subject),
        CountEach::KIND => serve::<CountEach>(&subject),
        Repeat::KIND => serve::<Repeat>(&subject),
        kind => bail!("there is no job {kind:?}"),
    }
}

pub fn limit_vector_path(name: &str) -> Result<()> {
    find_by_name(&VectorPath::ALL, |path| path.name(), "vector path", name)?.set_limit();
    Ok(())
}

fn vector_path_used() -> Option<String> {
    VectorPath::take_last_used().map(|path| path.name().to_owned())
}
