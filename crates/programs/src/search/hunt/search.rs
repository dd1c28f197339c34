//! The search itself, on any source of inputs and any cost.
//!
//! Every starting input begins a line of descent. A step mutates the best of one line, or tries a
//! recipe. A noisy cost is never compared with an old figure, since the machine drifts: a candidate
//! is screened against the best input's latest costs, and must then beat it in the engine's rounds.

use super::comparison::Comparison;
use super::ladder::{DIVISORS, Ladder, TOP};
use anyhow::{Context, Result};
use constlab_measure::engine::input_source::{Draft, InputSource};
use constlab_measure::engine::{Placement, Precision};
use constlab_measure::os::console::warn;
use constlab_measure::record::Rng;
use constlab_measure::record::average::median;
use constlab_measure::stats::Ratio;
use std::time::{Duration, Instant};

/// A noisy candidate is confirmed only if it seems this much better.
const SCREEN: f64 = 1.03;
const MOST_RUNS_TO_CONFIRM: usize = 12;
/// No noise multiplies a cost by this twice running.
const BEYOND_NOISE: f64 = 3.0;
/// The best input is measured again after this many steps.
const REFRESH_STEPS: usize = 8;
const PATIENCE_STEPS: usize = 100;
/// The gain is measured against this many of the costliest generators, in at least this many rounds.
const RIVAL_GENERATORS: usize = 3;
const FINAL_ROUNDS: usize = 10;

/// The smallest size gets this many times the time of each other kind of step, until it has seen every opening.
const OPENING_SHARES: f64 = 4.0;
const MUTANT: &str = "a mutant of ";
/// The cost of an input that is of no use, such as one that a validator refuses.
pub const NO_COST: f64 = 1e-9;

pub trait Cost {
    /// Whether the same input always costs the same.
    fn is_exact(&self) -> bool;

    /// Positive. An error ends the search.
    fn measure(&mut self, draft: &Draft, placement: Placement) -> Result<f64>;

    /// Called with each new best input, and its estimated gain over the starting ones.
    fn keep_best(&mut self, draft: &Draft, gain: f64) -> Result<()>;
}

#[derive(Clone, Copy)]
pub struct Plan {
    /// None for the problem's usual size.
    pub n: Option<usize>,
    pub seed: u64,
    pub time: Duration,
    pub steps: Option<usize>,
    /// Draws fresh inputs from the generators instead of mutating: the baseline for a search.
    pub only_sample: bool,
}

pub struct Found {
    pub steps: usize,
    /// The typical input, which is random for a format, and its cost.
    pub first_generator: (String, f64),
    pub generator: String,
    pub generator_cost: f64,
    /// Where the best input came from.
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
    /// Its cost at first, and then its share of the best input's.
    score: f64,
}

struct Search<'a, C> {
    source: &'a dyn InputSource,
    cost: &'a mut C,
    plan: &'a Plan,
    rng: Rng,
    lines: Vec<Line>,
    best: Draft,
    /// The best of the recipes that beat the starting inputs.
    best_recipe: Option<Draft>,
    latest_costs: Vec<f64>,
    /// None until the starting inputs are beaten.
    gain: Option<f64>,
    /// How many mutants there have been, in all and since the last gain.
    mutants: usize,
    in_vain: usize,
    /// How long the slowest measurement took.
    slowest: Duration,
    deadline: Instant,
}

/// Recipes are searched from those among `starts`, and unless it `is_steered` from every opening too.
pub fn search(
    source: &dyn InputSource,
    starts: Vec<Draft>,
    is_steered: bool,
    cost: &mut impl Cost,
    plan: &Plan,
) -> Result<Found> {
    let (start, end) = (Instant::now(), Instant::now() + plan.time);
    // The ladder tries at a small size those that there is no time for here.
    let part = if source.recipes().is_some() && !is_steered { 4 } else { 2 };
    let (mut starts, slowest) = first_lines(starts, cost, plan, start + plan.time / part)?;
    let top = starts.iter().map(|line| line.score).fold(0.0, f64::max);
    let lines = starts.iter().map(|line| Line { score: line.score / top, ..line.clone() }).collect();
    let first = starts.iter().find(|line| line.score > NO_COST).or(starts.first());
    let first = first.context("the problem has no generators")?;
    let first_generator = (first.draft.origin.clone(), first.score);
    starts.sort_by(|one, other| other.score.total_cmp(&one.score));
    let (best, mut rng) = (starts[0].draft.clone(), Rng::new(plan.seed));
    cost.keep_best(&best, 1.0)?;
    let ladder = source.recipes().filter(|_| !plan.only_sample).and_then(|recipes| {
        let starts: Vec<_> = starts.iter().filter(|line| recipes.is_recipe(&line.draft.origin)).collect();
        let openings = if is_steered { Vec::new() } else { recipes.openings(&mut rng) };
        let names = starts.iter().take(if is_steered { usize::MAX } else { RIVAL_GENERATORS });
        let mut ladder =
            Ladder::new(recipes, names.map(|line| line.draft.origin.clone()).chain(openings).collect());
        starts.iter().for_each(|line| ladder.note(TOP, line.draft.origin.clone(), line.score));
        ladder.is_opening().then_some(ladder)
    });
    let (latest_costs, best_recipe) = (vec![top], None);
    let mut search = Search {
        source,
        cost,
        plan,
        rng,
        lines,
        best,
        best_recipe,
        latest_costs,
        gain: None,
        mutants: 0,
        in_vain: 0,
        slowest,
        deadline: end,
    };
    let steps = search.run(ladder, end)?;

    let (generator, origin) = (starts[0].draft.origin.clone(), search.best.origin.clone());
    let found =
        Found { steps, first_generator, generator, generator_cost: top, origin, cost: top, gain: None };
    match search.gain {
        None => Ok(found),
        Some(_) if search.cost.is_exact() => {
            let cost = search.best_cost();
            Ok(Found { cost, gain: Some(Gain::Exact(cost / top)), ..found })
        }
        Some(_) => {
            search.deadline = end.min(Instant::now() + search.final_time().min(Duration::from_secs(30)));
            starts.retain(|line| line.score > NO_COST || line.score == top);
            search.measure_gain(&starts[..starts.len().min(RIVAL_GENERATORS)], found)
        }
    }
}

/// Each starting input with its cost, and how long measuring the slowest took.
fn first_lines(
    drafts: Vec<Draft>,
    cost: &mut impl Cost,
    plan: &Plan,
    deadline: Instant,
) -> Result<(Vec<Line>, Duration)> {
    let mut costs = vec![Vec::new(); drafts.len()];
    let (start, mut step_time) = (Instant::now(), Duration::ZERO);
    'rounds: for round in 0..if cost.is_exact() { 1 } else { 7 } {
        for (index, draft) in drafts.iter().enumerate() {
            if (round, index) == (0, 0) {
                cost.keep_best(draft, 1.0)?;
            } else if Instant::now() > deadline {
                break 'rounds;
            }
            let before = Instant::now();
            costs[index].push(cost.measure(draft, Placement::default())?);
            step_time = step_time.max(before.elapsed());
        }
        if start.elapsed() > plan.time / 20 {
            break;
        }
    }
    let untried = costs.iter().filter(|costs| costs.is_empty()).count();
    if untried > 0 {
        warn(format_args!("there was no time for {untried} of the {} generators at full size", drafts.len()));
    }
    let lines =
        drafts.into_iter().zip(costs).map_while(|(draft, costs)| Some(Line { draft, score: median(costs)? }));
    Ok((lines.collect(), step_time))
}

impl<C: Cost> Search<'_, C> {
    fn best_cost(&self) -> f64 {
        median(self.latest_costs.iter().rev().take(3).copied()).unwrap_or(1.0)
    }

    /// What is set aside for measuring the gain.
    fn final_time(&self) -> Duration {
        match self.cost.is_exact() {
            true => self.slowest.min(self.plan.time),
            false if self.gain.is_none() => self.plan.time / 10,
            false => (self.plan.time / 10)
                .max(self.slowest * (FINAL_ROUNDS * (RIVAL_GENERATORS + 1)) as u32)
                .min(self.plan.time / 3),
        }
    }

    /// Shares the time evenly among mutants and the rungs of the ladder. Returns the number of steps.
    fn run(&mut self, mut ladder: Option<Ladder<'_>>, end: Instant) -> Result<usize> {
        let mut spent = vec![0.0f64; 1 + ladder.as_ref().map_or(0, |_| DIVISORS.len())];
        for step in 0.. {
            self.deadline = end - self.final_time();
            let start = Instant::now();
            if self.plan.steps == Some(step) || start >= self.deadline {
                return Ok(step);
            }
            let turn =
                (0..spent.len()).min_by(|&one, &other| spent[one].total_cmp(&spent[other])).unwrap_or(0);
            let shares = match ladder.as_mut().filter(|_| turn < DIVISORS.len()) {
                Some(ladder) => {
                    self.try_recipe(ladder, turn)?;
                    if turn == 0 && ladder.is_opening() { OPENING_SHARES } else { 1.0 }
                }
                None => self.try_mutant().map(|()| 1.0)?,
            };
            // The clock would keep a seed from repeating an exact search.
            let size = DIVISORS.get(turn).map_or(1.0, |&divisor| 1.0 / f64::from(divisor));
            spent[turn] += if self.cost.is_exact() { size } else { start.elapsed().as_secs_f64() } / shares;
        }
        unreachable!("the steps end with the time")
    }

    fn try_recipe(&mut self, ladder: &mut Ladder<'_>, level: usize) -> Result<()> {
        let Some(name) = ladder.propose(level, &mut self.rng) else { return Ok(()) };
        let recipe = ladder.recipes.divided(&name, DIVISORS[level]);
        let cost = match ladder.recipes.make(&recipe, self.plan.n, self.plan.seed) {
            // It does not suit the format's conditions.
            Err(_) => NO_COST,
            Ok(draft) if level < TOP => self.cost.measure(&draft, Placement::default())?,
            Ok(draft) => {
                let (cost, score) = self.challenge(&draft)?;
                if draft.is(&self.best) {
                    self.lines.push(Line { draft: draft.clone(), score });
                    self.best_recipe = Some(draft);
                }
                cost
            }
        };
        ladder.note(level, name, cost);
        Ok(())
    }

    fn try_mutant(&mut self) -> Result<()> {
        (self.mutants, self.in_vain) = (self.mutants + 1, self.in_vain + 1);
        if !self.cost.is_exact() && self.mutants.is_multiple_of(REFRESH_STEPS) {
            self.latest_costs.push(self.cost.measure(&self.best, Placement::default())?);
        }
        let [one, another, donor] = [(); 3].map(|()| self.rng.below(self.lines.len()));
        let line = if self.lines[one].score > self.lines[another].score { one } else { another };
        // A best input that has stopped improving leaves more steps to the other lines.
        let from_best = self.rng.one_in(if self.in_vain < PATIENCE_STEPS { 2 } else { 4 });
        let parent = if from_best { &self.best } else { &self.lines[line].draft };
        let mutant = (!self.plan.only_sample)
            .then(|| self.source.mutate(parent, &self.lines[donor].draft, &mut self.rng));
        let draft = match mutant.flatten() {
            Some(mut mutant) => {
                mutant.origin = MUTANT.to_owned() + parent.origin.trim_start_matches(MUTANT);
                mutant
            }
            None => self.source.fresh(donor, self.plan.n, &mut self.rng)?,
        };
        let (_, score) = self.challenge(&draft)?;
        if !from_best {
            let line = &mut self.lines[line];
            if score > line.score {
                *line = Line { draft, score };
            } else if !self.cost.is_exact() {
                // A lucky measurement must not block its line for good.
                line.score *= 0.995;
            }
        }
        Ok(())
    }

    /// Makes it the best input if it is shown to cost most. Returns its cost, and its share of the best's.
    fn challenge(&mut self, draft: &Draft) -> Result<(f64, f64)> {
        let (start, cost) = (Instant::now(), self.cost.measure(draft, Placement::default())?);
        self.slowest = self.slowest.max(start.elapsed());
        let score = cost / self.best_cost();
        let confirmed = match self.cost.is_exact() {
            true => (score > 1.0).then_some((score, cost)),
            // A second run would take too much of the time. The last comparison checks this one.
            false if score > BEYOND_NOISE && start.elapsed() > self.plan.time / 20 => Some((score, cost)),
            false if score > SCREEN => self.confirm(draft, score)?,
            false => None,
        };
        if let Some((ratio, cost)) = confirmed {
            self.lines.iter_mut().for_each(|line| line.score /= ratio);
            let gain = *self.gain.insert(self.gain.unwrap_or(1.0) * ratio);
            (self.best, self.latest_costs, self.in_vain) = (draft.clone(), vec![cost], 0);
            self.cost.keep_best(draft, gain)?;
        }
        Ok((cost, score.min(1.0)))
    }

    /// The candidate's ratio to the best input, and its cost, if it is shown to cost more.
    fn confirm(&mut self, candidate: &Draft, screened: f64) -> Result<Option<(f64, f64)>> {
        let drafts = [self.best.clone(), candidate.clone()];
        let mut comparison = Comparison::new(&drafts, 1, self.cost)?;
        let [own, theirs] = [0, 1].map(|draft| comparison.first_cost(draft));
        self.latest_costs.push(own);
        if theirs <= SCREEN * own || screened.min(theirs / own) > BEYOND_NOISE {
            return Ok((theirs > SCREEN * own).then_some((theirs / own, theirs)));
        }
        let precision = Precision { share_of_gap: 0.9, finest: 0.02, widest: 1.0 };
        let fit =
            comparison.run(self.cost, precision, MOST_RUNS_TO_CONFIRM, self.deadline, self.rng.bits())?;
        let ratio = fit.ratio(&fit.all()[1], &fit.all()[0]);
        Ok(ratio.is_above_one().then_some((ratio.estimate, fit.all()[1].time.0)))
    }

    /// Afresh, since the figures that chose the best input were partly luck.
    fn measure_gain(&mut self, rivals: &[Line], found: Found) -> Result<Found> {
        let own = [Some(&self.best), self.best_recipe.as_ref().filter(|recipe| !recipe.is(&self.best))];
        let own: Vec<_> = own.into_iter().flatten().collect();
        let drafts =
            Vec::from_iter(own.iter().copied().chain(rivals.iter().map(|line| &line.draft)).cloned());
        let mut comparison = Comparison::new(&drafts, own.len(), self.cost)?;

        let fit = comparison.run(self.cost, Precision::default(), 200, self.deadline, self.rng.bits())?;
        let rival = fit.worst(Comparison::RIVAL).context("there is no generator")?;
        // A recipe can be made again, so a mutant must be shown to beat it.
        let (last, recipe) = (&fit.all()[0], &fit.all()[own.len() - 1]);
        let own = if fit.ratio(last, recipe).is_above_one() { last } else { recipe };
        let gain = Some(fit.ratio(own, rival)).filter(|gain| gain.estimate >= 1.0);
        let best = if gain.is_some() { own } else { rival };
        self.cost.keep_best(&drafts[best.index], 1.0)?;
        let [origin, generator] = [best, rival].map(|cell| drafts[cell.index].origin.clone());
        Ok(Found {
            origin,
            generator,
            generator_cost: rival.time.0,
            cost: best.time.0,
            gain: gain.map(Gain::Measured),
            ..found
        })
    }
}
