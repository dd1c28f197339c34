//! What timing is to find out, and so which inputs of which contenders need more runs.

use crate::record::{Board, Cell};
use crate::stats::{Estimate, Fit, Ratio};
use std::collections::{BTreeSet, HashMap};

/// An input that cannot beat the slowest by this much is no longer a candidate for the worst.
const WORSE: f64 = 1.005;
/// Single inputs only have to show a flip, so they need less.
const FINEST_REACH_ON_ONE_INPUT: f64 = 0.04;
/// Until a close look's interval reaches no further, it comes before all else.
const URGENT_REACH: f64 = 0.05;
/// It is also urgent while its whole interval, allowance and all, is more than 14% wide.
const URGENT_WHOLE_REACH: f64 = 0.065;
/// What is enough for those who are far behind.
const FAR_REACH: f64 = 0.06;
/// An input is a candidate for the worst if this part of its interval allows that. With the whole
/// interval, a noisy machine would keep every input running.
const RIVALS_PART: f64 = 0.5;
/// Noise delays a run and never hurries it, so one run that is this much faster rules an input out.
const PLAINLY_FASTER: f64 = 1.3;
const FEWEST_RUNS: usize = 8;
/// Two interrupted runs in one layout look like a slow layout, so such a spread must be seen more often.
const SUSPECT_SPREAD: f64 = 1.1;
const FEWEST_RUNS_IF_SUSPECT: usize = 20;

/// A comparison that needs more runs.
pub struct Open {
    /// Those that would decide it, by their places on the board.
    pub cells: Vec<usize>,
    pub is_urgent: bool,
}

/// The worst cases of neighbours in the ranking are always compared.
#[derive(Clone)]
pub struct StoppingRule {
    /// Only so many places are of interest.
    pub places: usize,
    /// An interval needs no more runs once it reaches, either way, only this part of the gap that it
    /// shows. That share is kept between the finest and the widest reach.
    pub part_of_the_gap: f64,
    pub finest_reach: f64,
    pub widest_reach: f64,
    /// So many times behind the first, only a close look is worth many runs.
    pub far_behind: f64,
    /// Other worst cases to compare.
    pub pairs: Vec<[String; 2]>,
    /// Contenders to compare on every input too.
    pub close_looks: Vec<[String; 2]>,
    /// Contenders to compare on every input, as closely as if that were a worst case.
    pub on_every_input: Vec<[String; 2]>,
    /// Cells to compare, by their places on the board.
    pub cells: Vec<[usize; 2]>,
}

impl Default for StoppingRule {
    fn default() -> Self {
        Self {
            places: usize::MAX,
            part_of_the_gap: 0.25,
            finest_reach: 0.005,
            widest_reach: 0.1,
            far_behind: f64::INFINITY,
            pairs: Vec::new(),
            close_looks: Vec::new(),
            on_every_input: Vec::new(),
            cells: Vec::new(),
        }
    }
}

impl StoppingRule {
    /// No ranking: just the first cell against each of the next `others`.
    pub fn against_the_first_cell(others: usize) -> Self {
        Self { places: 0, cells: (1..=others).map(|other| [0, other]).collect(), ..Self::default() }
    }

    pub fn open_comparisons(&self, fit: &Fit<'_>) -> Vec<Open> {
        let urgent = self.close_looks.iter().filter_map(|[first, second]| {
            let sides = [fit.worst(first)?, fit.worst(second)?];
            let (cells, ratio) = (deciding(fit, sides, URGENT_REACH), fit.ratio_of_worst(sides[1], sides[0]));
            // No number of runs narrows the allowance, so a wide one must not take them all.
            let is_wide = ratio.reach() > URGENT_WHOLE_REACH && ratio.noise() > self.widest_reach / 2.0;
            (is_wide || ratio.noise() > URGENT_REACH).then_some(Open { cells, is_urgent: true })
        });
        self.unsettled(fit).into_iter().map(|cells| Open { cells, is_urgent: false }).chain(urgent).collect()
    }

    /// The cells that need no more runs to find the worst cases: the easy inputs of those who are far behind.
    pub fn spared(&self, board: &Board) -> BTreeSet<usize> {
        let fastest_run = |cell: &Cell| cell.times.iter().map(|time| time.0).fold(f64::INFINITY, f64::min);
        let mut worst = HashMap::<_, f64>::new();
        for cell in &board.cells {
            let worst = worst.entry(&cell.contender).or_default();
            *worst = worst.max(fastest_run(cell));
        }
        let far = self.far_behind * worst.values().copied().fold(f64::INFINITY, f64::min);
        let is_spared = |&index: &usize| {
            let (cell, mut sides) = (&board.cells[index], self.close_looks.iter().flatten());
            worst[&cell.contender] > far.max(PLAINLY_FASTER * fastest_run(cell))
                && sides.all(|side| *side != cell.contender)
        };
        (0..board.cells.len()).filter(is_spared).collect()
    }

    fn unsettled(&self, fit: &Fit<'_>) -> Vec<Vec<usize>> {
        let ranking = fit.ranking();
        let top = &ranking[..ranking.len().min(self.places)];
        // The rank of a row depends on the first row of the rank above, and its ratio on the first of all.
        let ranked = top.windows(2).flat_map(|rows| {
            [rows[0].name, top[rows[0].rank - 1].name, top[0].name].map(|other| [other, rows[1].name])
        });
        let named = self.pairs.iter().chain(&self.close_looks).map(|[first, second]| [&**first, &**second]);
        let mut open = Vec::new();
        for names in ranked.chain(named) {
            let [Some(first), Some(second)] = names.map(|name| fit.worst(name)) else { continue };
            let ratio = fit.ratio_of_worst(second, first);
            let is_far = first.time.0.max(second.time.0) > self.far_behind * ranking[0].worst.time.0
                && self.close_looks.iter().all(|look| *look != names);
            let reach = self.wanted_reach(ratio).max(if is_far { FAR_REACH } else { 0.0 });
            let rivals = [first, second].map(|worst| may_be_worse(fit, worst, reach));
            if ratio.noise() > reach
                || has_few_runs(&[first, second])
                || rivals.iter().any(|rivals| rivals.len() > 1)
            {
                let margin = if ratio.noise() > reach { 0.0 } else { reach };
                open.push(deciding(fit, [first, second], margin));
            }
        }
        if let [alone] = top {
            let rivals = may_be_worse(fit, alone.worst, self.finest_reach);
            open.extend((rivals.len() > 1 || has_few_runs(&[alone.worst])).then_some(rivals));
        }
        open.extend(
            self.close_looks
                .iter()
                .map(|names| self.unsettled_inputs(fit, names))
                .filter(|cells| !cells.is_empty()),
        );
        let on_every_input = self.on_every_input.iter().flat_map(|[first, second]| {
            fit.of_contender(first).zip(fit.of_contender(second)).map(|(one, other)| [one.index, other.index])
        });
        for cells in on_every_input.chain(self.cells.iter().copied()) {
            let [Some(first), Some(second)] = cells.map(|cell| fit.all().get(cell)) else { continue };
            let ratio = fit.ratio(second, first);
            open.extend(
                (ratio.interval.is_none()
                    || has_few_runs(&[first, second]) && !self.on_every_input.is_empty()
                    || ratio.noise() > self.wanted_reach(ratio))
                .then(|| cells.to_vec()),
            );
        }
        open
    }

    fn wanted_reach(&self, ratio: Ratio) -> f64 {
        (ratio.estimate.ln().abs() * self.part_of_the_gap).min(self.widest_reach).max(self.finest_reach)
    }

    fn unsettled_inputs(&self, fit: &Fit<'_>, [first, second]: &[String; 2]) -> Vec<usize> {
        let pairs = fit.of_contender(first).zip(fit.of_contender(second));
        let is_open = |ratio: Ratio| ratio.is_tie() && ratio.noise() > FINEST_REACH_ON_ONE_INPUT;
        pairs
            .filter(|(one, other)| is_open(fit.ratio(other, one)))
            .flat_map(|(one, other)| [one.index, other.index])
            .collect()
    }
}

fn has_few_runs(estimates: &[&Estimate<'_>]) -> bool {
    estimates.iter().any(|estimate| {
        let is_suspect = estimate.layout_spread > SUSPECT_SPREAD;
        estimate.cell.times.len() - estimate.cell.runs_before_choice()
            < if is_suspect { FEWEST_RUNS_IF_SUSPECT } else { FEWEST_RUNS }
    })
}

/// The cells that the ratio of two worst cases rests on.
fn deciding(fit: &Fit<'_>, [first, second]: [&Estimate<'_>; 2], margin: f64) -> Vec<usize> {
    let crossed = [fit.crossed(first, second), fit.crossed(second, first)].into_iter().flatten();
    let rivals = [first, second].into_iter().flat_map(|worst| may_be_worse(fit, worst, margin));
    BTreeSet::from_iter(rivals.chain(crossed.map(|one| one.index))).into_iter().collect()
}

/// The cell of `worst`, and until it is chosen, those of its contender that may be slower still, by
/// more than `margin`.
fn may_be_worse(fit: &Fit<'_>, worst: &Estimate<'_>, margin: f64) -> Vec<usize> {
    if worst.cell.chosen_after.is_some() {
        return vec![worst.index];
    }
    let is_rival = |other: &&Estimate<'_>| {
        let ratio = fit.ratio(other, worst);
        // One that is level with the worst stays, or it could overtake it with too few runs to compare.
        let is_level =
            ratio.estimate * (WORSE + margin) > 1.0 && other.cell.times.len() < worst.cell.times.len();
        other.index == worst.index
            || is_level
            || ratio.estimate * (RIVALS_PART * ratio.noise()).exp() > WORSE + margin
    };
    fit.of_contender(&worst.cell.contender).filter(is_rival).map(|other| other.index).collect()
}
