//! The one timing loop: shuffled rounds of fresh processes, spent where they decide something.
//!
//! It opens with a few rounds of everything. After that it works in stages, and looks at the
//! figures only between them. A stage runs just the cells that an open comparison rests on. Part
//! of the way through, it chooses each contender's worst input, and from then on times that one.

use super::Placement;
use super::confirm::{self, Repeat};
use super::stopping::{Open, StoppingRule};
use super::strides::strides;
use crate::os::console::Progress;
use crate::os::console::stage;
use crate::os::process::on_one_core;
use crate::record::units::Nanos;
use crate::record::{Board, Cell, Rng, Sample};
use crate::stats::Fit;
use anyhow::Result;
use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// With the checking pass, these give every cell a run in each layout.
const OPENING_ROUNDS: usize = 3;
/// The opening takes at most this share of the budget. The dearest cells stay out if it must.
const OPENING_SHARE: f64 = 0.6;
/// Worst inputs are chosen when this share of the budget is spent.
const CHOOSING_SHARE: f64 = 0.4;
/// A stage lasts about this share of the time before it, so that there are few looks.
const STAGE_SHARE: f64 = 0.5;
const MOST_RUNS: usize = 2000;
/// Starting a process costs about this, before it has been seen what it costs.
const START: Duration = Duration::from_millis(3);
/// Runs this short may share a process, so many at a time.
const SHORT_RUN: Nanos = Nanos(1e6);
const LARGEST_GROUP: usize = 12;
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
    /// No run starts that is expected to end later than this, but for the repeat of one that stands out.
    pub budget: Duration,
    /// Of the order and the placements.
    pub seed: u64,
    /// Of one cell.
    pub most_runs: usize,
    pub bar: Progress,
}

impl Plan {
    pub fn silent(budget: Duration, seed: u64) -> Self {
        Self { budget, seed, most_runs: MOST_RUNS, bar: Progress::hidden() }
    }

    /// Announces the stage, and shows the time left.
    pub fn shown(title: &str, budget: Duration, seed: u64) -> Self {
        let title = format!("{title}, for at most {}", whole_seconds(budget));
        Self { bar: stage(title, budget.as_millis() as usize), ..Self::silent(budget, seed) }
    }
}

fn whole_seconds(time: Duration) -> String {
    format!("{} s", time.as_secs_f64().ceil())
}

/// Times cells of one input in one process. None if they cannot share one, or if any failed.
type Together<'a> = &'a mut dyn FnMut(&[&Cell], Placement) -> Result<Option<Vec<Sample>>>;

struct Rounds<'a, L, M> {
    board: &'a mut Board,
    plan: &'a Plan,
    clock: &'a dyn Clock,
    layouts: L,
    measure: M,
    together: Together<'a>,
    start: Duration,
    rng: Rng,
    round: u32,
    /// What a run of each cell takes, all told.
    costs: Vec<Duration>,
    failed: HashSet<String>,
    /// The worst inputs have been chosen.
    has_chosen: bool,
}

/// Adds runs to cells that have one already. Short runs on one input are first offered to `together`.
/// `measure` gives None for a contender that has failed, whose cells then leave the board.
pub fn run(
    board: &mut Board,
    (rule, plan, clock): (&StoppingRule, &Plan, &dyn Clock),
    layouts: impl Fn(&str) -> usize,
    together: Together<'_>,
    measure: impl FnMut(&Cell, Placement) -> Result<Option<Sample>>,
) -> Result<()> {
    let costs = board.cells.iter().map(|cell| cell.rough_time().duration() + START).collect();
    let round = board.cells.iter().flat_map(|cell| cell.rounds.iter().copied()).max().unwrap_or(0);
    let (start, rng, failed) = (clock.now(), Rng::new(plan.seed), HashSet::new());
    let mut rounds = Rounds {
        board,
        plan,
        clock,
        layouts,
        measure,
        together,
        start,
        rng,
        round,
        costs,
        failed,
        has_chosen: false,
    };
    let ran = on_one_core(|| {
        rounds.confirm(rule)?;
        rounds.open(rule)?;
        rounds.pursue(rule, plan.budget.mul_f64(CHOOSING_SHARE))?;
        rounds.confirm(rule)?;
        rounds.choose_worst_inputs(rule);
        rounds.pursue(rule, plan.budget)?;
        rounds.confirm(rule)
    });
    rounds.drop_failed();
    ran
}

impl<L: Fn(&str) -> usize, M: FnMut(&Cell, Placement) -> Result<Option<Sample>>> Rounds<'_, L, M> {
    fn spent(&self) -> Duration {
        self.clock.now() - self.start
    }

    fn left(&self) -> Duration {
        self.plan.budget.saturating_sub(self.spent())
    }

    fn open(&mut self, rule: &StoppingRule) -> Result<()> {
        for rounds_left in (1..=OPENING_ROUNDS).rev() {
            let allowed =
                self.plan.budget.mul_f64(OPENING_SHARE).saturating_sub(self.spent()) / rounds_left as u32;
            let (mut cells, mut total): (Vec<_>, _) = ((0..self.costs.len()).collect(), Duration::ZERO);
            let spared = rule.spared(self.board);
            cells.retain(|cell| !spared.contains(cell));
            cells.sort_by_key(|&cell| self.costs[cell]);
            cells.retain(|&cell| {
                total += self.costs[cell];
                total <= allowed
            });
            self.run_round(cells)?;
        }
        Ok(())
    }

    fn confirm(&mut self, rule: &StoppingRule) -> Result<()> {
        loop {
            self.drop_failed();
            let repeats = if rule.places > 0 { confirm::repeats(self.board) } else { Vec::new() };
            if repeats.is_empty() {
                return Ok(());
            }
            self.round += 1;
            let mut companions = HashSet::new();
            for Repeat { cell, layout, companion } in repeats {
                self.run_cell(cell, layout)?;
                if companions.insert(companion) {
                    let layout = self.least_used_layout(companion);
                    self.run_cell(companion, layout)?;
                }
            }
        }
    }

    /// An input that is shown to be a contender's worst needs no choosing, and keeps all its runs.
    fn choose_worst_inputs(&mut self, rule: &StoppingRule) {
        self.has_chosen = true;
        if rule.places == 0 || self.board.inputs.len() == 1 {
            return;
        }
        let fit = Fit::of(self.board);
        let contested = fit.ranking().into_iter().filter(|row| {
            let mut others = fit.of_contender(row.name).filter(|other| other.index != row.worst.index);
            others.any(|other| fit.ratio(other, row.worst).is_tie())
        });
        for cell in Vec::from_iter(contested.map(|row| row.worst.index)) {
            self.board.cells[cell].chosen_after = Some(self.round);
        }
    }

    fn pursue(&mut self, rule: &StoppingRule, until: Duration) -> Result<()> {
        loop {
            self.drop_failed();
            if self.spent() >= until || self.costs.iter().all(|&cost| cost > self.left()) {
                return Ok(());
            }
            let strides = strides(&self.open_comparisons(rule), &self.costs);
            let (end, mut runs) = (self.spent().mul_f64(1.0 + STAGE_SHARE).min(until), 0);
            for step in 0usize.. {
                let cells = strides.iter().filter(|(_, stride)| step.is_multiple_of(**stride));
                let ran = self.run_round(cells.map(|(&cell, _)| cell).collect())?;
                runs += ran;
                if ran == 0 || self.spent() >= end {
                    break;
                }
            }
            if runs == 0 {
                return Ok(());
            }
        }
    }

    /// With only the cells that can still be run.
    fn open_comparisons(&self, rule: &StoppingRule) -> Vec<Open> {
        let (mut comparisons, spared) =
            (rule.open_comparisons(&Fit::of(self.board)), rule.spared(self.board));
        for open in &mut comparisons {
            open.cells.retain(|&cell| {
                self.board.cells[cell].times.len() < self.plan.most_runs
                    && self.costs[cell] <= self.left()
                    && (self.has_chosen || !spared.contains(&cell))
            });
        }
        comparisons.retain(|open| !open.cells.is_empty());
        comparisons
    }

    /// The runs on one input come together, so that they share even the briefest drift. Returns
    /// how many were made.
    fn run_round(&mut self, cells: Vec<usize>) -> Result<usize> {
        let mut by_input = BTreeMap::<_, Vec<_>>::new();
        cells
            .into_iter()
            .for_each(|cell| by_input.entry(&self.board.cells[cell].input).or_default().push(cell));
        let mut groups: Vec<_> = by_input.into_values().collect();
        self.rng.shuffle(&mut groups);
        groups.iter_mut().for_each(|group| self.rng.shuffle(group));
        self.round += 1;
        let mut runs = 0;
        for mut group in groups {
            group.retain(|&cell| self.board.cells[cell].times.len() < self.plan.most_runs);
            let (short, mut alone): (Vec<_>, Vec<_>) =
                group.iter().partition(|&&cell| self.board.cells[cell].times[0] <= SHORT_RUN);
            for cells in short.chunks(LARGEST_GROUP) {
                let ran = self.run_together(cells)?;
                runs += if ran { cells.len() } else { 0 };
                alone.extend(cells.iter().filter(|_| !ran));
            }
            for cell in group.into_iter().filter(|cell| alone.contains(cell)) {
                if self.costs[cell] <= self.left() {
                    let layout = self.least_used_layout(cell);
                    runs += usize::from(self.run_cell(cell, layout)?);
                }
            }
        }
        Ok(runs)
    }

    /// False if they are yet to be run.
    fn run_together(&mut self, indices: &[usize]) -> Result<bool> {
        let cost: Duration = indices.iter().map(|&cell| self.costs[cell]).sum();
        let has_failed = |&cell: &usize| self.failed.contains(&self.board.cells[cell].contender);
        if indices.len() < 2 || cost > self.left() || indices.iter().any(has_failed) {
            return Ok(false);
        }
        let (before, layout) = (self.clock.now(), self.least_used_layout(indices[0]));
        let (placement, cells) =
            (self.placement(layout), Vec::from_iter(indices.iter().map(|&cell| &self.board.cells[cell])));
        let Some(samples) = (self.together)(&cells, placement)? else { return Ok(false) };
        let each = (self.clock.now() - before) / indices.len() as u32;
        indices.iter().zip(samples).for_each(|(&cell, sample)| self.keep(cell, layout, sample, each));
        Ok(true)
    }

    fn placement(&mut self, layout: usize) -> Placement {
        Placement { layout, padding_bytes: self.rng.below(PAGE_BYTES), round: self.round }
    }

    fn keep(&mut self, index: usize, layout: usize, sample: Sample, cost: Duration) {
        self.costs[index] = (self.costs[index] + cost) / 2;
        self.board.cells[index].add(self.round, layout, sample);
        self.plan.bar.set(self.spent().as_millis() as usize);
    }

    /// So that the runs which a time is taken from stay balanced.
    fn least_used_layout(&mut self, index: usize) -> usize {
        let cell = &self.board.cells[index];
        let mut layouts: Vec<_> = (0..(self.layouts)(&cell.contender)).collect();
        self.rng.shuffle(&mut layouts);
        let used = &cell.layouts[cell.runs_before_choice()..];
        layouts.into_iter().min_by_key(|layout| used.iter().filter(|&one| one == layout).count()).unwrap_or(0)
    }

    /// False for a contender that has failed already.
    fn run_cell(&mut self, index: usize, layout: usize) -> Result<bool> {
        let (before, placement, cell) = (self.clock.now(), self.placement(layout), &self.board.cells[index]);
        if self.failed.contains(&cell.contender) {
            return Ok(false);
        }
        match (self.measure)(cell, placement)? {
            Some(sample) => self.keep(index, layout, sample, self.clock.now() - before),
            None => _ = self.failed.insert(cell.contender.clone()),
        }
        Ok(true)
    }

    fn drop_failed(&mut self) {
        let mut cells = self.board.cells.iter();
        self.costs.retain(|_| cells.next().is_some_and(|cell| !self.failed.contains(&cell.contender)));
        self.board.cells.retain(|cell| !self.failed.contains(&cell.contender));
    }
}
