//! Builds candidates and has the engine check and time them, within one budget for everything.

use super::knobs::{Candidate, Grid, Knobs};
use super::search::Trials;
use crate::engine::rounds::Plan;
use crate::engine::{Contender, Engine, Experiment, StoppingRule, Test, borrowed};
use crate::os::console::tell;
use crate::os::machine::on_all_cores;
use crate::programs::contender::{Patience, ProgramContender};
use crate::programs::setup::Setup;
use crate::programs::toolchain::Built;
use crate::record::text::listed_briefly;
use crate::record::units::Nanos;
use crate::record::{Board, Failure};
use crate::stats::{Fit, Ratio};
use anyhow::Result;
use indicatif::ProgressBar;
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// Shares of the budget: for one run on all the inputs that are timed, for weighing the winner's
/// changes, and for the last measurement.
const PASS_SHARE: f64 = 0.01;
const WEIGHING_SHARE: f64 = 0.12;
const LAST_SHARE: f64 = 0.15;
/// A run in each layout.
const FEWEST_RUNS: u32 = 4;
const FEWEST_LAST_RUNS: u32 = 6;
const MOST_SCREENING_RUNS: usize = 12;
const MOST_CLOSE_RUNS: usize = 60;
/// A candidate that takes this many times as long is given up at once. A bad layout can double a time.
const HOPELESS: u32 = 3;
const LEAST_PATIENCE: Duration = Duration::from_millis(100);

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct OriginalFailed(pub Failure);

pub struct Bench<'a> {
    setup: &'a Setup<'a>,
    knobs: &'a Knobs<'a>,
    grid: &'a Grid,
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
    /// The rest, on which only the winner runs.
    spare_tests: Vec<Test>,
    /// The original's time on those.
    spare_time: Duration,
    /// The latest time of each candidate on each input that is timed.
    times: HashMap<Candidate, Vec<Duration>>,
    pub failures: Vec<(Candidate, Failure)>,
    pub has_seen_output: bool,
}

/// The original and the winner, each on its slowest input.
pub struct LastMeasurement {
    pub gain: Ratio,
    pub times: [Nanos; 2],
}

impl<'a> Bench<'a> {
    pub fn new(
        setup: &'a Setup<'a>,
        knobs: &'a Knobs<'a>,
        grid: &'a Grid,
        request: &super::Request,
        start: Instant,
    ) -> Self {
        let (builds, build_time, tests, spare_tests, spare_time, times, failures) = Default::default();
        let (budget, seed, has_seen_output) = (request.budget, request.selection.seed, false);
        let deadline = start + budget;
        Self {
            setup,
            knobs,
            grid,
            budget,
            deadline,
            seed,
            builds,
            build_time,
            lone_build_time: Duration::ZERO,
            tests,
            spare_tests,
            spare_time,
            times,
            failures,
            has_seen_output,
        }
    }

    /// Checks the original. Where nothing else gives the right answer, its own becomes that. Returns
    /// what to say if sources of answers disagree.
    pub fn admit_original(&mut self, mut tests: Vec<Test>) -> Result<Option<String>> {
        let original = self.grid.original.clone();
        self.build(&[&original])?;
        self.lone_build_time = self.build_time;
        let judge = self.setup.judge(&[])?;
        tests.iter_mut().try_for_each(|test| judge.ask_references(test))?;
        self.tests = tests.iter().filter(|test| !test.is_timed).cloned().collect();
        let experiment = self.run(&[&original], tests, Duration::MAX, None)?;
        let mut timed: Vec<_> = experiment
            .board
            .cells
            .iter()
            .map(|cell| (cell.rough_time().duration(), experiment.test(&cell.input)))
            .collect();
        timed.sort_by_key(|&(time, _)| std::cmp::Reverse(time));
        let mut times = Vec::new();
        for (time, test) in timed {
            if times.is_empty() || times.iter().sum::<Duration>() + time <= self.budget.mul_f64(PASS_SHARE) {
                times.push(time);
                self.tests.push(test.clone());
            } else {
                self.spare_time += time;
                self.spare_tests.push(test.clone());
            }
        }
        self.times.insert(original, times);
        Ok(judge.disagreements())
    }

    pub fn candidates_tried(&self) -> usize {
        self.builds.len() - 1
    }

    /// From runs that had no part in choosing the winner. None if it fails after all.
    pub fn measure_afresh(&mut self, winner: &Candidate) -> Result<Option<LastMeasurement>> {
        tell(format_args!("measuring {} against the original", self.knobs.name(winner)));
        let slowest_so_far = self.slowest(winner);
        let spare = self.run(&[winner], self.spare_tests.clone(), Duration::MAX, None)?;
        if self.has_failed(winner) {
            return Ok(None);
        }
        // A change may have made another input the worst.
        let slowest = spare.board.cells.iter().max_by_key(|cell| cell.rough_time().duration());
        let rival = slowest.filter(|cell| cell.rough_time().duration() > slowest_so_far);
        let tests = self.timed_tests().into_iter().chain(rival.map(|cell| spare.test(&cell.input).clone()));
        let (original, tests) = (self.grid.original.clone(), tests.collect());
        let timing = Timing { rule: closely(0.1), end: self.deadline, most_runs: MOST_CLOSE_RUNS };
        let board = self.run(&[&original, winner], tests, Duration::MAX, Some(timing))?.board;
        let fit = Fit::of(&board);
        let [old, new] = [&original, winner].map(|one| fit.worst(&self.knobs.name(one)));
        Ok(old.zip(new).map(|(old, new)| LastMeasurement {
            gain: fit.ratio_of_worst(old, new),
            times: [old.time, new.time],
        }))
    }

    fn timed_tests(&self) -> Vec<Test> {
        self.tests.iter().filter(|test| test.is_timed).cloned().collect()
    }

    fn left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    fn pass(&self, candidate: &Candidate) -> Duration {
        self.times.get(candidate).into_iter().flatten().sum()
    }

    fn slowest(&self, candidate: &Candidate) -> Duration {
        self.times.get(candidate).into_iter().flatten().copied().max().unwrap_or_default()
    }

    fn kept_for_the_last(&self, leader: &Candidate) -> Duration {
        let runs = (self.pass(&self.grid.original) + self.pass(leader)) * FEWEST_LAST_RUNS;
        self.spare_time + runs.max(self.budget.mul_f64(LAST_SHARE))
    }

    fn left_for_searching(&self, leader: &Candidate) -> Duration {
        // The leader may gain changes yet, and weighing one may take a build.
        let builds = self.lone_build_time * (self.grid.changed_knobs(leader).len() + 1) as u32;
        self.left()
            .saturating_sub(self.kept_for_the_last(leader) + self.budget.mul_f64(WEIGHING_SHARE) + builds)
    }

    fn build(&mut self, candidates: &[&Candidate]) -> Result<()> {
        let new: Vec<_> = candidates.iter().copied().filter(|&one| !self.builds.contains_key(one)).collect();
        let (start, knobs, toolchain) = (Instant::now(), self.knobs, &self.setup.toolchain);
        let builds = on_all_cores(&new, |one| knobs.source.build(&knobs.text(one), toolchain, ""));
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
        // A program that is over the judge's limit is the one that most needs tuning.
        let limits = self.setup.limits.with_time(self.setup.limits.time().max(self.budget / 4));
        let contender = |(index, &candidate): (usize, &&Candidate)| {
            let (name, built) = (self.knobs.name(candidate), self.builds[candidate].clone());
            let program = ProgramContender::new(name, built, limits, self.setup.file_io.clone());
            let is_hurried = index > 0 && patience < limits.time();
            if is_hurried { program.with_patience(Patience::Shorter(patience)) } else { program }
        };
        let contenders: Vec<_> = candidates.iter().enumerate().map(contender).collect();
        let mut engine = Engine::new(borrowed(&contenders), self.setup.judge(&[])?);
        let (mut experiment, entered) = (Experiment::default(), engine.sound());
        engine.check(&mut experiment, tests, &entered, &ProgressBar::hidden())?;
        if let Some(Timing { rule, end, most_runs }) = timing.filter(|_| !experiment.board.cells.is_empty()) {
            self.seed = self.seed.wrapping_add(1);
            let plan =
                Plan { most_runs, ..Plan::silent(end.saturating_duration_since(Instant::now()), self.seed) };
            engine.time(&mut experiment, &rule, &plan)?;
            for (&candidate, runner) in
                candidates.iter().zip(&contenders).filter(|(_, one)| experiment.board.has(one.name()))
            {
                let times = experiment.board.cells_of(runner.name()).map(|cell| cell.rough_time().duration());
                self.times.insert(candidate.clone(), times.collect());
            }
        }
        self.has_seen_output |= engine.judge.has_seen_output();
        for (&candidate, info) in candidates.iter().zip(engine.infos()) {
            match info.failure {
                Some(failure) if *candidate == self.grid.original => {
                    return Err(OriginalFailed(failure).into());
                }
                Some(failure) if !self.has_failed(candidate) => {
                    self.failures.push((candidate.clone(), failure))
                }
                _ => {}
            }
        }
        Ok(experiment)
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
        let runs = self.pass(leader) * FEWEST_RUNS;
        self.left_for_searching(leader).saturating_sub(runs).div_duration_f64(self.build_time + runs) as usize
    }

    fn screen(&mut self, leader: &Candidate, challengers: &[Candidate]) -> Result<Vec<Option<Ratio>>> {
        let names: Vec<_> = challengers.iter().map(|one| self.knobs.name(one)).collect();
        tell(format_args!("trying {}", listed_briefly(&names)));
        let (all, start): (Vec<_>, _) =
            (std::iter::once(leader).chain(challengers).collect(), Instant::now());
        self.build(&all)?;
        // Runs are worth as much time as the builds took. The engine spends it on the first places.
        let wanted = start.elapsed().max(self.pass(leader) * (FEWEST_RUNS + 2) * all.len() as u32);
        let rule = StoppingRule { places: 3, finest_reach: 0.02, ..StoppingRule::default() };
        let end = Instant::now() + wanted.min(self.left_for_searching(leader));
        let patience = self.slowest(leader) * HOPELESS + LEAST_PATIENCE;
        let timing = Timing { rule, end, most_runs: MOST_SCREENING_RUNS };
        let experiment = self.run(&all, self.tests.clone(), patience, Some(timing))?;
        Ok(self.ratios(&experiment.board, leader, challengers))
    }

    fn weigh(&mut self, with: &Candidate, without: &Candidate, waiting: usize) -> Result<Option<Ratio>> {
        let spare = |bench: &Self| bench.left().saturating_sub(bench.kept_for_the_last(with));
        let build_time =
            if self.builds.contains_key(without) { Duration::ZERO } else { self.lone_build_time };
        if spare(self) < build_time + self.pass(with) * 2 {
            return Ok(None);
        }
        tell(format_args!("weighing {} against {}", self.knobs.name(with), self.knobs.name(without)));
        self.build(&[without])?;
        let share = spare(self).saturating_sub(self.lone_build_time * waiting as u32).max(spare(self) / 2)
            / (waiting as u32 + 1);
        let timing = Timing { rule: closely(0.5), end: Instant::now() + share, most_runs: MOST_CLOSE_RUNS };
        let patience = self.slowest(&self.grid.original) * HOPELESS + LEAST_PATIENCE;
        let experiment = self.run(&[with, without], self.tests.clone(), patience, Some(timing))?;
        Ok(self.ratios(&experiment.board, without, std::slice::from_ref(with))[0])
    }

    fn has_failed(&self, candidate: &Candidate) -> bool {
        self.failures.iter().any(|(failed, _)| failed == candidate)
    }
}

struct Timing {
    rule: StoppingRule,
    end: Instant,
    most_runs: usize,
}

fn closely(part_of_the_gap: f64) -> StoppingRule {
    StoppingRule {
        part_of_the_gap,
        finest_reach: 0.01,
        widest_reach: part_of_the_gap / 3.0,
        ..StoppingRule::default()
    }
}
