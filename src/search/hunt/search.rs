//! The search itself, on any space of inputs and any cost.
//!
//! Every generator founds a line of descent, and each step mutates the best of one line. A noisy
//! cost is never compared with an old figure, since the machine drifts: a challenger is screened
//! against the champion's latest costs, and must then beat it in the engine's rounds.

use crate::engine::rounds::{self, WallClock};
use crate::engine::{Draft, InputSource, Placement, StoppingRule};
use crate::os::console::warn;
use crate::record::average::median;
use crate::record::units::Nanos;
use crate::record::{Board, Cell, Rng, Sample};
use crate::stats::{Fit, Ratio};
use anyhow::{Context, Result};
use std::time::{Duration, Instant};

/// A noisy challenger is confirmed only if it seems this much better.
const SCREEN: f64 = 1.03;
const MOST_RUNS_TO_CONFIRM: usize = 12;
/// No noise multiplies a cost by this twice running.
const BEYOND_NOISE: f64 = 3.0;
/// The champion is measured again after this many steps.
const REFRESH_STEPS: usize = 8;
const PATIENCE_STEPS: usize = 100;
/// The gain is measured against this many of the costliest generators, in at least this many rounds.
const RIVAL_GENERATORS: usize = 3;
const FINAL_ROUNDS: usize = 10;

pub trait Meter {
    /// Whether the same input always costs the same.
    fn is_exact(&self) -> bool;

    /// Positive. An error ends the search.
    fn cost(&mut self, draft: &Draft, placement: Placement) -> Result<f64>;

    /// Called with each new champion, and its estimated gain over the generators.
    fn crowned(&mut self, draft: &Draft, gain: f64) -> Result<()>;
}

pub struct Plan {
    /// None for the problem's usual size.
    pub n: Option<usize>,
    pub seed: u64,
    pub time: Duration,
    pub steps: Option<usize>,
    /// Draws fresh inputs from the generators instead of mutating: the baseline for a search.
    pub only_sample: bool,
}

pub struct Catch {
    pub steps: usize,
    /// The typical input, which is random for a format, and its cost.
    pub first_generator: (String, f64),
    pub generator: String,
    pub generator_cost: f64,
    /// The seed or the generator of the best input. Empty for a mutant.
    pub origin: String,
    pub cost: f64,
    /// None if the best input is one that the search started from.
    pub gain: Option<Gain>,
}

pub enum Gain {
    Exact(f64),
    Measured(Ratio),
}

#[derive(Clone)]
struct Line {
    draft: Draft,
    /// Its cost at first, and then its share of the champion's.
    score: f64,
}

struct Search<'a, M> {
    source: &'a dyn InputSource,
    meter: &'a mut M,
    rng: Rng,
    lines: Vec<Line>,
    champion: Draft,
    latest_costs: Vec<f64>,
    /// None until a founder is beaten.
    gain: Option<f64>,
    crowned_at: usize,
    deadline: Instant,
}

pub fn search(source: &dyn InputSource, meter: &mut impl Meter, plan: &Plan) -> Result<Catch> {
    let (start, end) = (Instant::now(), Instant::now() + plan.time);
    let (mut founders, step_time) = found_lines(source, meter, plan, start + plan.time / 2)?;
    let best = founders.iter().map(|line| line.score).fold(0.0, f64::max);
    let lines = founders.iter().map(|line| Line { score: line.score / best, ..line.clone() }).collect();
    let first = founders.first().context("the problem has no generators")?;
    let first_generator = (first.draft.origin.clone(), first.score);
    founders.sort_by(|one, other| other.score.total_cmp(&one.score));
    let champion = founders[0].draft.clone();
    meter.crowned(&champion, 1.0)?;
    let final_time = match meter.is_exact() {
        true => step_time,
        false => (plan.time / 10)
            .max(step_time * (FINAL_ROUNDS * (RIVAL_GENERATORS + 1)) as u32)
            .min(plan.time / 3),
    };
    let (rng, deadline) = (Rng::new(plan.seed), end - final_time.min(plan.time));
    let mut search = Search {
        source,
        meter,
        rng,
        lines,
        champion,
        latest_costs: vec![best],
        gain: None,
        crowned_at: 0,
        deadline,
    };
    let mut steps = 0;
    while plan.steps.is_none_or(|most| steps < most) && Instant::now() < deadline {
        search.step(plan, steps)?;
        steps += 1;
    }

    let (generator, origin) = (founders[0].draft.origin.clone(), search.champion.origin.clone());
    let catch =
        Catch { steps, first_generator, generator, generator_cost: best, origin, cost: best, gain: None };
    match search.gain {
        None => Ok(catch),
        Some(_) if search.meter.is_exact() => {
            let cost = search.champion_cost();
            Ok(Catch { cost, gain: Some(Gain::Exact(cost / best)), ..catch })
        }
        Some(_) => {
            search.deadline = end.min(Instant::now() + final_time.min(Duration::from_secs(30)));
            search.measure_gain(&founders[..founders.len().min(RIVAL_GENERATORS)], catch)
        }
    }
}

/// Each founder with its cost, and how long measuring the slowest took.
fn found_lines(
    source: &dyn InputSource,
    meter: &mut impl Meter,
    plan: &Plan,
    deadline: Instant,
) -> Result<(Vec<Line>, Duration)> {
    let drafts = source.founders(plan.n, plan.seed)?;
    let mut costs = vec![Vec::new(); drafts.len()];
    let (start, mut step_time) = (Instant::now(), Duration::ZERO);
    'rounds: for round in 0..if meter.is_exact() { 1 } else { 7 } {
        for (index, draft) in drafts.iter().enumerate() {
            if (round, index) == (0, 0) {
                meter.crowned(draft, 1.0)?;
            } else if Instant::now() > deadline {
                break 'rounds;
            }
            let before = Instant::now();
            costs[index].push(meter.cost(draft, Placement::default())?);
            step_time = step_time.max(before.elapsed());
        }
        if start.elapsed() > plan.time / 20 {
            break;
        }
    }
    let untried = costs.iter().filter(|costs| costs.is_empty()).count();
    if untried > 0 {
        warn(format_args!("there was no time for {untried} of the {} generators", drafts.len()));
    }
    let lines =
        drafts.into_iter().zip(costs).map_while(|(draft, costs)| Some(Line { draft, score: median(costs)? }));
    Ok((lines.collect(), step_time))
}

impl<M: Meter> Search<'_, M> {
    fn champion_cost(&self) -> f64 {
        median(self.latest_costs.iter().rev().take(3).copied()).unwrap_or(1.0)
    }

    fn step(&mut self, plan: &Plan, step: usize) -> Result<()> {
        if !self.meter.is_exact() && step % REFRESH_STEPS == REFRESH_STEPS - 1 {
            self.latest_costs.push(self.meter.cost(&self.champion, Placement::default())?);
        }
        let [one, another, donor] = [(); 3].map(|()| self.rng.below(self.lines.len()));
        let line = if self.lines[one].score > self.lines[another].score { one } else { another };
        // A champion that has stopped improving leaves more steps to the other lines.
        let from_champion = self.rng.one_in(if step < self.crowned_at + PATIENCE_STEPS { 2 } else { 4 });
        let parent = if from_champion { &self.champion } else { &self.lines[line].draft };
        let mutant =
            (!plan.only_sample).then(|| self.source.mutate(parent, &self.lines[donor].draft, &mut self.rng));
        let draft = mutant.flatten().map_or_else(|| self.source.fresh(donor, plan.n, &mut self.rng), Ok)?;

        let cost = self.meter.cost(&draft, Placement::default())?;
        let score = cost / self.champion_cost();
        let confirmed = match self.meter.is_exact() {
            true => (score > 1.0).then_some((score, cost)),
            false if score > SCREEN => self.confirm(&draft, score)?,
            false => None,
        };
        if let Some((ratio, cost)) = confirmed {
            self.lines.iter_mut().for_each(|line| line.score /= ratio);
            let gain = *self.gain.insert(self.gain.unwrap_or(1.0) * ratio);
            (self.champion, self.latest_costs, self.crowned_at) = (draft.clone(), vec![cost], step);
            self.meter.crowned(&draft, gain)?;
        }
        if !from_champion {
            let line = &mut self.lines[line];
            if score > line.score {
                *line = Line { draft, score: score.min(1.0) };
            } else if !self.meter.is_exact() {
                // A lucky measurement must not block its line for good.
                line.score *= 0.995;
            }
        }
        Ok(())
    }

    /// The challenger's ratio to the champion, and its cost, if it is shown to cost more.
    fn confirm(&mut self, challenger: &Draft, screened: f64) -> Result<Option<(f64, f64)>> {
        let drafts = [self.champion.clone(), challenger.clone()];
        let mut board = self.first_round(&drafts)?;
        let [own, theirs] = [0, 1].map(|cell| board.cells[cell].times[0].0);
        self.latest_costs.push(own);
        if theirs <= SCREEN * own || screened.min(theirs / own) > BEYOND_NOISE {
            return Ok((theirs > SCREEN * own).then_some((theirs / own, theirs)));
        }
        let rule = StoppingRule {
            part_of_the_gap: 0.9,
            finest_reach: 0.02,
            widest_reach: 1.0,
            ..StoppingRule::against_the_first_cell(1)
        };
        self.more_rounds(&mut board, &drafts, &rule, MOST_RUNS_TO_CONFIRM)?;
        let fit = Fit::of(&board);
        let ratio = fit.ratio(&fit.all()[1], &fit.all()[0]);
        Ok(ratio.is_above_one().then_some((ratio.estimate, fit.all()[1].time.0)))
    }

    /// Afresh, since the figures that chose the champion were partly luck.
    fn measure_gain(&mut self, rivals: &[Line], catch: Catch) -> Result<Catch> {
        let drafts: Vec<_> =
            [&self.champion].into_iter().chain(rivals.iter().map(|line| &line.draft)).cloned().collect();
        let mut board = self.first_round(&drafts)?;
        self.more_rounds(&mut board, &drafts, &StoppingRule::against_the_first_cell(rivals.len()), 200)?;
        let fit = Fit::of(&board);
        let (own, rival) = (&fit.all()[0], fit.worst("rival").context("there is no generator")?);
        let (generator, generator_cost, gain) =
            (drafts[rival.index].origin.clone(), rival.time.0, fit.ratio(own, rival));
        if gain.estimate < 1.0 {
            self.meter.crowned(&drafts[rival.index], 1.0)?;
            return Ok(Catch {
                origin: generator.clone(),
                generator,
                generator_cost,
                cost: generator_cost,
                ..catch
            });
        }
        Ok(Catch { generator, generator_cost, cost: own.time.0, gain: Some(Gain::Measured(gain)), ..catch })
    }

    /// A board with a cell for each draft, of which the first is the champion. Costs stand as times.
    fn first_round(&mut self, drafts: &[Draft]) -> Result<Board> {
        let mut board = Board::default();
        for (index, draft) in drafts.iter().enumerate() {
            let contender = if index == 0 { "champion" } else { "rival" }.to_owned();
            let mut cell = Cell { contender, input: index.to_string(), ..Cell::default() };
            cell.add(
                0,
                0,
                Sample { time: Nanos(self.meter.cost(draft, Placement::default())?), ..Sample::default() },
            );
            board.cells.push(cell);
        }
        Ok(board)
    }

    fn more_rounds(
        &mut self,
        board: &mut Board,
        drafts: &[Draft],
        rule: &StoppingRule,
        most_runs: usize,
    ) -> Result<()> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        let plan = rounds::Plan { most_runs, ..rounds::Plan::silent(left, self.rng.bits()) };
        rounds::run(
            board,
            rule,
            &plan,
            &WallClock,
            |_| 1,
            |cell, placement| {
                let cost = self.meter.cost(&drafts[cell.input.parse::<usize>()?], placement)?;
                Ok(Some(Sample { time: Nanos(cost), ..Sample::default() }))
            },
        )
    }
}
