//! The one timing loop: a pilot, a plan, and then paired rounds of fresh processes.
//!
//! Contenders that are compared form a heat, and run together in each of its rounds. The pilot shows which
//! inputs may be the worst, and how noisy each comparison is. That gives each heat its number of rounds.
//! The heats then alternate, so that all of them sample the whole length of the run.

mod goal;
mod plan;

pub use goal::{Goal, Precision};

use super::Placement;
use crate::os::console::{Progress, stage};
use crate::os::process::on_one_core;
use crate::record::{Board, Cell, Rng, Sample};
use crate::stats::Fit;
use anyhow::Result;
use goal::{Heat, Inputs};
use plan::{BLOCK, Claim, FEWEST_ROUNDS, Rounds, share_budget, slowest};
use std::collections::HashSet;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// The pilot may take this share of the budget.
const PILOT_SHARE: f64 = 0.4;
/// A pilot's spread is rough, so the plan is made again twice. Each time, this share of its rounds is run.
const STAGES: [f64; 3] = [0.3, 0.5, 1.0];
/// The plan leaves the rest of the budget for worst cases that turn up late.
const PLANNED_SHARE: f64 = 0.95;
const MOST_ROUNDS: usize = 1000;
/// What a run costs besides its own time, until that has been seen.
const PROCESS_START: Duration = Duration::from_millis(3);
const PAGE_BYTES: usize = 4096;

pub trait Clock {
    /// Since any fixed moment.
    fn now(&self) -> Duration;
}

pub struct WallClock;

impl Clock for WallClock {
    fn now(&self) -> Duration {
        static FIRST_LOOK: LazyLock<Instant> = LazyLock::new(Instant::now);
        FIRST_LOOK.elapsed()
    }
}

pub struct Plan {
    /// No round starts that is expected to end later than this.
    pub budget: Duration,
    /// Of the order and the placements.
    pub seed: u64,
    pub precision: Precision,
    /// Of one heat.
    pub most_rounds: usize,
    pub bar: Progress,
}

impl Plan {
    pub fn silent(budget: Duration, seed: u64) -> Self {
        Self {
            budget,
            seed,
            precision: Precision::default(),
            most_rounds: MOST_ROUNDS,
            bar: Progress::hidden(),
        }
    }

    /// Announces the stage, and shows how much of the budget is spent.
    pub fn shown(title: &str, budget: Duration, seed: u64) -> Self {
        let title = format!("{title}, for at most {} s", budget.as_secs_f64().ceil());
        Self { bar: stage(title, budget.as_millis() as usize), ..Self::silent(budget, seed) }
    }
}

/// Runs each of these cells once, as close in time as it can. None is for a contender that has failed. The
/// placement's layout counts the rounds, and so goes past a contender's number of layouts.
pub type Runner<'a> = Box<dyn FnMut(&[&Cell], Placement) -> Result<Vec<Option<Run>>> + 'a>;

pub struct Run {
    pub sample: Sample,
    pub layout: usize,
}

/// A board whose cells each have a run already, and how to add more.
pub struct Job<'a> {
    pub board: &'a mut Board,
    pub goal: &'a Goal,
    pub runner: Runner<'a>,
}

/// Times the boards of all the jobs within one budget. A contender that fails leaves its board.
pub fn time(jobs: Vec<Job<'_>>, plan: &Plan, clock: &dyn Clock) -> Result<()> {
    let mut heats = Vec::new();
    for (index, job) in jobs.iter().enumerate() {
        heats.extend(job.goal.heats(job.board).into_iter().map(|heat| Running::new(heat, index)));
    }
    let last_round = jobs.iter().flat_map(|job| &job.board.cells).filter_map(|cell| cell.rounds.last()).max();
    let mut timing = Timing {
        round: last_round.copied().unwrap_or(0),
        jobs,
        heats,
        plan,
        clock,
        start: clock.now(),
        rng: Rng::new(plan.seed),
        failed: HashSet::new(),
    };
    let ran = on_one_core(|| {
        timing.pilot()?;
        STAGES.into_iter().try_for_each(|share| timing.follow_a_plan(share))?;
        timing.settle_worst_cases()
    });
    for (index, job) in timing.jobs.iter_mut().enumerate() {
        job.board.cells.retain(|cell| !timing.failed.contains(&(index, cell.contender.clone())));
    }
    ran
}

/// A heat, and how far it has come.
struct Running {
    heat: Heat,
    job: usize,
    /// They run in every round, beside whichever cell of a row reads slowest.
    regular_cells: Vec<usize>,
    rounds: usize,
    /// The round that ended the pilot, where the pilot chose among inputs.
    chosen_after: Option<u32>,
    /// What a cell's run has cost beyond its own time, in the last round.
    overhead: Duration,
}

impl Running {
    fn new(heat: Heat, job: usize) -> Self {
        Self { heat, job, regular_cells: Vec::new(), rounds: 0, chosen_after: None, overhead: PROCESS_START }
    }
}

struct Timing<'a, 'p> {
    jobs: Vec<Job<'a>>,
    heats: Vec<Running>,
    plan: &'p Plan,
    clock: &'p dyn Clock,
    start: Duration,
    rng: Rng,
    round: u32,
    /// Each with its job.
    failed: HashSet<(usize, String)>,
}

impl Timing<'_, '_> {
    fn spent(&self) -> Duration {
        self.clock.now() - self.start
    }

    fn left(&self) -> Duration {
        self.plan.budget.saturating_sub(self.spent())
    }

    fn board(&self, heat: usize) -> &Board {
        self.jobs[self.heats[heat].job].board
    }

    fn pilot(&mut self) -> Result<()> {
        let allowed = self.plan.budget.mul_f64(PILOT_SHARE);
        for _ in 0..BLOCK.min(self.plan.most_rounds) {
            for heat in 0..self.heats.len() {
                self.heats[heat].regular_cells = self.heats[heat].heat.regular_cells(self.board(heat), true);
                if self.spent() + self.cost(heat, &self.cells(heat)) > allowed {
                    self.heats[heat].regular_cells.clear();
                }
                let cells = self.cells(heat);
                if self.spent() + self.cost(heat, &cells) <= allowed {
                    self.run_round(heat, cells)?;
                }
            }
        }
        for heat in 0..self.heats.len() {
            self.heats[heat].regular_cells = self.heats[heat].heat.regular_cells(self.board(heat), false);
            let Running { heat: Heat { rows, inputs, .. }, .. } = &self.heats[heat];
            if *inputs != Inputs::Slowest && rows.iter().any(|row| row.len() > 1) {
                self.heats[heat].chosen_after = Some(self.round);
            }
        }
        Ok(())
    }

    /// Fixes each heat's number of rounds, and runs a share of them.
    fn follow_a_plan(&mut self, share: f64) -> Result<()> {
        let claims = Vec::from_iter((0..self.heats.len()).map(|heat| self.claim(heat)));
        let mut planned = share_budget(&claims, self.left().mul_f64(PLANNED_SHARE));
        for rounds in &mut planned {
            *rounds =
                ((*rounds as f64 * share) as usize).max(FEWEST_ROUNDS).next_multiple_of(BLOCK).min(*rounds);
        }
        let mut done = vec![0; planned.len()];
        loop {
            let open = (0..planned.len()).filter(|&heat| done[heat] < planned[heat]);
            let progress = |heat: usize| (done[heat] as f64 + 0.5) / planned[heat] as f64;
            let Some(heat) = open.min_by(|&one, &other| progress(one).total_cmp(&progress(other))) else {
                return Ok(());
            };
            done[heat] += 1;
            let mut cells = self.cells(heat);
            if self.cost(heat, &cells) > self.left() {
                self.heats[heat].regular_cells.clear();
                cells = self.cells(heat);
            }
            if self.cost(heat, &cells) <= self.left() {
                self.run_round(heat, cells)?;
            }
        }
    }

    fn claim(&self, index: usize) -> Claim {
        let running = &self.heats[index];
        let fit = Fit::of(self.board(index));
        let total = running.heat.rounds(&fit, self.plan.precision, self.plan.most_rounds);
        let done = match running.chosen_after {
            Some(choice) if choice == self.round => 0,
            _ if running.heat.inputs == Inputs::Slowest => running.rounds,
            _ => running.heat.rounds_done(&fit),
        };
        let allowed = self.plan.most_rounds.saturating_sub(running.rounds);
        let more = |total: usize| total.saturating_sub(done).min(allowed);
        let rounds = Rounds { required: more(total.required), wanted: more(total.wanted) };
        Claim { rounds, cost: self.cost(index, &self.cells(index)) }
    }

    /// A row is ranked by its largest time, so that must not be a few unlucky runs.
    fn settle_worst_cases(&mut self) -> Result<()> {
        let enough = FEWEST_ROUNDS.min(self.plan.most_rounds);
        loop {
            let before = self.round;
            for heat in 0..self.heats.len() {
                self.heats[heat].regular_cells.clear();
                let mut cells = self.cells(heat);
                cells.retain(|&cell| self.board(heat).cells[cell].timed_runs() < enough);
                if self.cost(heat, &cells) <= self.left() {
                    self.run_round(heat, cells)?;
                }
            }
            if self.round == before {
                return Ok(());
            }
        }
    }

    /// Those of the heat's next round.
    fn cells(&self, heat: usize) -> Vec<usize> {
        let running = &self.heats[heat];
        let board = self.board(heat);
        let mut cells = running.regular_cells.clone();
        cells.extend(running.heat.rows.iter().map(|row| slowest(board, row)));
        cells.retain(|&cell| !self.failed.contains(&(running.job, board.cells[cell].contender.clone())));
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    fn cost(&self, heat: usize, cells: &[usize]) -> Duration {
        let run =
            |&cell: &usize| self.board(heat).cells[cell].rough_time().duration() + self.heats[heat].overhead;
        cells.iter().map(run).sum()
    }

    fn run_round(&mut self, heat: usize, mut indices: Vec<usize>) -> Result<()> {
        if indices.is_empty() {
            return Ok(());
        }
        self.round += 1;
        let running = &mut self.heats[heat];
        let Job { board, runner, .. } = &mut self.jobs[running.job];

        // The runs on one input come together, in a fresh order.
        self.rng.shuffle(&mut indices);
        let inputs = Vec::from_iter(indices.iter().map(|&cell| &board.cells[cell].input));
        indices
            .sort_by_cached_key(|&cell| inputs.iter().position(|&input| *input == board.cells[cell].input));

        let placement = Placement {
            layout: running.rounds,
            padding_bytes: self.rng.below(PAGE_BYTES),
            round: self.round,
        };
        let before = self.clock.now();
        let runs = runner(&Vec::from_iter(indices.iter().map(|&cell| &board.cells[cell])), placement)?;
        let own_times: Duration = runs.iter().flatten().map(|run| run.sample.time.duration()).sum();
        running.overhead = (self.clock.now() - before).saturating_sub(own_times) / indices.len() as u32;
        running.rounds += 1;

        for (index, run) in indices.into_iter().zip(runs) {
            let cell = &mut board.cells[index];
            match run {
                Some(Run { sample, layout }) => {
                    cell.add(self.round, layout, sample);
                    set_pilot_aside(cell, running.chosen_after);
                }
                None => _ = self.failed.insert((running.job, cell.contender.clone())),
            }
        }
        self.plan.bar.set(self.spent().as_millis() as usize);
        Ok(())
    }
}

/// The run that checked a cell was paired with none. The runs that chose it among other inputs are likely
/// to have been unlucky, and are set aside too once there are enough others.
fn set_pilot_aside(cell: &mut Cell, chosen_after: Option<u32>) {
    let up_to = |last: u32| cell.rounds.partition_point(|&round| round <= last);
    let choosing = chosen_after.map(up_to).filter(|&runs| cell.times.len() - runs >= FEWEST_ROUNDS);
    cell.pilot_runs = choosing.unwrap_or(up_to(0));
}
