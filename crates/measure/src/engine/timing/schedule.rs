//! Runs the heats' rounds, stage by stage, within the budget.

use super::goal::{Heat, Inputs, Stake};
use super::plan::{BLOCK, Claim, FEWEST_ROUNDS, Rounds, Search, share_budget};
use super::{Clock, Job, Plan, Run};
use crate::engine::Placement;
use crate::os::process::on_one_core;
use crate::record::{Board, CollectVec, Rng, sort_by};
use crate::stats::Fit;
use anyhow::Result;
use std::collections::HashSet;
use std::time::Duration;

/// Rounds on every input may take this share of the budget.
const SURVEY_SHARE: f64 = 0.2;
/// A pilot's spread is rough, so the plan is made again. Each stage runs a share of the rounds that are left.
const STAGES: [Stage; 4] = [
    Stage { share: 0.2, search: Search::Challengers },
    Stage { share: 0.5, search: Search::WhereInputsDiffer },
    Stage { share: 1.0, search: Search::WhereInputsDiffer },
    Stage { share: 1.0, search: Search::WhereInputsDiffer },
];
/// The plan leaves this share of the budget for worst cases that turn up late.
const RESERVE_SHARE: f64 = 0.04;
/// What a run costs besides its own time, until that has been seen.
const PROCESS_START: Duration = Duration::from_millis(3);
const PAGE_BYTES: usize = 4096;

#[derive(Clone, Copy)]
struct Stage {
    share: f64,
    search: Search,
}

/// Times the boards of all the jobs within one budget. A contender that fails leaves its board.
pub fn time(jobs: Vec<Job<'_>>, plan: &Plan, clock: &dyn Clock) -> Result<()> {
    let mut heats = Vec::new();
    for (index, job) in jobs.iter().enumerate() {
        let fit = Fit::of(job.board);
        heats.extend(job.goal.heats(&fit).into_iter().map(|heat| Running::new(heat, index, &fit)));
    }
    let last_round = jobs.iter().flat_map(|job| &job.board.cells).filter_map(|cell| cell.rounds.last()).max();
    let mut timing = Timing {
        round: last_round.copied().unwrap_or(0),
        jobs,
        heats,
        plan,
        limit: plan.budget,
        clock,
        start: clock.now(),
        rng: Rng::new(plan.seed),
        failed: HashSet::new(),
    };
    let ran = on_one_core(|| {
        timing.pilot()?;
        timing.survey()?;
        for stage in STAGES {
            timing.settle_worst_cases(BLOCK)?;
            timing.follow_a_plan(stage)?;
        }
        timing.settle_worst_cases(BLOCK)?;
        timing.settle_worst_cases(FEWEST_ROUNDS)?;
        timing.narrow_the_answers()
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
    /// It runs in every round, and so links those in which the other cells differ.
    control: usize,
    rounds: usize,
    /// What a cell's run has cost beyond its own time, in each of the last two rounds.
    overheads: [Duration; 2],
}

impl Running {
    fn new(heat: Heat, job: usize, fit: &Fit<'_>) -> Self {
        Self { control: heat.cheapest_worst_case(fit), heat, job, rounds: 0, overheads: [PROCESS_START; 2] }
    }

    /// What only one round has cost, such as a trial of turns, does not come again.
    fn overhead(&self) -> Duration {
        self.overheads[0].min(self.overheads[1])
    }
}

struct Timing<'a, 'p> {
    jobs: Vec<Job<'a>>,
    heats: Vec<Running>,
    plan: &'p Plan,
    /// The budget, and at last the overtime too.
    limit: Duration,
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
        self.limit.saturating_sub(self.spent())
    }

    fn board(&self, heat: usize) -> &Board {
        self.jobs[self.heats[heat].job].board
    }

    fn pilot(&mut self) -> Result<()> {
        for _ in 0..BLOCK.min(self.plan.most_rounds) {
            for index in 0..self.heats.len() {
                self.run_if_there_is_time(index, Search::Challengers)?;
                let Running { heat, job, control, .. } = &mut self.heats[index];
                *control = heat.next_control(&Fit::of(self.jobs[*job].board), *control);
            }
        }
        Ok(())
    }

    /// Times the questions on their other inputs too, once in each layout if there is time.
    ///
    /// Each input has rounds of its own. All at once, they would take far more memory than any other round,
    /// and a virtual machine is slow to hand that out.
    fn survey(&mut self) -> Result<()> {
        let is_surveyed = |&heat: &usize| self.heats[heat].heat.inputs == Inputs::EveryOne;
        let surveyed = (0..self.heats.len()).filter(is_surveyed).collect_vec();
        for &heat in &surveyed {
            let mut allowed =
                (self.plan.budget.mul_f64(SURVEY_SHARE) / surveyed.len() as u32).min(self.left());
            for layout in 0..BLOCK.min(self.plan.most_rounds) {
                let inputs = self.heats[heat].heat.inputs_with_fewer_rounds(self.board(heat), layout + 1);
                let rounds = inputs.into_iter().map(|cells| self.with_control(heat, cells)).collect_vec();
                let cost = rounds.iter().map(|cells| self.cost(heat, cells)).sum();
                let Some(left) = allowed.checked_sub(cost) else { break };
                allowed = left;
                rounds.into_iter().try_for_each(|cells| self.run_in_layout(heat, cells, layout))?;
            }
        }
        Ok(())
    }

    /// Fixes each heat's number of rounds, and runs a share of them.
    fn follow_a_plan(&mut self, stage: Stage) -> Result<()> {
        let claims = (0..self.heats.len()).map(|heat| self.claim(heat, stage.search)).collect_vec();
        let left = self.left().saturating_sub(self.plan.budget.mul_f64(RESERVE_SHARE));
        self.run_stage(stage, share_budget(&claims, left))
    }

    /// Noise comes and goes, and another input may turn out to be the worst. So an answer's number of rounds
    /// is worked out once more, and again, until it has them.
    fn narrow_the_answers(&mut self) -> Result<()> {
        self.limit += self.plan.overtime;
        let stage = Stage { share: 0.5, search: Search::Over };
        loop {
            self.settle_worst_cases(BLOCK)?;
            let claims = (0..self.heats.len()).map(|heat| self.claim_of_answer(heat)).collect_vec();
            let before = self.round;
            self.run_stage(stage, share_budget(&claims, self.left()))?;
            if self.round == before {
                return Ok(());
            }
        }
    }

    /// Runs the stage's share of each heat's `planned` rounds, evenly spread.
    fn run_stage(&mut self, stage: Stage, mut planned: Vec<usize>) -> Result<()> {
        planned.iter_mut().for_each(|rounds| *rounds = (*rounds as f64 * stage.share).ceil() as usize);
        let mut done = vec![0; planned.len()];
        loop {
            let open = (0..planned.len()).filter(|&heat| done[heat] < planned[heat]);
            let progress = |heat: usize| (done[heat] as f64 + 0.5) / planned[heat] as f64;
            let Some(heat) = open.min_by(|&one, &other| progress(one).total_cmp(&progress(other))) else {
                return Ok(());
            };
            done[heat] += 1;
            self.run_if_there_is_time(heat, stage.search)?;
        }
    }

    fn run_if_there_is_time(&mut self, heat: usize, search: Search) -> Result<()> {
        let mut choices = [search, Search::Over].into_iter().map(|search| self.cells(heat, search));
        let cells = choices.find(|cells| self.cost(heat, cells) <= self.left());
        self.run_round(heat, cells.unwrap_or_default())
    }

    fn claim(&self, index: usize, search: Search) -> Claim {
        let running = &self.heats[index];
        let fit = Fit::of(self.board(index));
        let total = running.heat.rounds(&fit, self.plan.precision, self.plan.most_rounds);
        let is_greedy = running.heat.inputs == Inputs::Slowest;
        let done = if is_greedy { running.rounds } else { running.heat.rounds_done(&fit) };
        let allowed = self.plan.most_rounds.saturating_sub(running.rounds);
        let more = |total: usize| total.saturating_sub(done).min(allowed);
        let rounds = Rounds { required: more(total.required), wanted: more(total.wanted) };
        let ratios = running.heat.pairs.len().max(1);
        Claim { rounds, cost: self.cost(index, &self.cells(index, search)), ratios }
    }

    /// Only what is required, and nothing for a heat that is no answer's.
    fn claim_of_answer(&self, index: usize) -> Claim {
        let claim = self.claim(index, Search::Over);
        let required = if self.heats[index].heat.stake == Stake::Answer { claim.rounds.required } else { 0 };
        Claim { rounds: Rounds { required, wanted: required }, ..claim }
    }

    /// A row is ranked by its largest time, so that must not be a few unlucky runs.
    fn settle_worst_cases(&mut self, enough: usize) -> Result<()> {
        let enough = enough.min(self.plan.most_rounds);
        loop {
            let before = self.round;
            for heat in 0..self.heats.len() {
                let unsettled = self.heats[heat].heat.unsettled(&Fit::of(self.board(heat)), enough);
                let cells = self.with_control(heat, unsettled.clone());
                if cells.iter().any(|cell| unsettled.contains(cell)) && self.cost(heat, &cells) <= self.left()
                {
                    self.run_round(heat, cells)?;
                }
            }
            if self.round == before {
                return Ok(());
            }
        }
    }

    /// Those of the heat's next round.
    fn cells(&self, index: usize, search: Search) -> Vec<usize> {
        self.with_control(index, self.heats[index].heat.cells(self.board(index), search))
    }

    /// Each once, and none that has failed.
    fn with_control(&self, index: usize, mut cells: Vec<usize>) -> Vec<usize> {
        let Running { job, control, .. } = &self.heats[index];
        let board = self.board(index);
        cells.push(*control);
        cells.retain(|&cell| !self.failed.contains(&(*job, board.cells[cell].contender.clone())));
        sort_by(&mut cells, |&cell| cell as f64);
        cells.dedup();
        cells
    }

    fn cost(&self, heat: usize, cells: &[usize]) -> Duration {
        let run = |&cell: &usize| {
            self.board(heat).cells[cell].rough_time().duration() + self.heats[heat].overhead()
        };
        cells.iter().map(run).sum()
    }

    fn run_round(&mut self, heat: usize, indices: Vec<usize>) -> Result<()> {
        let layout = self.heats[heat].rounds;
        self.heats[heat].rounds += usize::from(!indices.is_empty());
        self.run_in_layout(heat, indices, layout)
    }

    fn run_in_layout(&mut self, heat: usize, mut indices: Vec<usize>, layout: usize) -> Result<()> {
        if indices.is_empty() {
            return Ok(());
        }
        self.round += 1;
        let running = &mut self.heats[heat];
        let Job { board, runner, .. } = &mut self.jobs[running.job];

        // The runs on one input come together, in a fresh order.
        self.rng.shuffle(&mut indices);
        let inputs = indices.iter().map(|&cell| &board.cells[cell].input).collect_vec();
        sort_by(&mut indices, |&cell| {
            inputs.iter().take_while(|&&input| *input != board.cells[cell].input).count() as f64
        });

        let placement = Placement { layout, padding_bytes: self.rng.below(PAGE_BYTES), round: self.round };
        let before = self.clock.now();
        let runs = runner(&indices.iter().map(|&cell| &board.cells[cell]).collect_vec(), placement)?;
        let own_times: Duration = runs.iter().flatten().map(|run| run.sample.time.duration()).sum();
        let overhead = (self.clock.now() - before).saturating_sub(own_times) / indices.len() as u32;
        running.overheads = [running.overheads[1], overhead];

        for (index, run) in indices.into_iter().zip(runs) {
            let cell = &mut board.cells[index];
            match run {
                Some(Run { sample, layout }) => {
                    cell.add(self.round, layout, sample);
                    // The run that checked it was paired with none.
                    cell.pilot_runs = cell.rounds.partition_point(|&round| round == 0);
                }
                None => _ = self.failed.insert((running.job, cell.contender.clone())),
            }
        }
        self.plan.bar.set(self.spent().as_millis() as usize);
        Ok(())
    }
}
