//! The search for the input that costs a target most.
//!
//! Every generator founds a line of descent, and each step mutates the best of one line. A noisy
//! cost is never compared with an old figure, since the machine drifts: a challenger is screened
//! against the champion's latest times, and must then beat it in alternating pairs.

pub mod target;
#[cfg(test)]
mod tests;

use crate::Rng;
use crate::measure::pairs;
use crate::problem::{AnyProblem, Case};
use crate::stats::{FEWEST_PAIRS, Ratio, median};
use crate::units::Nanos;
use anyhow::{Context, Result};
use std::time::{Duration, Instant};

/// A noisy challenger is confirmed only if it seems this much better.
const SCREEN: f64 = 1.03;
/// The champion is measured again after this many steps.
const REFRESH_STEPS: usize = 8;
const PATIENCE_STEPS: usize = 100;
/// The gain is measured against this many of the costliest generators.
const RIVAL_GENERATORS: usize = 3;

pub trait Meter {
    /// Whether the same case always costs the same.
    fn is_exact(&self) -> bool;

    /// Positive. An error ends the search.
    fn cost(&mut self, case: &Case) -> Result<f64>;

    /// Called with each new champion, and its estimated gain over the generators.
    fn crowned(&mut self, case: &Case, gain: f64) -> Result<()>;
}

pub struct Plan {
    pub n: usize,
    pub seed: u64,
    pub time: Duration,
    pub steps: Option<usize>,
    /// Draws fresh cases from the generators instead of mutating: the baseline for a search.
    pub only_sample: bool,
}

pub struct Catch {
    pub steps: usize,
    pub generator: &'static str,
    pub generator_cost: f64,
    pub cost: f64,
    /// None if the best input is a generator's own.
    pub gain: Option<Gain>,
}

pub enum Gain {
    Exact(f64),
    Paired(Ratio),
    /// There was time for too few pairs to give an interval.
    Rough(f64),
}

#[derive(Clone)]
struct Line {
    case: Case,
    /// As a share of the champion's cost.
    score: f64,
}

struct Search<'a, M> {
    problem: &'a AnyProblem,
    meter: &'a mut M,
    rng: Rng,
    lines: Vec<Line>,
    champion: Case,
    latest_costs: Vec<f64>,
    /// None until a generator's case is beaten.
    gain: Option<f64>,
    crowned_at: usize,
    deadline: Instant,
}

pub fn hunt(problem: &AnyProblem, meter: &mut impl Meter, plan: &Plan) -> Result<Catch> {
    let (start, end) = (Instant::now(), Instant::now() + plan.time);
    let (mut founders, step_time) = found_lines(problem, meter, plan, start + plan.time / 2)?;
    founders.sort_by(|one, other| other.1.score.total_cmp(&one.1.score));
    let (_, best) = founders.first().context("the problem has no generators")?.clone();
    meter.crowned(&best.case, 1.0)?;
    let final_time = match meter.is_exact() {
        true => step_time,
        false => (plan.time / 10)
            .max(step_time * (FEWEST_PAIRS * (RIVAL_GENERATORS + 2)) as u32)
            .min(plan.time / 3),
    };
    let lines = founders
        .iter()
        .map(|(_, line)| Line { case: line.case.clone(), score: line.score / best.score })
        .collect();
    let deadline = end - final_time.min(plan.time);
    let mut search = Search {
        problem,
        meter,
        rng: Rng::new(plan.seed),
        lines,
        champion: best.case,
        latest_costs: vec![best.score],
        gain: None,
        crowned_at: 0,
        deadline,
    };
    let mut steps = 0;
    while plan.steps.is_none_or(|most| steps < most) && Instant::now() < deadline {
        search.step(plan, steps)?;
        steps += 1;
    }

    let mut catch =
        Catch { steps, generator: founders[0].0, generator_cost: best.score, cost: best.score, gain: None };
    if search.gain.is_some() && search.meter.is_exact() {
        catch.cost = search.champion_cost();
        catch.gain = Some(Gain::Exact(catch.cost / catch.generator_cost));
    } else if search.gain.is_some() {
        search.measure_gain(&founders, &mut catch, end, step_time)?;
    }
    Ok(catch)
}

/// Each generator's case with its cost, and how long measuring the slowest took.
fn found_lines(
    problem: &AnyProblem,
    meter: &mut impl Meter,
    plan: &Plan,
    deadline: Instant,
) -> Result<(Vec<(&'static str, Line)>, Duration)> {
    // Asked for one case, a generator of many small ones only repeats another.
    let generators: Vec<_> = problem
        .generators
        .iter()
        .enumerate()
        .filter(|(index, generator)| *index == 0 || !generator.many_small)
        .map(|(_, generator)| generator)
        .collect();
    let cases: Vec<_> =
        generators.iter().map(|generator| generator.case(&mut Rng::new(plan.seed), plan.n)).collect();
    let mut costs = vec![Vec::new(); cases.len()];
    let (start, mut step_time) = (Instant::now(), Duration::ZERO);
    'rounds: for round in 0..if meter.is_exact() { 1 } else { 7 } {
        for (index, case) in cases.iter().enumerate() {
            if (round, index) == (0, 0) {
                meter.crowned(case, 1.0)?;
            } else if Instant::now() > deadline {
                break 'rounds;
            }
            let before = Instant::now();
            costs[index].push(meter.cost(case)?);
            step_time = step_time.max(before.elapsed());
        }
        if start.elapsed() > plan.time / 20 {
            break;
        }
    }
    let founders = generators.iter().zip(cases).zip(costs);
    Ok((
        founders
            .filter_map(|((generator, case), costs)| {
                Some((generator.name, Line { case, score: median(costs)? }))
            })
            .collect(),
        step_time,
    ))
}

impl<M: Meter> Search<'_, M> {
    fn champion_cost(&self) -> f64 {
        median(self.latest_costs.iter().rev().take(3).copied()).unwrap_or(1.0)
    }

    fn step(&mut self, plan: &Plan, step: usize) -> Result<()> {
        if !self.meter.is_exact() && step % REFRESH_STEPS == REFRESH_STEPS - 1 {
            self.latest_costs.push(self.meter.cost(&self.champion)?);
        }
        let [one, another, donor] = [(); 3].map(|()| self.rng.below(self.lines.len()));
        let line = if self.lines[one].score > self.lines[another].score { one } else { another };
        // A champion that has stopped improving leaves more steps to the other lines.
        let from_champion = self.rng.one_in(if step < self.crowned_at + PATIENCE_STEPS { 2 } else { 4 });
        let parent = if from_champion { &self.champion } else { &self.lines[line].case };
        let mutant = (!plan.only_sample)
            .then(|| (self.problem.mutate)(parent, &self.lines[donor].case, &mut self.rng))
            .flatten();
        let case = mutant.unwrap_or_else(|| self.problem.generators[donor].case(&mut self.rng, plan.n));

        let cost = self.meter.cost(&case)?;
        let score = cost / self.champion_cost();
        let confirmed = match self.meter.is_exact() {
            true => (score > 1.0).then(|| (score, vec![cost])),
            false if score > SCREEN => self.confirm(&case)?,
            false => None,
        };
        if let Some((ratio, costs)) = confirmed {
            self.lines.iter_mut().for_each(|line| line.score /= ratio);
            let gain = *self.gain.insert(self.gain.unwrap_or(1.0) * ratio);
            (self.champion, self.latest_costs, self.crowned_at) = (case.clone(), costs, step);
            self.meter.crowned(&case, gain)?;
        }
        if !from_champion {
            let line = &mut self.lines[line];
            if score > line.score {
                *line = Line { case, score: score.min(1.0) };
            } else if !self.meter.is_exact() {
                // A lucky measurement must not block its line for good.
                line.score *= 0.995;
            }
        }
        Ok(())
    }

    /// The challenger's ratio to the champion and its costs, if it loses at most one pair in ten.
    /// Equal cases pass about once in a hundred times.
    fn confirm(&mut self, challenger: &Case) -> Result<Option<(f64, Vec<f64>)>> {
        let (mut ratios, mut costs) = (Vec::new(), Vec::new());
        for pair in 0..10 {
            if Instant::now() > self.deadline {
                return Ok(None);
            }
            let mut measured = [0.0; 2];
            for side in [pair % 2, 1 - pair % 2] {
                measured[side] = self.meter.cost([&self.champion, challenger][side])?;
            }
            self.latest_costs.push(measured[0]);
            ratios.push(measured[1] / measured[0]);
            costs.push(measured[1]);
            let losses = ratios.iter().filter(|&&ratio| ratio <= 1.0).count();
            if losses > usize::from(pair > 0) {
                return Ok(None);
            }
            // No noise doubles a cost three times running.
            if pair >= 2 && ratios.iter().all(|&ratio| ratio > 2.0) {
                break;
            }
        }
        Ok(median(ratios).map(|ratio| (ratio, costs)))
    }

    /// Afresh, since the figures that chose the champion were partly luck.
    fn measure_gain(
        &mut self,
        founders: &[(&'static str, Line)],
        catch: &mut Catch,
        end: Instant,
        step_time: Duration,
    ) -> Result<()> {
        let left = || end.saturating_duration_since(Instant::now());
        let rivals = &founders[..founders.len().min(RIVAL_GENERATORS)];
        let mut costs = vec![Vec::new(); rivals.len()];
        let choosing_until = Instant::now() + left() / 3;
        while Instant::now() + step_time * rivals.len() as u32 <= choosing_until && costs[0].len() < 100 {
            for ((_, line), costs) in rivals.iter().zip(&mut costs) {
                costs.push(self.meter.cost(&line.case)?);
            }
        }
        let typical = |index: &usize| median(costs[*index].iter().copied()).unwrap_or(rivals[*index].1.score);
        let (generator, rival) = &rivals
            [(0..rivals.len()).max_by(|one, other| typical(one).total_cmp(&typical(other))).unwrap_or(0)];

        let sides = [&rival.case, &self.champion];
        let budget = left().saturating_sub(2 * step_time);
        let series = pairs::alternate_within(1, budget, budget, self.rng.bits(), |side, _| {
            Ok(Nanos(self.meter.cost(sides[side])?))
        })?;
        let [theirs, ours] = &series[0];
        let (generator_cost, cost) =
            Nanos::median(theirs).zip(Nanos::median(ours)).context("no pair was timed")?;
        let gain = Ratio::of_pairs(ours, theirs).map_or(Gain::Rough(cost.0 / generator_cost.0), Gain::Paired);
        let (cost, gain) = if matches!(gain, Gain::Paired(ratio) if ratio.estimate < 1.0) {
            self.meter.crowned(&rival.case, 1.0)?;
            (generator_cost, None)
        } else {
            (cost, Some(gain))
        };
        *catch =
            Catch { steps: catch.steps, generator, generator_cost: generator_cost.0, cost: cost.0, gain };
        Ok(())
    }
}
