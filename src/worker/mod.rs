//! Variants run in workers: fresh copies of this executable that do one job each.
//!
//! So a variant that panics or hangs becomes a result row, criterion stays silent, and no
//! measurement inherits the allocator's state from another.

mod counted;
pub mod heap;
mod probe;
mod timed;

pub use counted::{CountedCalls, ENTRY_POINT, SIMULATED_CACHE_BYTES};
pub use probe::Probe;
pub use timed::{Pairs, Side, Time, Timer};

use crate::Lab;
use crate::problem::{AnyProblem, Case};
use crate::process::{self, Finished, Limits};
use crate::record::{Failure, Verdict};
use crate::variants::common::cpu::VectorPath;
use crate::verify::Suite;
use anyhow::{Result, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

pub const FLAG: &str = "--constlab-worker";
const JOB_FILE: &str = "job.json";
const REPLY_FILE: &str = "reply.json";

/// glibc otherwise raises this threshold as blocks are freed, and repeated calls would stop paying
/// for the fresh pages that a judge's single run pays for.
pub const ENVIRONMENT: [(&str, &str); 2] = [("MALLOC_MMAP_THRESHOLD_", "131072"), ("RUST_BACKTRACE", "0")];

pub trait Job: Serialize + DeserializeOwned {
    const KIND: &'static str;
    type Reply: Serialize + DeserializeOwned;

    /// Runs in the worker. `folder` is its own, and temporary.
    fn work(self, problem: &AnyProblem, folder: &Path) -> Result<Self::Reply>;
}

/// Where a worker gets an input. Making it is outside every figure.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Source {
    Generated { generator: String, sizes: Vec<usize>, seed: u64 },
    File(PathBuf),
}

impl Source {
    pub fn cases(&self, problem: &AnyProblem) -> Result<Vec<Case>> {
        match self {
            Self::Generated { generator, sizes, seed } => {
                Ok(problem.generator(generator)?.cases(sizes, *seed))
            }
            Self::File(path) => problem.read_file(path, None),
        }
    }
}

/// A job that is written down, and the command that does it.
pub struct Ticket {
    pub words: Vec<OsString>,
    pub folder: TempDir,
}

impl Ticket {
    pub fn new<J: Job>(problem: &str, job: &J, widest: VectorPath) -> Result<Self> {
        let folder = process::scratch_folder()?;
        std::fs::write(folder.path().join(JOB_FILE), serde_json::to_vec(job)?)?;
        let mut words = vec![process::own_executable()?];
        words.extend([FLAG, J::KIND, problem, widest.name()].map(OsString::from));
        words.push(folder.path().into());
        Ok(Self { words, folder })
    }

    pub fn reply<J: Job>(&self, finished: &Finished) -> Result<Result<J::Reply, Failure>> {
        if let Some(failure) = finished.failure() {
            return Ok(Err(failure));
        }
        Ok(match std::fs::read(self.folder.path().join(REPLY_FILE)) {
            Ok(reply) => Ok(serde_json::from_slice(&reply)?),
            Err(_) => Err(Failure::new(Verdict::RuntimeError, "it ended the process before it had answered")),
        })
    }
}

/// The inner error is the variant's fault, and the outer one the lab's or an interrupt.
pub fn ask<J: Job>(problem: &AnyProblem, job: &J, limit: Duration) -> Result<Result<J::Reply, Failure>> {
    ask_on_path(problem, job, limit, VectorPath::current())
}

pub fn ask_on_path<J: Job>(
    problem: &AnyProblem,
    job: &J,
    limit: Duration,
    widest: VectorPath,
) -> Result<Result<J::Reply, Failure>> {
    let ticket = Ticket::new(problem.spec.name, job, widest)?;
    ticket.reply::<J>(&process::run(&ticket.words, &environment(), None, Limits::wall_only(limit))?)
}

pub fn environment() -> Vec<(&'static str, OsString)> {
    ENVIRONMENT.iter().map(|&(name, value)| (name, value.into())).collect()
}

pub fn main(lab: &Lab, arguments: &[OsString]) -> Result<()> {
    fn serve<J: Job>(problem: &AnyProblem, folder: &Path) -> Result<()> {
        let job: J = serde_json::from_slice(&std::fs::read(folder.join(JOB_FILE))?)?;
        Ok(std::fs::write(folder.join(REPLY_FILE), serde_json::to_vec(&job.work(problem, folder)?)?)?)
    }

    let [kind, problem, widest, folder] = arguments else { bail!("{FLAG} is for the lab's own use") };
    limit_vector_path(&widest.to_string_lossy())?;
    let (problem, folder) = (lab.problem(&problem.to_string_lossy())?, Path::new(folder));
    std::panic::set_hook(Box::new(|panic| crate::console::tell(panic)));
    match &*kind.to_string_lossy() {
        Suite::KIND => serve::<Suite>(problem, folder),
        Probe::KIND => serve::<Probe>(problem, folder),
        Time::KIND => serve::<Time>(problem, folder),
        Pairs::KIND => serve::<Pairs>(problem, folder),
        CountedCalls::KIND => serve::<CountedCalls>(problem, folder),
        kind => bail!("there is no job {kind:?}"),
    }
}

pub fn limit_vector_path(name: &str) -> Result<()> {
    crate::problem::find_by_name(&VectorPath::ALL, |path| path.name(), "vector path", name)?.set_limit();
    Ok(())
}

fn vector_path_used() -> Option<String> {
    VectorPath::take_last_used().map(|path| path.name().to_owned())
}
