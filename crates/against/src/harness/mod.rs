//! What the lab needs of a harness: to list its benchmarks, and to time some of them briefly.

mod criterion;
mod criterion_session;
mod divan;
mod libtest;
mod threads;

pub use threads::Threads;

use anyhow::Result;
use constlab_measure::engine::Placement;
use constlab_measure::os::files;
use constlab_measure::os::layouts::PADDING_VARIABLE;
use constlab_measure::os::process::{Finished, Launch, Limits};
use constlab_measure::record::units::Nanos;
use constlab_measure::record::{Failure, Verdict};
use constlab_revisions::Built;
use std::ffi::OsStr;
use std::io::Read;
use std::time::{Duration, Instant};

/// For what a target does before and between its benchmarks.
const SET_UP_LIMIT: Duration = Duration::from_secs(300);

pub trait Harness {
    fn name(&self) -> &'static str;

    /// The names that the filter matches, or all. The inner error is the executable's.
    fn list(&self, built: &Built, filter: Option<&str>) -> Result<Result<Vec<String>, Failure>>;

    /// One reading for each name, in any order. Nothing runs between two readings, so that another
    /// side can take its turn there.
    fn time<'a>(&'a self, process: Process<'a>, names: Vec<&'a str>) -> Readings<'a>;

    /// Whether `time` starts one process for all the names.
    fn shares_processes(&self) -> bool {
        false
    }
}

pub type Readings<'a> = Box<dyn Iterator<Item = Result<(&'a str, Reading)>> + 'a>;

#[derive(Clone)]
pub enum Reading {
    /// Of one iteration.
    Time(Nanos),
    /// It has no time, and that is no fault. This says why.
    LeftOut(String),
    Failed(Failure),
}

/// How one side's executable is to be started.
#[derive(Clone)]
pub struct Process<'a> {
    pub built: &'a Built,
    pub placement: Placement,
    /// For one benchmark.
    pub limit: Duration,
    pub threads: Threads,
}

/// A target's benchmarks.
pub struct Listing {
    pub names: Vec<String>,
    /// What a process takes that runs none of them.
    pub start_up: Duration,
}

impl<'a> Process<'a> {
    pub fn first(built: &'a Built) -> Self {
        Self { built, placement: Placement::default(), limit: SET_UP_LIMIT, threads: Threads::default() }
    }

    pub fn launch(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Launch<'a> {
        let Built { layouts, surroundings, .. } = self.built;
        let executable = &layouts[self.placement.layout % layouts.len()];
        let mut launch = Launch::new([executable], Limits::wall_only(self.limit))
            .with_variable("RUST_BACKTRACE", "0")
            .with_variable(PADDING_VARIABLE, "x".repeat(self.placement.padding_bytes));
        launch.words.extend(arguments.into_iter().map(|word| word.as_ref().to_owned()));
        surroundings.around(Launch { cores: self.threads.cores(self.placement), ..launch })
    }

    /// For a harness that prints its result, and has a process for each benchmark.
    fn read(&self, arguments: &[&str], parse: fn(&str) -> Option<Reading>) -> Result<Reading> {
        let finished = self.launch(arguments).run()?;
        self.threads.note(self.placement, &finished);
        let printed = files::end_of(finished.output().path(), 1 << 20);
        Ok(match finished.failure() {
            Some(failure) => Reading::Failed(failure),
            None => parse(&printed).unwrap_or(Reading::LeftOut("its harness printed no time".into())),
        })
    }
}

/// The harness that is linked into an executable. An unknown one is never started, since nobody knows
/// what it would do.
pub fn of(built: &Built) -> Result<Option<Box<dyn Harness>>> {
    let bytes = std::fs::read(&built.executable)?;
    // Each harness reads some variable of its own, whose name no optimiser removes.
    let reads = |variable: &str| memchr::memmem::find(&bytes, variable.as_bytes()).is_some();
    Ok(if reads(libtest::VARIABLE) {
        Some(Box::new(libtest::Libtest))
    } else if reads(criterion_session::PORT_VARIABLE) {
        Some(Box::new(criterion::Criterion::default()))
    } else if reads(divan::VARIABLE) {
        Some(Box::new(divan::Divan::default()))
    } else {
        None
    })
}

/// None if the target has nothing to time, or has an unknown harness, which the notes then say.
pub fn find(
    built: &Built,
    filters: &[String],
    notes: &mut Vec<String>,
) -> Result<Option<(Box<dyn Harness>, Listing)>> {
    let name = &built.target.name;
    let Some(harness) = of(built)? else {
        notes.push(format!(
            "{name}: Left out, since its harness is not criterion, divan, #[bench] or constlab."
        ));
        return Ok(None);
    };
    let listed = list(&*harness, built, filters)?;
    let listing =
        listed.map_err(|failure| anyhow::anyhow!("{name} cannot list its benchmarks: {failure}"))?;
    Ok((!listing.names.is_empty()).then_some((harness, listing)))
}

/// Those that match any of the filters, in the harness's order.
pub fn list(harness: &dyn Harness, built: &Built, filters: &[String]) -> Result<Result<Listing, Failure>> {
    let mut filters = Vec::from_iter(filters.iter().map(|filter| Some(&**filter)));
    filters.resize(filters.len().max(1), None);
    let mut listing = Listing { names: Vec::new(), start_up: Duration::ZERO };
    let mut seen = std::collections::HashSet::new();
    for filter in filters {
        let start = Instant::now();
        match harness.list(built, filter)? {
            Ok(names) => listing.names.extend(names.into_iter().filter(|name| seen.insert(name.clone()))),
            Err(failure) => return Ok(Err(failure)),
        }
        listing.start_up = start.elapsed();
    }
    Ok(Ok(listing))
}

/// The lines `NAME: benchmark` that a process printed. Criterion wrote `NAME: bench` up to 0.4.
pub fn listed_names(finished: &Finished) -> Result<Vec<String>> {
    let name =
        |line: &str| line.strip_suffix(": benchmark").or(line.strip_suffix(": bench")).map(str::to_owned);
    Ok(printed(finished)?.lines().filter_map(name).collect())
}

fn printed(finished: &Finished) -> Result<String> {
    let mut bytes = Vec::new();
    files::open(finished.output().path())?.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn listed_or_failure(finished: &Finished) -> Result<Result<Vec<String>, Failure>> {
    finished.failure().map_or_else(|| listed_names(finished).map(Ok), |failure| Ok(Err(failure)))
}

impl Reading {
    /// A harness may take its own overhead off, and leave nothing.
    fn of_nanos(nanos: f64) -> Self {
        Self::Time(Nanos::rounded(nanos.max(0.01)))
    }

    pub fn is_time_out(&self) -> bool {
        matches!(self, Self::Failed(failure) if failure.verdict == Verdict::TimeLimit)
    }
}
