//! Finds the runs that could decide a rank, and may only have been delayed.
//!
//! They are repeated whatever the budget says, since with many inputs it may allow no second run
//! of anything.

use crate::record::average::{mean, median};
use crate::record::{Board, Cell};
use std::collections::BTreeMap;

/// A time within this factor of a trusted one decides no rank by itself.
const STANDS_OUT: f64 = 1.25;
/// A run that takes this many times another of its cell is in doubt, until its layout has enough runs
/// to outvote it.
const DELAYED: f64 = 2.0;
const OUTVOTING_RUNS: usize = 5;
/// Inputs of one kind may truly differ that much, so the doubt must end.
const MOST_RUNS: usize = 12;

/// One more run of a cell, in a layout.
pub struct Repeat {
    pub cell: usize,
    pub layout: usize,
    /// The leader's cell on that input. A run that is alone in its round would pass for drift.
    pub companion: usize,
}

/// At most one for each contender.
pub fn repeats(board: &Board) -> Vec<Repeat> {
    let mut rows = BTreeMap::<_, Vec<_>>::new();
    for (index, cell) in board.cells.iter().enumerate() {
        rows.entry(&cell.contender).or_default().push((mean_over_layouts(cell), index));
    }
    rows.values_mut().for_each(|row| row.sort_by(|one, other| other.0.total_cmp(&one.0)));
    let Some(leader) = rows.values().min_by(|one, other| one[0].0.total_cmp(&other[0].0)) else {
        return Vec::new();
    };
    let repeat = |row: &Vec<(f64, usize)>| {
        let doubt = |index: usize| layout_in_doubt(&board.cells[index]);
        let trusted = row.iter().find(|one| doubt(one.1).is_none()).map_or(0.0, |one| one.0);
        let (time, cell) = row[0];
        let mut companions = leader.iter().map(|one| one.1);
        let companion = companions.find(|&other| board.cells[other].input == board.cells[cell].input)?;
        (time > STANDS_OUT * trusted.max(leader[0].0)).then_some(Repeat {
            cell,
            layout: doubt(cell)?,
            companion,
        })
    };
    rows.values().filter_map(repeat).collect()
}

/// The runs that its time is taken from, each with its layout.
fn runs(cell: &Cell) -> impl Iterator<Item = (f64, usize)> {
    cell.times.iter().map(|time| time.0).zip(cell.layouts.iter().copied()).skip(cell.first_timed_run())
}

fn mean_over_layouts(cell: &Cell) -> f64 {
    let mut layouts = BTreeMap::<_, Vec<_>>::new();
    runs(cell).for_each(|(time, layout)| layouts.entry(layout).or_default().push(time));
    mean(layouts.into_values().filter_map(median)).unwrap_or(0.0)
}

fn layout_in_doubt(cell: &Cell) -> Option<usize> {
    let (slowest, layout) = runs(cell).max_by(|one, other| one.0.total_cmp(&other.0))?;
    let is_unsettled =
        runs(cell).count() < MOST_RUNS && runs(cell).filter(|run| run.1 == layout).count() < OUTVOTING_RUNS;
    let is_delayed = is_unsettled && runs(cell).any(|run| slowest > DELAYED * run.0);
    (is_delayed || cell.times.len() == 1).then_some(layout)
}
