//! From the runs so far to the inputs that matter, and to the number of rounds (Stein, 1945).

use super::goal::{Heat, Inputs, Precision, Stake};
use crate::record::average::mean;
use crate::record::{Board, Cell, CollectVec, sort_by};
use crate::stats::{ERROR_RATE, Estimate, Fit, LogRatio, Ratio, critical_value};

/// Rounds come in blocks of this many, one in each layout.
pub const BLOCK: usize = 4;
/// A pilot's spread is too rough to promise that fewer will do.
pub const FEWEST_ROUNDS: usize = 2 * BLOCK;
/// The half-width, in logarithms, that an answer must reach before anything else gets more: just under 3%.
const ANSWER: f64 = 0.029;
/// The deviation of one run's log time, until a row has shown its own.
const ASSUMED_NOISE: f64 = 0.12;

/// A cell that may be the worst keeps up with the worst, to within this factor in runs.
const LAG: usize = 4;

/// Which inputs a round tries, besides each contender's worst so far.
#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    Challengers,
    WhereInputsDiffer,
    Over,
}

/// How many rounds a heat should have in all.
#[derive(Clone, Copy)]
pub struct Rounds {
    pub required: usize,
    pub wanted: usize,
}

/// The cell of a row that has the largest time. Of equals it is the first, as in a ranking.
fn worst<'f>(fit: &'f Fit<'f>, row: &[usize]) -> &'f Estimate<'f> {
    let cells = row.iter().rev().map(|&cell| &fit.all()[cell]);
    cells.max_by(|one, other| one.time.0.total_cmp(&other.time.0)).expect("a row has a cell")
}

/// Of one round's log ratio. None with too few runs.
fn deviation([first, second]: [&Estimate<'_>; 2]) -> Option<f64> {
    let runs = first.cell.timed_runs().min(second.cell.timed_runs());
    Some(LogRatio::between(second, first).standard_error()? * (runs as f64).sqrt())
}

/// Of one run's log time, with the machine's changes of speed in it. None with too few runs.
fn own_deviation(cell: &Cell) -> Option<f64> {
    let logs = cell.times[cell.pilot_runs..].iter().map(|time| time.0.ln()).collect_vec();
    Some(LogRatio::of_sample(&logs).standard_error()? * (logs.len() as f64).sqrt())
}

impl Heat {
    /// Those that its next round is to try.
    pub fn cells(&self, board: &Board, search: Search) -> Vec<usize> {
        if self.rows.iter().all(|row| row.len() == 1) {
            return self.rows.concat();
        }
        let fit = Fit::of(board);
        let mut cells = self.rows.iter().map(|row| worst(&fit, row).index).collect_vec();
        match search {
            _ if self.inputs == Inputs::Slowest => {}
            Search::Challengers => cells.extend(self.challengers(&fit, 0)),
            // Where all have one worst input, a second that is as bad would give about the same ratios.
            Search::WhereInputsDiffer
                if cells.iter().all(|&cell| board.cells[cell].input == board.cells[cells[0]].input) => {}
            Search::WhereInputsDiffer => cells.extend(self.challengers(&fit, LAG)),
            Search::Over => {}
        }
        cells
    }

    /// The cells of each input on which some row has had fewer rounds than this.
    pub fn inputs_with_fewer_rounds(&self, board: &Board, rounds: usize) -> Vec<Vec<usize>> {
        let lacks =
            |&cell: &usize| board.cells[cell].rounds.iter().filter(|&&round| round > 0).count() < rounds;
        let inputs =
            (0..self.rows[0].len()).map(|input| self.rows.iter().map(|row| row[input]).collect_vec());
        inputs.filter(|cells| cells.iter().any(lacks)).collect_vec()
    }

    /// The worst cases that are compared.
    fn compared<'f>(&self, fit: &'f Fit<'f>) -> Vec<[&'f Estimate<'f>; 2]> {
        let mut worst = self.rows.iter().map(|row| worst(fit, row)).collect_vec();
        if !self.pairs.is_empty() {
            return self.pairs.iter().map(|pair| pair.map(|row| worst[row])).collect_vec();
        }
        sort_by(&mut worst, |one| one.time.0);
        worst.windows(2).map(|next| [next[0], next[1]]).collect_vec()
    }

    /// The row's other cells that are within two standard errors of its worst and not shown to be faster, each
    /// with how far above that it may be.
    fn contested(&self, fit: &Fit<'_>, row: &[usize]) -> Vec<(f64, usize)> {
        let noise = mean(self.compared(fit).into_iter().filter_map(deviation)).unwrap_or(ASSUMED_NOISE);
        let worst = worst(fit, row);
        let unpaired_noise = own_deviation(worst.cell).unwrap_or(0.0).max(ASSUMED_NOISE);
        let lead = |one: &Estimate<'_>| {
            let is_unpaired = one.cell.timed_rounds() == [0];
            let noise = if is_unpaired { noise.max(unpaired_noise) } else { noise };
            (one.time.0 / worst.time.0).ln() + 2.0 * noise / (one.cell.timed_runs() as f64).sqrt()
        };
        let others = row.iter().filter(|&&cell| cell != worst.index).map(|&cell| &fit.all()[cell]);
        let open = others.filter(|one| !fit.ratio(worst, one).is_above_one());
        open.map(|one| (lead(one), one.index)).filter(|&(lead, _)| lead > 0.0).collect_vec()
    }

    /// Of each row, the cell that is likeliest to be slower than its worst so far (Kalyanakrishnan et al., 2012).
    /// It has under one run for every `lag` of that.
    fn challengers(&self, fit: &Fit<'_>, lag: usize) -> Vec<usize> {
        let likeliest = |row: &Vec<usize>| {
            let runs = worst(fit, row).cell.timed_runs();
            let mut contested = self.contested(fit, row);
            contested.retain(|&(_, cell)| lag * fit.board.cells[cell].timed_runs() < runs);
            contested.into_iter().max_by(|one, other| one.0.total_cmp(&other.0))
        };
        self.rows.iter().filter_map(likeliest).map(|(_, cell)| cell).collect_vec()
    }

    pub fn cheapest_worst_case(&self, fit: &Fit<'_>) -> usize {
        let worst = self.rows.iter().map(|row| worst(fit, row));
        worst.min_by_key(|one| one.time.duration()).expect("a heat has a row").index
    }

    /// A control that is shown not to be its row's worst case would run for nothing else, so it gets an heir that
    /// has run in all its rounds. Any other stays: a row's inputs are best told apart by one of its own, which
    /// feels a busy machine as they do.
    pub fn next_control(&self, fit: &Fit<'_>, control: usize) -> usize {
        let row = self.rows.iter().find(|row| row.contains(&control)).expect("the control is in a row");
        if !fit.ratio(worst(fit, row), &fit.all()[control]).is_above_one() {
            return control;
        }
        let rounds = fit.board.cells[control].timed_rounds();
        let worst = self.rows.iter().map(|row| worst(fit, row));
        let heirs = worst.filter(|one| rounds.iter().all(|round| one.cell.timed_rounds().contains(round)));
        heirs.min_by_key(|one| one.time.duration()).map_or(control, |one| one.index)
    }

    /// The worst cases that have fewer runs than this. An answer's sides run only together, to stay paired.
    pub fn unsettled(&self, fit: &Fit<'_>, enough: usize) -> Vec<usize> {
        let all_run = self.stake == Stake::Answer && self.rounds_done(fit) < enough;
        let worst = self.rows.iter().map(|row| worst(fit, row));
        worst.filter(|one| all_run || one.cell.timed_runs() < enough).map(|one| one.index).collect_vec()
    }

    /// The fewest runs that any row's worst case rests on.
    pub fn rounds_done(&self, fit: &Fit<'_>) -> usize {
        self.rows.iter().map(|row| worst(fit, row).cell.timed_runs()).min().unwrap_or(0)
    }

    pub fn rounds(&self, fit: &Fit<'_>, precision: Precision, most: usize) -> Rounds {
        let fewest = FEWEST_ROUNDS.min(most);
        let mut rounds = Rounds { required: fewest, wanted: fewest };
        for [first, second] in self.compared(fit) {
            let gap = LogRatio::between(second, first);
            let deviation = deviation([first, second]).unwrap_or(0.0);
            let intervals =
                if self.rows[0].len() > 1 { fit.rivals(first).max(fit.rivals(second)) } else { 1 };
            let to_reach = |half_width| rounds_to_reach(half_width, deviation, intervals, most);
            if self.stake == Stake::Answer {
                rounds.required = rounds.required.max(to_reach(ANSWER - Ratio::drift(gap.value.exp())));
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
