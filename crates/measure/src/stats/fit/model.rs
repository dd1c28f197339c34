//! From a board's runs to the effects that explain them.

use super::Estimate;
use super::allowance::{LEAST_ALLOWANCE, Sensitivity};
use super::jackknife::Jackknifed;
use super::regression::{self, Observation};
use crate::record::average::{mean, median};
use crate::record::units::Nanos;
use crate::record::{Board, Cell};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Huber's constant, in deviations of the noise: 95% as efficient as the mean if the noise is normal.
const BEND: f64 = 1.345;
const LEAST_NOISE: f64 = 0.002;
/// How many runs' worth of belief there is that each effect is 0. These decide what one odd run is
/// taken for: the layout if it is that layout's only run, and noise if it is only this input's.
const ROUND_PRIOR: f64 = 0.3;
const LAYOUT_PRIOR: f64 = 0.1;
const LAYOUT_ON_INPUT_PRIOR: f64 = 1.2;
/// A stretch is this share of the rounds before it, so that long runs and short ones have enough.
const STRETCH_SHARE: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Effect<'a> {
    Cell(usize),
    Round(u32),
    Layout(&'a str, usize),
    LayoutOnInput(usize, usize),
}

#[derive(Default)]
pub struct Model<'a> {
    places: HashMap<Effect<'a>, usize>,
    first_guess: Vec<f64>,
    /// Each with its stretch. A prior has none.
    observations: Vec<(Option<usize>, Observation)>,
    /// For a cell that is timed on its later runs only, their places among the observations.
    later_runs: HashMap<usize, Vec<usize>>,
    stretch_of_round: BTreeMap<u32, usize>,
    layouts: HashMap<&'a str, BTreeSet<usize>>,
}

impl<'a> Model<'a> {
    /// Drift passes for noise until a first fit has shown it, and would let outliers count in full.
    pub fn of(board: &'a Board) -> Self {
        let rough = Self::with_noise(board, &noise_of_each_contender(board, |_| 0.0));
        let effects = rough.fit_without(None, rough.first_guess.clone());
        let noise = noise_of_each_contender(board, |round| effects[rough.places[&Effect::Round(round)]]);
        Self { first_guess: effects, ..Self::with_noise(board, &noise) }
    }

    fn with_noise(board: &'a Board, noise: &HashMap<&str, f64>) -> Self {
        let mut model = Self { first_guess: vec![0.0; regression::FIRST_EFFECT], ..Self::default() };
        let rounds: BTreeSet<_> = board.cells.iter().flat_map(|cell| cell.rounds.iter().copied()).collect();
        let (mut stretch, mut start) = (0, 0);
        for (index, round) in rounds.into_iter().enumerate() {
            if index > start + start / STRETCH_SHARE {
                (stretch, start) = (stretch + 1, index);
            }
            model.stretch_of_round.insert(round, stretch);
        }
        for cell in &board.cells {
            model.layouts.entry(&cell.contender).or_default().extend(&cell.layouts);
        }
        let typical_bend = BEND * median(noise.values().copied()).unwrap_or(LEAST_NOISE);
        for (index, cell) in board.cells.iter().enumerate() {
            let (name, bend) = (&*cell.contender, BEND * noise[&*cell.contender]);
            let own = model.effect(Effect::Cell(index), 0.0, bend);
            model.first_guess[own] = cell.rough_time().0.ln();
            let runs = cell.times.iter().zip(&cell.rounds).zip(&cell.layouts);
            for (run, ((time, &round), &layout)) in runs.enumerate() {
                let mut effects = vec![own, model.effect(Effect::Round(round), ROUND_PRIOR, typical_bend)];
                if model.layouts[name].len() > 1 {
                    effects.push(model.effect(Effect::Layout(name, layout), LAYOUT_PRIOR, bend));
                    effects.push(model.effect(
                        Effect::LayoutOnInput(index, layout),
                        LAYOUT_ON_INPUT_PRIOR,
                        bend,
                    ));
                }
                let observation = Observation::new(time.0.ln(), &effects, bend, 1.0);
                if (1..=run).contains(&cell.first_timed_run()) {
                    model.later_runs.entry(index).or_default().push(model.observations.len());
                }
                model.observations.push((Some(model.stretch_of_round[&round]), observation));
            }
        }
        model
    }

    /// The effect's place. It is added, with its prior, if it is new.
    fn effect(&mut self, effect: Effect<'a>, prior: f64, bend: f64) -> usize {
        *self.places.entry(effect).or_insert_with(|| {
            self.observations.push((None, Observation::new(0.0, &[self.first_guess.len()], bend, prior)));
            self.first_guess.push(0.0);
            self.first_guess.len() - 1
        })
    }

    fn fit_without(&self, left_out: Option<usize>, mut effects: Vec<f64>) -> Vec<f64> {
        let kept = self.observations.iter().filter(|(stretch, _)| left_out.is_none() || *stretch != left_out);
        regression::fit(&kept.map(|(_, observation)| *observation).collect::<Vec<_>>(), &mut effects);
        effects
    }

    pub fn estimates(&self, board: &'a Board) -> Vec<Estimate<'a>> {
        let whole = self.fit_without(None, self.first_guess.clone());
        let stretches = self.stretch_of_round.values().max().map_or(0, |last| last + 1);
        let partial = (0..stretches).map(|stretch| self.fit_without(Some(stretch), whole.clone()));
        let fits: Vec<_> = std::iter::once(whole.clone()).chain(partial).collect();
        board.cells.iter().enumerate().map(|(index, cell)| self.estimate(&fits, index, cell)).collect()
    }

    /// How far the later runs of a cell lie from the fit. Its earlier ones stay in the model, since
    /// they tie the early rounds to the late ones.
    fn shift_of_later_runs(&self, index: usize, fit: &[f64], left_out: Option<usize>) -> f64 {
        let later = self.later_runs.get(&index).into_iter().flatten().map(|&place| &self.observations[place]);
        let residuals =
            later.filter(|(stretch, _)| *stretch != left_out).map(|(_, run)| run.residual_of(fit));
        let mut shift = [0.0; regression::FIRST_EFFECT + 1];
        regression::fit(&Vec::from_iter(residuals), &mut shift);
        shift[regression::FIRST_EFFECT]
    }

    /// `fits` are the whole one, and then one without each stretch.
    fn estimate(&self, fits: &[Vec<f64>], index: usize, cell: &'a Cell) -> Estimate<'a> {
        let in_each_layout = self.layouts[&*cell.contender].iter().map(|&layout| {
            let effects = [
                Effect::Cell(index),
                Effect::Layout(&cell.contender, layout),
                Effect::LayoutOnInput(index, layout),
            ];
            effects.iter().filter_map(|effect| self.places.get(effect).copied()).collect::<Vec<_>>()
        });
        let in_each_layout: Vec<_> = in_each_layout.collect();
        let sum = |fit: &[f64], effects: &[usize]| effects.iter().map(|&effect| fit[effect]).sum::<f64>();
        let shifts =
            fits.iter().enumerate().map(|(at, fit)| self.shift_of_later_runs(index, fit, at.checked_sub(1)));
        let shifts: Vec<_> = shifts.collect();
        let jackknifed = |figure: &dyn Fn(&[f64]) -> f64| {
            Jackknifed::of(fits.iter().zip(&shifts).map(|(fit, shift)| figure(fit) + shift))
        };
        let log_time = jackknifed(&|fit| {
            mean(in_each_layout.iter().map(|effects| sum(fit, effects).exp())).map_or(0.0, f64::ln)
        });

        let (rounds, mut runs) = (&cell.rounds[cell.first_timed_run()..], BTreeMap::<_, f64>::new());
        rounds.iter().for_each(|round| *runs.entry(self.stretch_of_round[round]).or_default() += 1.0);
        let stretches = (rounds.len() as f64).powi(2) / runs.values().map(|runs| runs * runs).sum::<f64>();

        let mut layouts: Vec<_> =
            in_each_layout.iter().map(|effects| jackknifed(&|fit| sum(fit, effects))).collect();
        layouts.sort_by(|one, other| one.value.total_cmp(&other.value));
        let (fastest, slowest) = (&layouts[0], &layouts[layouts.len() - 1]);
        let reach =
            slowest.reach_against(fastest, stretches.min(cell.rounds.len() as f64 / layouts.len() as f64), 1);
        let differ = reach.is_some_and(|reach| slowest.value - fastest.value > reach + LEAST_ALLOWANCE);
        let time = |figure: &Jackknifed| Nanos::rounded(figure.value.exp());
        let layout_range = differ.then(|| (time(fastest), time(slowest)));
        let layout_spread = (slowest.value - fastest.value).exp();
        Estimate {
            cell,
            index,
            time: time(&log_time),
            layout_range,
            layout_spread,
            log_time,
            stretches,
            sensitivity: Sensitivity::of(cell),
        }
    }
}

/// From the steps between successive runs, in the same layout where there are enough of those.
fn noise_of_each_contender(board: &Board, drift: impl Fn(u32) -> f64) -> HashMap<&str, f64> {
    let mut steps = HashMap::<_, [Vec<f64>; 2]>::new();
    for cell in &board.cells {
        let ([alike, any], mut last) = (steps.entry(&*cell.contender).or_default(), HashMap::new());
        let logs: Vec<_> =
            cell.times.iter().zip(&cell.rounds).map(|(time, &round)| time.0.ln() - drift(round)).collect();
        for (&log, layout) in logs.iter().zip(&cell.layouts) {
            alike.extend(last.insert(layout, log).map(|last| (log - last).abs()));
        }
        any.extend(logs.windows(2).map(|pair| (pair[1] - pair[0]).abs()));
    }
    // The median step of normal noise is 0.954 deviations.
    let deviation = |[alike, any]: [Vec<f64>; 2]| {
        median(if alike.len() >= 8 { alike } else { any }).unwrap_or(0.0) / 0.954
    };
    steps.into_iter().map(|(name, steps)| (name, deviation(steps).max(LEAST_NOISE))).collect()
}
