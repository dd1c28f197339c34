//! Builds candidates and has the engine check and time them, within one budget for everything.

mod admission;
mod conditional;
mod schedule;
mod vetting;

pub use vetting::{Cost, Fault, Withdrawn};

use super::edits::SourceEdit;
use super::knobs::{Candidate, Grid, Knobs};
use super::search::{Claim, Trials};
use crate::contender::{Patience, ProgramContender};
use crate::setup::Setup;
use crate::toolchain::Built;
use anyhow::Result;

use constlab_measure::engine::{Contender, Engine, Experiment, Goal, Plan, Precision, Test, borrowed};
use constlab_measure::os::console::Progress;
use constlab_measure::os::console::tell;
use constlab_measure::os::machine::on_all_cores;
use constlab_measure::record::text::listed_briefly;
use constlab_measure::record::units::{Bytes, Nanos};
use constlab_measure::record::{Board, Failure};
use constlab_measure::stats::{Fit, Ratio};
use constlab_profile::record::Profile;
use itertools::Itertools;
use schedule::{FEWEST_RUNS, LATE_SHARE};
use std::collections::HashMap;
use std::time::{Duration, Instant};
use vetting::Probe;

const MOST_SCREENING_RUNS: usize = 12;
const MOST_CLOSE_RUNS: usize = 60;
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct OriginalFailed(pub Failure);

pub struct Bench<'a> {
    setup: &'a Setup<'a>,
    pub knobs: Knobs<'a>,
    pub grid: Grid,
    budget: Duration,
    deadline: Instant,
    seed: u64,
    builds: HashMap<Candidate, Built>,
    /// What one more build is expected to add, when several are made at once.
    build_time: Duration,
    /// And when it is made alone, as for weighing a change.
    lone_build_time: Duration,
    /// What every candidate runs on: the small tests, and the slowest of the others.
    tests: Vec<Test>,
    /// Every input that the original has answered. Only the winner runs on them all.
    probes: Vec<Probe>,
    /// So many of those were given, and the rest are fresh.
    given_inputs: usize,
    /// What the candidate that was last vetted took on each of those, by the input's digest.
    last_costs: HashMap<String, Cost>,
    /// The `--n` of fresh inputs.
    size: Option<usize>,
    /// The original's time on the large inputs that are not among `tests`.
    spare_time: Duration,
    /// The latest time of each candidate on each input that is timed.
    times: HashMap<Candidate, Vec<Duration>>,
    pub failures: Vec<Failed>,
    pub has_seen_output: bool,
}

/// A candidate that did not build, crashed or gave another answer.
pub struct Failed {
    pub candidate: Candidate,
    pub failure: Failure,
    /// It has an edit that the candidate beside it lacked. Otherwise only its values or pragmas were new.
    pub is_edits_fault: bool,
}

/// The original and the winner, each on its slowest input.
pub struct LastMeasurement {
    pub gain: Ratio,
    pub times: [Nanos; 2],
    pub peaks: Option<[Bytes; 2]>,
}

impl<'a> Bench<'a> {
    pub fn new(setup: &'a Setup<'a>, knobs: Knobs<'a>, request: &super::Request, start: Instant) -> Self {
        Self {
            setup,
            grid: knobs.grid(),
            knobs,
            budget: request.budget,
            deadline: start + request.budget,
            seed: request.selection.seed,
            size: request.selection.n,
            builds: HashMap::new(),
            build_time: Duration::ZERO,
            lone_build_time: Duration::ZERO,
            tests: Vec::new(),
            probes: Vec::new(),
            given_inputs: 0,
            last_costs: HashMap::new(),
            spare_time: Duration::ZERO,
            times: HashMap::new(),
            failures: Vec::new(),
            has_seen_output: false,
        }
    }

    /// Before the search begins.
    pub fn add_edits(&mut self, edits: &[SourceEdit], profile: &Profile) {
        self.knobs.add_edits(edits, profile);
        self.grid = self.knobs.grid();
        self.builds = self.builds.drain().map(|(_, built)| (self.grid.original.clone(), built)).collect();
        self.times = self.times.drain().map(|(_, times)| (self.grid.original.clone(), times)).collect();
    }

    /// What one more candidate would have taken.
    pub fn cost(&self) -> String {
        let [build, run] = [self.lone_build_time, self.slowest(&self.grid.original)].map(Nanos::from);
        format!("a build takes {build} and a run {run}")
    }

    fn program(&self, candidate: &Candidate) -> ProgramContender {
        // A program that is over the judge's limit is the one that most needs tuning.
        let limits = self.setup.limits.with_time(self.setup.limits.time().max(self.budget / 4));
        ProgramContender::new(
            self.knobs.name(candidate),
            self.builds[candidate].clone(),
            limits,
            self.setup.file_io.clone(),
        )
    }

    pub fn candidates_tried(&self) -> usize {
        self.builds.len() - 1
    }

    /// Of a winner that has just been vetted, from runs that had no part in choosing it. None if it fails.
    pub fn measure_afresh(&mut self, winner: &Candidate) -> Result<Option<LastMeasurement>> {
        tell(format_args!("measuring {} against the original", self.knobs.name(winner)));
        self.build(&[winner])?;
        // A change may have made another input the worst.
        let large =
            self.probes[..self.given_inputs].iter().map(|probe| &probe.test).filter(|test| test.is_timed);
        let slowest = large.max_by_key(|test| self.last_costs.get(&test.about.digest).map(|cost| cost.time));
        let tests =
            self.timed_tests().into_iter().chain(slowest.cloned()).unique_by(|test| test.about.name.clone());
        let (original, tests) = (self.grid.original.clone(), tests.collect());
        let end = self.deadline.max(Instant::now() + self.last_measuring_time(winner));
        let timing = Timing { precision: closely(0.1), end, most_runs: MOST_CLOSE_RUNS };
        let board = self.run(&[&original, winner], tests, Duration::MAX, Some(timing))?.board;
        let fit = Fit::of(&board);
        let [old, new] = [&original, winner].map(|one| fit.worst(&self.knobs.name(one)));
        let peak = |one| board.cells_of(&self.knobs.name(one)).filter_map(|cell| cell.peak).max();
        Ok(old.zip(new).map(|(old, new)| LastMeasurement {
            gain: fit.ratio_of_worst(old, new),
            times: [old.time, new.time],
            peaks: peak(&original).zip(peak(winner)).map(Into::into),
        }))
    }

    fn timed_tests(&self) -> Vec<Test> {
        self.tests.iter().filter(|test| test.is_timed).cloned().collect()
    }

    fn build(&mut self, candidates: &[&Candidate]) -> Result<()> {
        let new: Vec<_> = candidates.iter().copied().filter(|&one| !self.builds.contains_key(one)).collect();
        let (start, knobs, toolchain) = (Instant::now(), &self.knobs, &self.setup.toolchain);
        // The original is profiled. Line tables leave its code as it is.
        let flags = if self.builds.is_empty() { knobs.source.language.line_flags } else { "" };
        let package = self.setup.package.as_deref();
        let builds =
            on_all_cores(&new, |one| knobs.source.build(&knobs.text(one), toolchain, package, flags));
        if new.len() > 1 || self.builds.is_empty() {
            self.build_time = start.elapsed() / new.len() as u32;
        }
        for (candidate, built) in new.into_iter().zip(builds) {
            self.builds.insert(candidate.clone(), built?);
        }
        Ok(())
    }

    /// Checks built candidates, and times those that pass. A check longer than `patience` is given up.
    fn run(
        &mut self,
        candidates: &[&Candidate],
        tests: Vec<Test>,
        patience: Duration,
        timing: Option<Timing>,
    ) -> Result<Experiment> {
        let contender = |(index, &candidate): (usize, &&Candidate)| {
            let program = self.program(candidate);
            let is_hurried = index > 0 && patience < program.limits.time();
            if is_hurried { program.with_patience(Patience::Shorter(patience)) } else { program }
        };
        let contenders: Vec<_> = candidates.iter().enumerate().map(contender).collect();
        let mut engine = Engine::new(borrowed(&contenders), self.setup.judge(&[])?);
        let (mut experiment, entered) = (Experiment::default(), engine.sound());
        engine.check(&mut experiment, tests, &entered, &Progress::hidden())?;
        if let Some(Timing { precision, end, most_runs }) =
            timing.filter(|_| !experiment.board.cells.is_empty())
        {
            self.seed = self.seed.wrapping_add(1);
            let plan = Plan {
                precision,
                most_rounds: most_runs,
                ..Plan::silent(end.saturating_duration_since(Instant::now()), self.seed)
            };
            engine.time(&mut experiment, &Goal::default(), &plan)?;
            for (&candidate, runner) in
                candidates.iter().zip(&contenders).filter(|(_, one)| experiment.board.has(one.name()))
            {
                let times = experiment.board.cells_of(runner.name()).map(|cell| cell.rough_time().duration());
                self.times.insert(candidate.clone(), times.collect());
            }
        }
        self.has_seen_output |= engine.judge.has_seen_output;
        for (&candidate, info) in candidates.iter().zip(engine.infos()) {
            match info.failure {
                Some(failure) if *candidate == self.grid.original => {
                    return Err(OriginalFailed(failure).into());
                }
                Some(failure) if candidate == candidates[0] => {
                    self.note_failure(candidate, &self.grid.original.clone(), failure)
                }
                Some(failure) => self.note_failure(candidate, candidates[0], failure),
                None => {}
            }
        }
        Ok(experiment)
    }

    fn note_failure(&mut self, candidate: &Candidate, beside: &Candidate, failure: Failure) {
        if !self.has_failed(candidate) {
            let is_edits_fault = self.knobs.adds_an_edit(candidate, beside);
            self.failures.push(Failed { candidate: candidate.clone(), failure, is_edits_fault });
        }
    }

    /// The time of `over` divided by that of each of `under`, on their slowest inputs.
    fn ratios(&self, board: &Board, over: &Candidate, under: &[Candidate]) -> Vec<Option<Ratio>> {
        let fit = Fit::of(board);
        let worst = |candidate| fit.worst(&self.knobs.name(candidate));
        under.iter().map(|under| Some(fit.ratio_of_worst(worst(over)?, worst(under)?))).collect()
    }
}

impl Trials for Bench<'_> {
    fn room(&self, leader: &Candidate) -> usize {
        let runs = self.screening_time(leader);
        let room =
            self.left_for_searching(leader).saturating_sub(runs).div_duration_f64(self.build_time + runs);
        // What is kept for weighing is of no use until something has been tried.
        (room as usize)
            .max(usize::from(self.candidates_tried() == 0 && self.left() > self.build_time + runs / 2))
    }

    fn screen(&mut self, leader: &Candidate, challengers: &[Candidate]) -> Result<Vec<Option<Ratio>>> {
        let names: Vec<_> = challengers.iter().map(|one| self.knobs.difference(leader, one)).collect();
        tell(format_args!("trying {}", listed_briefly(&names)));
        let (all, start): (Vec<_>, _) =
            (std::iter::once(leader).chain(challengers).collect(), Instant::now());
        self.build(&all)?;
        // Runs are worth as much time as the builds took. The engine spends it on the first places.
        let wanted = start.elapsed().max(self.screening_time(leader).mul_f64(1.5 * all.len() as f64));
        let precision = Precision { finest: 0.02, widest: 0.1, ..Precision::default() };
        let end = Instant::now() + wanted.min(self.left_for_searching(leader));
        let patience = self.patience(leader);
        let timing = Timing { precision, end, most_runs: MOST_SCREENING_RUNS };
        let experiment = self.run(&all, self.tests.clone(), patience, Some(timing))?;
        Ok(self.ratios(&experiment.board, leader, challengers))
    }

    fn weigh(&mut self, with: &Candidate, without: &Candidate, claim: Claim) -> Result<Option<Ratio>> {
        let Claim { waiting, is_urgent } = claim;
        let spare = |bench: &Self| {
            bench
                .left()
                .saturating_sub(bench.kept_for_the_last(with) + bench.kept_for_conditional_edits(with))
        };
        let build_time =
            if self.builds.contains_key(without) { Duration::ZERO } else { self.lone_build_time };
        let knob = (0..with.len()).find(|&knob| with[knob] != without[knob]).unwrap_or_default();
        let runs = self.pass(with) * FEWEST_RUNS;
        if !is_urgent && spare(self) < (build_time + runs) * (waiting as u32 + 1) {
            return Ok(None);
        }
        tell(format_args!("weighing {}", self.knobs.describe(with, knob).unwrap_or_default()));
        self.build(&[with, without])?;
        let share = spare(self).saturating_sub(self.lone_build_time * waiting as u32).max(spare(self) / 2)
            / (waiting as u32 + 1);
        let share = if is_urgent { share.max(self.budget.mul_f64(LATE_SHARE)) } else { share };
        let timing =
            Timing { precision: closely(0.5), end: Instant::now() + share, most_runs: MOST_CLOSE_RUNS };
        let patience = self.patience(&self.grid.original);
        let experiment = self.run(&[with, without], self.tests.clone(), patience, Some(timing))?;
        Ok(self.ratios(&experiment.board, without, std::slice::from_ref(with))[0])
    }

    fn has_failed(&self, candidate: &Candidate) -> bool {
        self.failures.iter().any(|failed| failed.candidate == *candidate)
    }
}

struct Timing {
    precision: Precision,
    end: Instant,
    most_runs: usize,
}

fn closely(share_of_gap: f64) -> Precision {
    Precision { share_of_gap, finest: 0.01, widest: share_of_gap / 3.0 }
}
