//! Runs the heats' rounds, stage by stage, within the budget.

use super::goal::{Heat, Inputs, Stake};
use super::plan::{BLOCK, FEWEST_ROUNDS, Rounds, Search};
use super::shares::{Claim, share_budget};
use super::{Clock, Job, Plan, Run};
use crate::engine::Placement;
use crate::os::process::on_one_core;
use crate::record::{Board, CollectVec, Rng, sort_by};
use crate::stats::Fit;
use anyhow::Result;
use std::collections::HashSet;
use std::time::Duration;

/// Rounds on every input may take this share of the budget, and the first of them that of the overtime too.
const SURVEY_SHARE: f64 = 0.2;
/// A pilot's spread is rough, so only a share of each plan is run, and then the plan is made again.
const FIRST_STAGE: Stage = Stage { share: 0.2, search: Search::Challengers };
const LATER_STAGE: Stage = Stage { share: 0.5, search: Search::WhereInputsDiffer };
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
    let last_round = jobs.iter().flat_map(|job| &job.board.cells).filter_map(|cell| cell.rounds.last()).max();
    let mut timing = Timing {
        round: last_round.copied().unwrap_or(0),
        jobs,
        heats: Vec::new(),
        plan,
        clock,
        start: clock.now(),
        rng: Rng::new(plan.seed),
        failed: HashSet::new(),
    };
    let ran = on_one_core(|| {
        timing.form_heats();
        timing.pilot()?;
        timing.survey()?;
        timing.follow_a_plan(FIRST_STAGE)?;
        while timing.follow_a_plan(LATER_STAGE)? {}
        timing.settle_worst_cases(FEWEST_ROUNDS)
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

    /// Of the budget and the overtime.
    fn left(&self) -> Duration {
        (self.plan.budget + self.plan.overtime).saturating_sub(self.spent())
    }

    /// No other heat may take the time that the answers need for their fewest rounds.
    fn left_for(&self, heat: usize) -> Duration {
        let is_an_answer = |&heat: &usize| self.heats[heat].heat.stake == Stake::Answer;
        if is_an_answer(&heat) {
            return self.left();
        }
        let need = |heat: usize| match FEWEST_ROUNDS.saturating_sub(self.heats[heat].rounds) {
            0 => Duration::ZERO,
            rounds => self.cost(heat, &self.cells(heat, Search::Over)) * rounds as u32,
        };
        self.left().saturating_sub((0..self.heats.len()).filter(is_an_answer).map(need).sum())
    }

    fn board(&self, heat: usize) -> &Board {
        self.jobs[self.heats[heat].job].board
    }

    /// Whether the cell's contender has, on any input.
    fn has_failed(&self, job: usize, cell: usize) -> bool {
        self.failed.contains(&(job, self.jobs[job].board.cells[cell].contender.clone()))
    }

    /// Who leads, and which crate is the best, is first read from single runs. So the heats are formed again
    /// before each plan, without those who have failed. Each goes on from the earlier one that is most like it.
    fn form_heats(&mut self) {
        let mut heats = Vec::new();
        for (index, job) in self.jobs.iter().enumerate() {
            let fit = Fit::of(job.board);
            let is_sound = |row: &[usize]| !self.has_failed(index, row[0]);
            for heat in job.goal.heats(&fit).into_iter().filter_map(|heat| heat.with_rows(is_sound)) {
                let shared =
                    |one: &&Running| one.heat.rows.iter().filter(|row| heat.rows.contains(row)).count();
                let likest = self.heats.iter().filter(|one| one.job == index).max_by_key(shared);
                heats.push(match likest {
                    Some(likest) => Running { heat, ..*likest },
                    None => Running::new(heat, index, &fit),
                });
            }
        }
        self.heats = heats;
    }

    fn pilot(&mut self) -> Result<()> {
        let mut search = Search::Over;
        for rounds_to_come in (0..BLOCK.min(self.plan.most_rounds) as u32).rev() {
            let before = self.spent();
            for index in 0..self.heats.len() {
                self.run_if_there_is_time(index, search)?;
                let Running { heat, job, control, .. } = &mut self.heats[index];
                *control = heat.next_control(&Fit::of(self.jobs[*job].board), *control);
            }
            // Challengers can double a round, and must not leave the pilot too short for an interval.
            let has_time = 2 * rounds_to_come * (self.spent() - before) <= self.left();
            search = if has_time { Search::Challengers } else { Search::Over };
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
            let mut spent = Duration::ZERO;
            for layout in 0..BLOCK.min(self.plan.most_rounds) {
                let inputs = self.heats[heat].heat.inputs_with_fewer_rounds(self.board(heat), layout + 1);
                let rounds = inputs.into_iter().map(|cells| self.with_control(heat, cells)).collect_vec();
                let cost = rounds.iter().map(|cells| self.cost(heat, cells)).sum();
                spent += cost;
                // Without the first, a side's other inputs rest on unpaired runs, which may hide its worst.
                let whole = self.plan.budget + if layout == 0 { self.plan.overtime } else { Duration::ZERO };
                if spent > whole.mul_f64(SURVEY_SHARE) / surveyed.len() as u32 || cost > self.left() {
                    break;
                }
                rounds.into_iter().try_for_each(|cells| self.run_in_layout(heat, cells, layout))?;
            }
        }
        Ok(())
    }

    /// Fixes each heat's number of rounds, and runs a share of them. False if none was to be run.
    fn follow_a_plan(&mut self, stage: Stage) -> Result<bool> {
        self.settle_worst_cases(BLOCK)?;
        let claims = (0..self.heats.len()).map(|heat| self.claim(heat, stage.search)).collect_vec();
        let left = self.left().saturating_sub(self.plan.budget.mul_f64(RESERVE_SHARE));
        let before = self.round;
        self.run_stage(stage, share_budget(&claims, left, self.plan.overtime))?;
        Ok(self.round > before)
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
        let cells = choices.find(|cells| self.cost(heat, cells) <= self.left_for(heat));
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
        Claim {
            rounds,
            cost: self.cost(index, &self.cells(index, search)),
            ratios,
            stake: running.heat.stake,
        }
    }

    /// A row is ranked by its largest time, so that must not be a few unlucky runs. Each pass can change who
    /// leads, and so starts by forming the heats again.
    fn settle_worst_cases(&mut self, enough: usize) -> Result<()> {
        let enough = enough.min(self.plan.most_rounds);
        loop {
            self.form_heats();
            let before = self.round;
            for heat in 0..self.heats.len() {
                let unsettled = self.heats[heat].heat.unsettled(&Fit::of(self.board(heat)), enough);
                if unsettled.is_empty() {
                    continue;
                }
                let cells = self.with_control(heat, unsettled);
                if self.cost(heat, &cells) <= self.left_for(heat) {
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
        cells.push(*control);
        cells.retain(|&cell| !self.has_failed(*job, cell));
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
