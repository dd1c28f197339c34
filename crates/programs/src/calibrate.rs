//! Tests the timing on this machine, with races whose true result is known.

use super::contender::ProgramContender;
use super::toolchain::Executable;
use crate::built_in::{BuiltIn, Catalog};
use anyhow::{Context, Result, bail};

use constlab_measure::engine::{Engine, Experiment, Goal, Judge, Plan, Test, borrowed};
use constlab_measure::os::console::Progress;
use constlab_measure::os::console::stage;
use constlab_measure::os::machine::cores;
use constlab_measure::os::process::{Limits, own_executable};
use constlab_measure::os::scratch::Stored;
use constlab_measure::stats::Fit;
use std::ffi::OsString;
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The first argument that makes the lab's executable the raced process.
pub const FLAG: &str = "--constlab-workload";
const PROGRAM_TIME: Duration = Duration::from_millis(25);
/// The work is a multiple of this many units, so that half a percent more is whole units too.
const UNIT_STEP: u64 = 200;

/// What `calibrate` was asked.
pub struct Request<'a> {
    /// Its default variant is the work. With none, the work is a chain of multiplications.
    pub problem: Option<&'a dyn BuiltIn>,
    pub trials: u64,
    /// Of each race.
    pub budget: Duration,
    /// The share of extra work to find, on an idle machine and on a busy one.
    pub extra: [f64; 2],
}

/// Races of two identical programs, and a third that does more.
pub struct Series {
    pub is_busy: bool,
    pub extra: f64,
    /// Races in which the identical two shared a rank.
    pub ties: u64,
    /// Races in which the third ranked below both.
    pub found: u64,
    /// The third's time over the first's, in each race.
    pub ratios: Vec<f64>,
    pub time: Duration,
}

impl Series {
    /// Whether 19 races in 20 tied the twins, and 18 found the extra work.
    pub fn holds(&self) -> bool {
        let trials = self.ratios.len() as u64;
        20 * self.ties >= 19 * trials && 20 * self.found >= 18 * trials
    }
}

/// One series on an idle machine, and one on a busy one.
pub fn calibrate(request: &Request<'_>) -> Result<[Series; 2]> {
    let (start, sample) = (Instant::now(), 10 * UNIT_STEP);
    work(request.problem, sample)?;
    let units = (sample as f64 * PROGRAM_TIME.div_duration_f64(start.elapsed())) as u64;
    let units = (units + UNIT_STEP / 2).max(UNIT_STEP) / UNIT_STEP * UNIT_STEP;
    Ok([series(request, units, false)?, with_other_cores_busy(|| series(request, units, true))?])
}

fn series(request: &Request<'_>, units: u64, is_busy: bool) -> Result<Series> {
    let more = (units as f64 * request.extra[usize::from(is_busy)]).round() as u64;
    let program = |(name, units): (&str, u64)| {
        let arguments = [FLAG.to_owned(), units.to_string()]
            .into_iter()
            .chain(request.problem.map(|one| one.name().to_owned()));
        let executable = Executable::ready(
            own_executable()?.into(),
            arguments.map(OsString::from).collect(),
            String::new(),
        );
        Ok(ProgramContender::new(name.to_owned(), Ok(executable), Limits::HELPER, None))
    };
    let contenders = [("one", units), ("twin", units), ("more", units + more)]
        .map(program)
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    let (start, extra) = (Instant::now(), more as f64 / units as f64);
    let mut series = Series { is_busy, extra, ties: 0, found: 0, ratios: Vec::new(), time: Duration::ZERO };
    let bar = stage(
        format_args!("racing with the other cores {}", if is_busy { "busy" } else { "idle" }),
        request.trials as usize,
    );
    for seed in bar.over(1..=request.trials) {
        let (mut engine, mut experiment) = (
            Engine::new(borrowed(&contenders), Judge::new(&constlab_measure::engine::Cases)),
            Experiment::default(),
        );
        engine.check(
            &mut experiment,
            vec![Test::new("none", "", Stored::of("")?)?],
            &engine.sound(),
            &Progress::hidden(),
        )?;
        engine.time(&mut experiment, &Goal::default(), &Plan::silent(request.budget, seed))?;
        let fit = Fit::of(&experiment.board);
        let ranking = fit.ranking();
        let [Some(one), Some(twin), Some(more)] =
            ["one", "twin", "more"].map(|name| ranking.iter().find(|row| row.name == name))
        else {
            bail!("the workload failed")
        };
        series.ties += u64::from(one.rank == twin.rank);
        series.found += u64::from(more.rank > one.rank.max(twin.rank));
        series.ratios.push(fit.ratio_of_worst(more.worst, one.worst).estimate);
    }
    Ok(Series { time: start.elapsed() / request.trials as u32, ..series })
}

/// The process that is raced. Its arguments are the units of work, and perhaps a problem.
pub fn workload(catalog: &dyn Catalog, arguments: &[OsString]) -> Result<()> {
    let units = arguments.first().and_then(|units| units.to_str()?.parse().ok());
    let problem = arguments.get(1).map(|name| catalog.built_in(&name.to_string_lossy())).transpose()?;
    work(problem, units.with_context(|| format!("{FLAG} is for the lab's own use"))?)
}

fn work(problem: Option<&dyn BuiltIn>, units: u64) -> Result<()> {
    if let Some(problem) = problem {
        problem.work(units)?;
    } else {
        let step = |state: u64, _| state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(state >> 29);
        black_box((0..units * 5000).fold(black_box(1), step));
    }
    Ok(())
}

/// Runs `work` while all the other cores churn through memory.
fn with_other_cores_busy<T>(work: impl FnOnce() -> T) -> T {
    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for _ in 1..cores().max(2) {
            scope.spawn(|| {
                let mut memory = vec![1u64; 1 << 22];
                while !done.load(Ordering::Relaxed) {
                    black_box(&mut memory).iter_mut().for_each(|word| *word = word.wrapping_mul(3));
                }
            });
        }
        let result = work();
        done.store(true, Ordering::Relaxed);
        result
    })
}
