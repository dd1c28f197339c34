//! One time for each contender and input of a board, and an interval for the ratio of any two.

use super::estimate::LogRatio;
use super::{Estimate, Ratio};
use crate::record::{Board, Cell, CollectVec};
use std::collections::HashMap;

/// One time over another, to a power.
pub type Term<'e> = (&'e Estimate<'e>, &'e Estimate<'e>, f64);

pub struct Fit<'a> {
    pub board: &'a Board,
    /// In the order of the board's cells.
    estimates: Vec<Estimate<'a>>,
    rows: HashMap<&'a str, Row>,
    places: HashMap<(&'a str, &'a str), usize>,
}

/// One contender's cells.
#[derive(Default)]
struct Row {
    cells: Vec<usize>,
    /// The one with the largest time.
    worst: usize,
    /// How many have an interval that does not show them to be faster than the worst. The worst is one.
    rivals: usize,
}

/// A cell's control is the one with the most runs in its first round.
fn estimates(cells: &[Cell]) -> Vec<Estimate<'_>> {
    let mut most_run = HashMap::new();
    for (index, cell) in cells.iter().enumerate() {
        for &round in cell.timed_rounds() {
            let most = most_run.entry(round).or_insert(index);
            if cell.timed_runs() > cells[*most].timed_runs() {
                *most = index;
            }
        }
    }
    let mut controls = HashMap::new();
    let estimate = |(index, cell): (usize, _)| {
        let most = Cell::timed_rounds(cell).first().map_or(index, |round| most_run[round]);
        let control = controls.entry(most).or_insert_with(|| Estimate::of(&cells[most], most, None));
        Estimate::of(cell, index, Some(&*control).filter(|control| control.can_control(cell)))
    };
    cells.iter().enumerate().map(estimate).collect_vec()
}

impl<'a> Fit<'a> {
    pub fn of(board: &'a Board) -> Self {
        let estimates = estimates(&board.cells);
        let mut rows = HashMap::<_, Row>::new();
        let mut places = HashMap::new();
        for (index, cell) in board.cells.iter().enumerate() {
            let row = rows.entry(&*cell.contender).or_default();
            if row.cells.is_empty() || estimates[index].time > estimates[row.worst].time {
                row.worst = index;
            }
            row.cells.push(index);
            places.insert((&*cell.contender, &*cell.input), index);
        }
        for row in rows.values_mut() {
            let worst = &estimates[row.worst];
            let is_rival = |other: &&Estimate<'_>| {
                let gap = LogRatio::between(worst, other);
                gap.half_width(1).is_some_and(|half_width| gap.value <= half_width)
            };
            row.rivals = row.cells.iter().map(|&cell| &estimates[cell]).filter(is_rival).count().max(1);
        }
        Self { board, estimates, rows, places }
    }

    pub fn all(&self) -> &[Estimate<'a>] {
        &self.estimates
    }

    /// One for each input, or none.
    pub fn of_contender(&self, name: &str) -> impl Iterator<Item = &Estimate<'a>> + use<'_, 'a> {
        self.rows.get(name).into_iter().flat_map(|row| &row.cells).map(|&index| &self.estimates[index])
    }

    pub fn get(&self, name: &str, input: &str) -> Option<&Estimate<'a>> {
        self.places.get(&(name, input)).map(|&index| &self.estimates[index])
    }

    /// The contender's largest time.
    pub fn worst(&self, name: &str) -> Option<&Estimate<'a>> {
        self.rows.get(name).map(|row| &self.estimates[row.worst])
    }

    /// The input on which these contenders together take longest.
    pub fn hardest_input(&self, names: &[&str]) -> Option<&'a str> {
        let weight = |input: &str| -> f64 {
            names.iter().filter_map(|name| self.get(name, input)).map(|one| one.time.0.ln()).sum()
        };
        let inputs = self.board.inputs.iter().map(|input| &*input.name);
        inputs.max_by(|one, other| weight(one).total_cmp(&weight(other)))
    }

    /// The one time divided by the other.
    pub fn ratio(&self, over: &Estimate<'_>, under: &Estimate<'_>) -> Ratio {
        self.ratio_among(1, over, under)
    }

    /// The same for two contenders' worst cases. The largest of several close times is likely to be a lucky
    /// draw, so the interval holds whichever of them it is.
    pub fn ratio_of_worst(&self, over: &Estimate<'_>, under: &Estimate<'_>) -> Ratio {
        self.ratio_among(self.rivals(over).max(self.rivals(under)), over, under)
    }

    /// How many of the contender's inputs may be its worst.
    pub fn rivals(&self, worst: &Estimate<'_>) -> usize {
        self.rows.get(&*worst.cell.contender).map_or(1, |row| row.rivals)
    }

    /// A ratio whose interval holds together with those of so many `ratios` in all.
    pub fn ratio_among(&self, ratios: usize, over: &Estimate<'_>, under: &Estimate<'_>) -> Ratio {
        if over.index == under.index {
            return Ratio::ONE;
        }
        Ratio::measured(over.time.0 / under.time.0, LogRatio::between(over, under).half_width(ratios))
    }

    /// A product of ratios, such as their geometric mean, or one over another.
    pub fn product_among(&self, ratios: usize, terms: &[Term<'_>]) -> Ratio {
        let logs = terms.iter().map(|&(over, under, power)| (LogRatio::between(over, under), power));
        let product = LogRatio::weighted_sum(&Vec::from_iter(logs));
        Ratio::measured(product.value.exp(), product.half_width(ratios))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Sample;
    use crate::record::units::Nanos;

    fn cell(name: &str, layouts: usize, times: &[f64]) -> Cell {
        let mut cell = Cell { contender: name.to_owned(), ..Cell::default() };
        for (run, &time) in times.iter().enumerate() {
            cell.add(1 + run as u32, run % layouts, Sample { time: Nanos(time * 1e9), ..Sample::default() });
        }
        cell
    }

    fn ratio(cells: [Cell; 2]) -> Ratio {
        let board = Board { cells: cells.into(), ..Board::default() };
        let fit = Fit::of(&board);
        fit.ratio(&fit.all()[1], &fit.all()[0])
    }

    #[test]
    fn the_interval_is_the_paired_t_interval_plus_the_drift() {
        let (first, second) = ([10.0, 20.0, 15.0, 12.0], [11.0, 21.0, 17.0, 13.0]);
        let logs = Vec::from_iter(first.iter().zip(second).map(|(first, second)| f64::ln(second / first)));
        let mean = logs.iter().sum::<f64>() / 4.0;
        let deviation = (logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / 3.0).sqrt();
        let found = ratio([cell("a", 1, &first), cell("b", 1, &second)]);
        let by_hand = 5.841 * deviation / 2.0 + Ratio::drift(mean.exp());
        assert!(
            (found.estimate.ln() - mean).abs() < 1e-9 && (found.half_width() - by_hand).abs() < 1e-4,
            "{found}"
        );
    }

    #[test]
    fn differences_between_layouts_are_no_noise() {
        let uneven = [40.0, 10.0].repeat(3);
        let found = ratio([cell("a", 2, &[20.0; 6]), cell("b", 2, &uneven)]);
        assert!(found.is_tie(), "{found}");
    }

    #[test]
    fn a_cell_that_ran_in_the_slow_rounds_alone_is_not_charged_for_them() {
        let found = ratio([cell("a", 1, &[2.0, 2.0, 2.0, 1.0, 1.0, 1.0]), cell("b", 1, &[2.0; 3])]);
        assert!(found.is_tie(), "{found}");
    }

    #[test]
    fn two_runs_give_no_interval() {
        assert_eq!(ratio([cell("a", 1, &[1.0, 1.1]), cell("b", 1, &[1.5, 1.6])]).interval, None);
    }
}
