//! From the runs so far to the inputs that matter, and to the number of rounds (Stein, 1945).

use super::goal::{Heat, Inputs, Precision};
use crate::record::Board;
use crate::record::average::mean;
use crate::stats::{ERROR_RATE, Estimate, Fit, LogRatio, Ratio, critical_value};
use std::time::Duration;

/// Rounds come in blocks of this many, one in each layout.
pub const BLOCK: usize = 4;
/// A pilot's spread is too rough to promise that fewer will do.
pub const FEWEST_ROUNDS: usize = 2 * BLOCK;
/// The deviation of one run's log time, until a row has shown its own.
const ASSUMED_NOISE: f64 = 0.12;

/// Which inputs a round tries, besides each contender's worst so far.
#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    EveryInput,
    Challengers,
    OthersWorst,
    Over,
}

/// How many rounds a heat should have in all.
#[derive(Clone, Copy)]
pub struct Rounds {
    pub required: usize,
    pub wanted: usize,
}

/// The cell of a row that has the largest time. Of equals it is the first, as in a ranking.
pub fn worst<'f>(fit: &'f Fit<'f>, row: &[usize]) -> &'f Estimate<'f> {
    let cells = row.iter().rev().map(|&cell| &fit.all()[cell]);
    cells.max_by(|one, other| one.time.0.total_cmp(&other.time.0)).expect("a row has a cell")
}

/// Of one round's log ratio. None with too few runs.
fn deviation([first, second]: [&Estimate<'_>; 2]) -> Option<f64> {
    let runs = first.cell.timed_runs().min(second.cell.timed_runs());
    Some(LogRatio::between(second, first).standard_error()? * (runs as f64).sqrt())
}

impl Heat {
    /// Those that its next round is to try.
    pub fn cells(&self, board: &Board, search: Search) -> Vec<usize> {
        if search == Search::EveryInput || self.rows.iter().all(|row| row.len() == 1) {
            return self.rows.concat();
        }
        let fit = Fit::of(board);
        let mut cells = Vec::from_iter(self.rows.iter().map(|row| worst(&fit, row).index));
        match search {
            _ if self.inputs == Inputs::Slowest => {}
            Search::Challengers => cells.extend(self.challengers(&fit)),
            Search::OthersWorst => cells.extend(self.on_others_worst_inputs(&fit)),
            Search::EveryInput | Search::Over => {}
        }
        cells
    }

    /// The worst cases that are compared.
    fn compared<'f>(&self, fit: &'f Fit<'f>) -> Vec<[&'f Estimate<'f>; 2]> {
        let mut worst = Vec::from_iter(self.rows.iter().map(|row| worst(fit, row)));
        if !self.pairs.is_empty() {
            return self.pairs.iter().map(|pair| pair.map(|row| worst[row])).collect();
        }
        worst.sort_by(|one, other| one.time.0.total_cmp(&other.time.0));
        worst.windows(2).map(|next| [next[0], next[1]]).collect()
    }

    /// The row's other cells that are within two standard errors of its worst, each with how far above that
    /// it may be.
    fn contested(&self, fit: &Fit<'_>, row: &[usize]) -> Vec<(f64, usize)> {
        let noise = mean(self.compared(fit).into_iter().filter_map(deviation)).unwrap_or(ASSUMED_NOISE);
        let worst = worst(fit, row);
        let lead = |one: &Estimate<'_>| {
            let is_unpaired = one.cell.timed_rounds() == [0];
            let noise = if is_unpaired { noise.max(ASSUMED_NOISE) } else { noise };
            (one.time.0 / worst.time.0).ln() + 2.0 * noise / (one.cell.timed_runs() as f64).sqrt()
        };
        let others = row.iter().filter(|&&cell| cell != worst.index);
        others.map(|&cell| (lead(&fit.all()[cell]), cell)).filter(|&(lead, _)| lead > 0.0).collect()
    }

    /// Of each row, the cell that is likeliest to be slower than its worst so far (Kalyanakrishnan et al., 2012).
    fn challengers(&self, fit: &Fit<'_>) -> Vec<usize> {
        let likeliest = |row: &Vec<usize>| {
            self.contested(fit, row).into_iter().max_by(|one, other| one.0.total_cmp(&other.0))
        };
        self.rows.iter().filter_map(likeliest).map(|(_, cell)| cell).collect()
    }

    /// The cells on other rows' worst inputs that may be slower than their own row's worst, and lag it in runs.
    /// Without them, two equals could differ by the inputs that each has happened to settle on.
    fn on_others_worst_inputs(&self, fit: &Fit<'_>) -> Vec<usize> {
        let inputs = Vec::from_iter(self.rows.iter().map(|row| &worst(fit, row).cell.input));
        let mut cells = Vec::new();
        for row in &self.rows {
            let runs = worst(fit, row).cell.timed_runs();
            let contested = self.contested(fit, row).into_iter().map(|(_, cell)| &fit.all()[cell]);
            let lagging =
                contested.filter(|one| inputs.contains(&&one.cell.input) && 2 * one.cell.timed_runs() < runs);
            cells.extend(lagging.map(|one| one.index));
        }
        cells
    }

    pub fn cheapest_worst_case(&self, board: &Board) -> usize {
        let fit = Fit::of(board);
        let worst = self.rows.iter().map(|row| worst(&fit, row));
        worst.min_by_key(|one| one.time.duration()).expect("a heat has a row").index
    }

    /// The fewest runs that any row's worst case rests on.
    pub fn rounds_done(&self, fit: &Fit<'_>) -> usize {
        self.rows.iter().map(|row| worst(fit, row).cell.timed_runs()).min().unwrap_or(0)
    }

    pub fn rounds(&self, fit: &Fit<'_>, precision: Precision, most: usize) -> Rounds {
        let mut rounds = Rounds { required: 0, wanted: FEWEST_ROUNDS.min(most) };
        for [first, second] in self.compared(fit) {
            let gap = LogRatio::between(second, first);
            let deviation = deviation([first, second]).unwrap_or(0.0);
            let intervals =
                if self.rows[0].len() > 1 { fit.rivals(first).max(fit.rivals(second)) } else { 1 };
            let to_reach = |half_width| rounds_to_reach(half_width, deviation, intervals, most);
            if let Some(half_width) = self.required {
                rounds.required = rounds.required.max(to_reach(half_width - Ratio::drift(gap.value.exp())));
            }
            rounds.wanted = rounds.wanted.max(to_reach(precision.for_gap(gap.value))).max(rounds.required);
        }
        rounds
    }
}

fn rounds_to_reach(half_width: f64, deviation: f64, intervals: usize, most: usize) -> usize {
    let reaches = |&rounds: &usize| {
        let t = critical_value(ERROR_RATE / intervals as f64, rounds - BLOCK);
        t * deviation / (rounds as f64).sqrt() <= half_width
    };
    (FEWEST_ROUNDS..most).step_by(BLOCK).find(reaches).unwrap_or(most)
}

/// What a heat asks of the budget: so many more rounds, each at this cost.
pub struct Claim {
    pub rounds: Rounds,
    pub cost: Duration,
    /// How many answers rest on it, and at least 1.
    pub weight: u32,
}

/// The rounds that each heat gets: first what is required, and then what is wanted. Where that does not fit,
/// each answer gets equal time, so that one which is too noisy to be settled starves no other.
pub fn share_budget(claims: &[Claim], budget: Duration) -> Vec<usize> {
    let mut granted = vec![0; claims.len()];
    let mut spare = budget;
    for goal in [|rounds: Rounds| rounds.required, |rounds: Rounds| rounds.wanted] {
        let missing =
            Vec::from_iter(claims.iter().zip(&granted).map(|(claim, has)| goal(claim.rounds) - has));
        let mut order = Vec::from_iter(0..claims.len());
        order.sort_by_key(|&heat| claims[heat].cost * missing[heat] as u32 / claims[heat].weight);
        let mut waiting: u32 = claims.iter().map(|claim| claim.weight).sum();
        for heat in order {
            let share = spare * claims[heat].weight / waiting;
            waiting -= claims[heat].weight;
            let rounds = (share.div_duration_f64(claims[heat].cost) as usize).min(missing[heat]);
            granted[heat] += rounds;
            spare = spare.saturating_sub(claims[heat].cost * rounds as u32);
        }
    }
    granted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_required_comes_first_and_the_rest_is_shared() {
        let claim = |required, wanted| Claim {
            rounds: Rounds { required, wanted },
            cost: Duration::from_secs(1),
            weight: 1,
        };
        let claims = [claim(20, 22), claim(10, 500), claim(10, 500)];
        assert_eq!(share_budget(&claims, Duration::from_secs(35)), [15, 10, 10]);
        assert_eq!(share_budget(&claims, Duration::from_secs(62)), [22, 20, 20]);
    }
}
