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

/// How many rounds a heat should have in all.
#[derive(Clone, Copy)]
pub struct Rounds {
    pub required: usize,
    pub wanted: usize,
}

/// The cell of a row that has the largest time.
pub fn slowest(board: &Board, row: &[usize]) -> usize {
    let times = row.iter().map(|&cell| (Estimate::of(&board.cells[cell], cell).time.0, cell));
    // Of equals the first, as in a ranking.
    times.rev().max_by(|one, other| one.0.total_cmp(&other.0)).expect("a row has a cell").1
}

fn worst<'f>(fit: &'f Fit<'f>, row: &[usize]) -> &'f Estimate<'f> {
    &fit.all()[slowest(fit.board, row)]
}

/// The cells of a row that are within two standard errors of its slowest.
fn contested(fit: &Fit<'_>, row: &[usize]) -> Vec<usize> {
    let worst = worst(fit, row);
    let cells = || row.iter().map(|&cell| &fit.all()[cell]);
    let deviation = |one: &Estimate<'_>| Some(one.standard_error()? * (one.cell.timed_runs() as f64).sqrt());
    let noise = mean(cells().filter_map(deviation)).unwrap_or(ASSUMED_NOISE);
    let may_be_slowest = |one: &&Estimate<'_>| {
        let gap = LogRatio::between(worst, one);
        gap.value <= 2.0 * gap.standard_error().unwrap_or(noise / (one.cell.timed_runs() as f64).sqrt())
    };
    cells().filter(may_be_slowest).map(|one| one.index).collect()
}

impl Heat {
    /// The cells that are to run in every round from now on.
    pub fn regular_cells(&self, board: &Board, is_pilot: bool) -> Vec<usize> {
        match self.inputs {
            Inputs::EveryOne if is_pilot => self.rows.concat(),
            Inputs::EveryOne | Inputs::Contested => {
                let fit = Fit::of(board);
                self.rows.iter().flat_map(|row| contested(&fit, row)).collect()
            }
            Inputs::Slowest => Vec::new(),
        }
    }

    /// The fewest runs that any row's worst case rests on.
    pub fn rounds_done(&self, fit: &Fit<'_>) -> usize {
        self.rows.iter().map(|row| worst(fit, row).cell.timed_runs()).min().unwrap_or(0)
    }

    pub fn rounds(&self, fit: &Fit<'_>, precision: Precision, most: usize) -> Rounds {
        let mut worst = Vec::from_iter(self.rows.iter().map(|row| worst(fit, row)));
        let mut pairs = Vec::from_iter(self.pairs.iter().map(|pair| pair.map(|row| worst[row])));
        if pairs.is_empty() {
            worst.sort_by(|one, other| one.time.0.total_cmp(&other.time.0));
            pairs.extend(worst.windows(2).map(|next| [next[0], next[1]]));
        }
        let fewest = FEWEST_ROUNDS.min(most);
        let mut rounds = Rounds { required: fewest, wanted: fewest };
        for [first, second] in pairs {
            let gap = LogRatio::between(second, first);
            let runs = first.cell.timed_runs().min(second.cell.timed_runs());
            let deviation = gap.standard_error().map_or(ASSUMED_NOISE, |error| error * (runs as f64).sqrt());
            let intervals =
                if self.rows[0].len() > 1 { fit.rivals(first).max(fit.rivals(second)) } else { 1 };
            let to_reach = |half_width| rounds_to_reach(half_width, deviation, intervals, most);
            rounds.required = rounds.required.max(to_reach(self.required - Ratio::drift(gap.value.exp())));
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
}

/// The rounds that each heat gets. What is required comes first, and is cut in proportion if it does not
/// fit. The rest of the budget is shared equally among those that want more.
pub fn share_budget(claims: &[Claim], budget: Duration) -> Vec<usize> {
    let seconds = |claim: &Claim, rounds: usize| claim.cost.as_secs_f64() * rounds as f64;
    let required: f64 = claims.iter().map(|claim| seconds(claim, claim.rounds.required)).sum();
    let mut spare = budget.as_secs_f64() - required;
    if spare < 0.0 {
        let share = budget.as_secs_f64() / required;
        return claims.iter().map(|claim| (claim.rounds.required as f64 * share).ceil() as usize).collect();
    }
    let more =
        |heat: usize| seconds(&claims[heat], claims[heat].rounds.wanted - claims[heat].rounds.required);
    let mut order = Vec::from_iter(0..claims.len());
    order.sort_by(|&one, &other| more(one).total_cmp(&more(other)));
    let mut granted = vec![0; claims.len()];
    for (served, &heat) in order.iter().enumerate() {
        let Claim { rounds, cost } = claims[heat];
        let affordable = spare / (claims.len() - served) as f64 / cost.as_secs_f64();
        let extra = (affordable as usize).min(rounds.wanted - rounds.required);
        granted[heat] = rounds.required + extra;
        spare -= seconds(&claims[heat], extra);
    }
    granted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_required_comes_first_and_the_rest_is_shared() {
        let claim =
            |required, wanted| Claim { rounds: Rounds { required, wanted }, cost: Duration::from_secs(1) };
        let claims = [claim(20, 22), claim(10, 500), claim(10, 500)];
        assert_eq!(share_budget(&claims, Duration::from_secs(20)), [10, 5, 5]);
        assert_eq!(share_budget(&claims, Duration::from_secs(62)), [22, 20, 20]);
    }
}
