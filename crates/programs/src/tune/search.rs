//! Which candidates to try, and which of the winner's changes to keep.
//!
//! A build takes seconds, so only dozens fit. The search turns one knob at a time from the best
//! candidate so far, until no turn helps. Time that is left goes to the parameters' combinations.

use super::knobs::{Candidate, Grid};
use anyhow::Result;
use constlab_measure::stats::Ratio;
use itertools::Itertools;
use std::collections::{HashMap, HashSet};

/// A smaller gain is not worth a change, and may not carry over to another machine.
pub const LEAST_GAIN: f64 = 1.02;
/// The user hears of a change that seemed worth this much, and went for want of proof.
const WORTH_A_WORD: f64 = 1.1;
const LARGEST_BATCH: usize = 12;
const MOST_COMBINATIONS: usize = 4096;

/// How the search learns about candidates. A gain is None if either side failed or was far slower.
pub trait Trials {
    /// How many more candidates there is time for.
    fn room(&self, leader: &Candidate) -> usize;

    /// Roughly, the leader's time over each challenger's.
    fn screen(&mut self, leader: &Candidate, challengers: &[Candidate]) -> Result<Vec<Option<Ratio>>>;

    /// The time without a change over the time with it.
    fn weigh(&mut self, with: &Candidate, without: &Candidate, claim: Claim) -> Result<Option<Ratio>>;

    fn has_failed(&self, candidate: &Candidate) -> bool;
}

/// A change's claim on the time that is left for weighing.
pub struct Claim {
    /// So many more changes need time after it.
    pub waiting: usize,
    /// It is too much to lose, and so is weighed however late it is.
    pub is_urgent: bool,
}

#[derive(Clone, Copy)]
enum Step {
    LikelyEdits,
    Parameter(usize),
    EachEdit,
    Bundles,
    EachPragma,
    Combinations,
}

pub struct Search<'a> {
    grid: &'a Grid,
    tried: HashSet<Candidate>,
    /// Settings that failed when they alone were turned, each with its knob. They are not tried again.
    broken: Vec<(usize, usize)>,
    /// What a setting of a knob was worth when it alone was turned.
    worths: HashMap<(usize, usize), Ratio>,
    pub leader: Candidate,
    /// Knobs that were turned back for want of proof, each with the leader that had it turned.
    pub unproven: Vec<(Candidate, usize)>,
}

impl<'a> Search<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        let leader = grid.original.clone();
        let (broken, worths, unproven) = Default::default();
        Self { grid, tried: HashSet::from([leader.clone()]), broken, worths, leader, unproven }
    }

    /// False if some candidates did not fit into the time.
    pub fn run(&mut self, trials: &mut impl Trials) -> Result<bool> {
        let parameters = (0..self.grid.parameters).map(Step::Parameter);
        let has_edits = !self.grid.edits.is_empty();
        let mut steps = Vec::from_iter(has_edits.then_some(Step::LikelyEdits).into_iter().chain(parameters));
        steps
            .extend(has_edits.then_some(Step::EachEdit).into_iter().chain([Step::Bundles, Step::EachPragma]));
        loop {
            let tried = self.tried.len();
            for (index, &step) in steps.iter().enumerate() {
                // The others share the time. Single pragmas and cold edits get what is left.
                self.take(step, (steps.len() - 1 - index).max(1), trials)?;
            }
            if self.tried.len() == tried {
                self.take(Step::Combinations, 1, trials)?;
            }
            if self.tried.len() == tried {
                return Ok(steps.iter().all(|&step| self.untried(step).is_empty()));
            }
        }
    }

    fn take(&mut self, step: Step, shares: usize, trials: &mut impl Trials) -> Result<()> {
        let mut batch = self.untried(step);
        let whole_room = trials.room(&self.leader);
        let share = whole_room.div_ceil(shares);
        // There may be no time to come back, so a list that nearly fits is not thinned.
        let nearly_fits = batch.len() < whole_room && 2 * batch.len() <= 3 * share;
        let room = if nearly_fits { batch.len() } else { share }.min(LARGEST_BATCH);
        match step {
            // A first look spans the whole range. Later ones close in on the leader.
            Step::Parameter(knob) if self.tried.iter().all(|one| one[knob] == self.leader[knob]) => {
                batch = spread(batch, room)
            }
            Step::Parameter(_) | Step::Combinations => batch.sort_by_key(|one| distance(one, &self.leader)),
            _ => {}
        }
        batch.truncate(room);
        if batch.is_empty() {
            return Ok(());
        }
        self.tried.extend(batch.iter().cloned());
        let gains = trials.screen(&self.leader, &batch)?;
        for (one, gain) in batch.iter().zip(&gains) {
            let turned = (0..one.len()).filter(|&knob| one[knob] != self.leader[knob]);
            let Ok(knob) = turned.exactly_one() else { continue };
            self.broken.extend(trials.has_failed(one).then_some((knob, one[knob])));
            match *gain {
                Some(gain) if self.leader[knob] == self.grid.original[knob] => {
                    self.worths.insert((knob, one[knob]), gain)
                }
                Some(gain) if one[knob] == self.grid.original[knob] => {
                    self.worths.insert((knob, self.leader[knob]), inverse(gain))
                }
                _ => None,
            };
        }
        // Half the interval will do here, since whatever leads is measured twice more.
        let is_promising = |gain: &Ratio| {
            gain.estimate >= LEAST_GAIN && gain.estimate.ln() > gain.half_width().min(0.2) / 2.0
        };
        let promising =
            batch.into_iter().zip(gains).filter_map(|(one, gain)| Some((one, gain.filter(is_promising)?)));
        let merit = |(one, gain): &(Candidate, Ratio)| {
            gain.estimate / LEAST_GAIN.powi(self.grid.changed_knobs(one).len() as i32)
        };
        match promising.max_by(|one, other| merit(one).total_cmp(&merit(other))) {
            Some((best, _)) => self.leader = best,
            None if trials.has_failed(&self.leader) => self.leader = self.grid.original.clone(),
            None => {}
        }
        Ok(())
    }

    fn untried(&self, step: Step) -> Vec<Candidate> {
        let (grid, leader) = (self.grid, &self.leader);
        let turns = |knob: usize| (0..grid.sizes[knob]).map(move |setting| turned(leader, knob, setting));
        let all: Vec<_> = match step {
            Step::LikelyEdits if *leader != grid.original => Vec::new(),
            Step::LikelyEdits => vec![
                grid.edits.clone().take(grid.likely).fold(leader.clone(), |all, knob| turned(&all, knob, 1)),
            ],
            Step::Parameter(knob) => turns(knob).collect(),
            Step::EachEdit => grid.edits.clone().flat_map(turns).collect(),
            Step::Bundles => {
                grid.bundles.iter().map(|bundle| [&leader[..grid.edits.end], bundle].concat()).collect()
            }
            Step::EachPragma => (grid.edits.end..grid.conditional.start).flat_map(turns).collect(),
            Step::Combinations => {
                let all = grid.sizes[..grid.parameters].iter().map(|&size| 0..size).multi_cartesian_product();
                // A value may pay only once a loop is vectorised, which is no gain by itself.
                let bundle = grid.bundles.first().filter(|_| *leader == grid.original);
                let (edits, own) = leader[grid.parameters..].split_at(grid.edits.len());
                all.take(MOST_COMBINATIONS)
                    .cartesian_product(std::iter::once(own).chain(bundle.map(Vec::as_slice)))
                    .map(|(values, pragmas)| [&values, edits, pragmas].concat())
                    .collect()
            }
        };
        let is_broken = |one: &Candidate| self.broken.iter().any(|&(knob, setting)| one[knob] == setting);
        all.into_iter().unique().filter(|one| !self.tried.contains(one) && !is_broken(one)).collect()
    }

    /// Takes each change out of the leader in turn, and puts it back only if it is shown to be missed.
    /// Returns the knobs that stay, each with what it is worth. One that stands alone has no figure yet.
    pub fn prune(&mut self, trials: &mut impl Trials) -> Result<Vec<(usize, Option<Ratio>)>> {
        let (mut waiting, mut kept) = (self.grid.changed_knobs(&self.leader), Vec::new());
        while let Some(knob) = waiting.pop() {
            let without = self.grid.turned_back(&self.leader, knob);
            if without == self.grid.original {
                return Ok(vec![(knob, None)]);
            }
            let screened = self.worths.get(&(knob, self.leader[knob])).copied();
            let is_called_for = self.grid.edits.clone().take(self.grid.likely).contains(&knob);
            let seems_large_but_unproven =
                screened.is_some_and(|worth| worth.estimate >= WORTH_A_WORD && !is_a_gain(worth));
            let claim =
                Claim { waiting: waiting.len(), is_urgent: is_called_for || seems_large_but_unproven };
            let weighed = trials.weigh(&self.leader, &without, claim)?;
            let is_open = weighed.is_none_or(|worth| worth.estimate >= WORTH_A_WORD);
            match weighed.into_iter().chain(screened.filter(|_| is_open)).find(|&worth| is_a_gain(worth)) {
                Some(worth) => kept.insert(0, (knob, Some(worth))),
                // The rest does not work without it.
                None if trials.has_failed(&without) => kept.insert(0, (knob, None)),
                None => {
                    let with = std::mem::replace(&mut self.leader, without);
                    self.unproven.extend(is_open.then_some((with, knob)));
                }
            }
        }
        Ok(kept)
    }
}

fn inverse(ratio: Ratio) -> Ratio {
    Ratio::within(1.0 / ratio.estimate, ratio.interval.map(|(low, high)| (1.0 / high, 1.0 / low)))
}

pub fn is_a_gain(ratio: Ratio) -> bool {
    ratio.is_above_one() && ratio.estimate >= LEAST_GAIN
}

fn turned(candidate: &Candidate, knob: usize, setting: usize) -> Candidate {
    let mut turned = candidate.clone();
    turned[knob] = setting;
    turned
}

fn distance(one: &Candidate, other: &Candidate) -> usize {
    one.iter().zip(other).map(|(one, other)| one.abs_diff(*other)).sum()
}

/// The middles of `count` equal stretches.
fn spread(all: Vec<Candidate>, count: usize) -> Vec<Candidate> {
    let count = count.min(all.len());
    (0..count).map(|part| all[(2 * part + 1) * all.len() / (2 * count)].clone()).collect()
}
