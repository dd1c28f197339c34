//! One time for each contender and input, and an interval for the ratio of any two.
//!
//! Every run on a board goes into one model:
//!
//! ```text
//! log time = contender on input + round + contender's layout + that layout on this input + noise
//! ```
//!
//! The round takes up the machine's drift. A time is the mean over the layouts, in a typical round.
//! Its uncertainty comes from a jackknife: the fit is made again without each stretch of rounds.
//! Every run is a fresh process, and a stretch is long enough to hold a burst of noise whole.

mod jackknife;
mod luck;
mod model;
mod regression;

use super::{Ratio, older};
use crate::model::units::Nanos;
use crate::model::{Board, Cell};
use jackknife::Jackknifed;
use luck::take_luck_out_of_the_worst;
use model::Model;
use std::collections::HashMap;

/// Added to every interval, for what stays put throughout a run, such as a file's place in memory.
const STANDING_DOUBT: f64 = 0.002;
/// Added too, times the spread over layouts: four of them are not all that there are.
const LAYOUT_DOUBT: f64 = 0.03;

pub struct Fit<'a> {
    pub board: &'a Board,
    /// In the order of the board's cells.
    estimates: Vec<Estimate<'a>>,
    of_contender: HashMap<&'a str, Vec<usize>>,
    places: HashMap<(&'a str, &'a str), usize>,
}

pub struct Estimate<'a> {
    pub cell: &'a Cell,
    /// Of the cell in its board.
    pub index: usize,
    pub time: Nanos,
    /// Its time in the fastest and the slowest layout, if those are shown to differ.
    pub layout_range: Option<(Nanos, Nanos)>,
    /// The slowest layout's time over the fastest's, whether or not that is only noise.
    pub layout_spread: f64,
    log_time: Jackknifed,
    /// How many equal stretches its runs are worth.
    stretches: f64,
}

impl<'a> Fit<'a> {
    pub fn of(board: &'a Board) -> Self {
        let (mut of_contender, mut places) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for (index, cell) in board.cells.iter().enumerate() {
            of_contender.entry(&*cell.contender).or_default().push(index);
            places.insert((&*cell.contender, &*cell.input), index);
        }
        let mut estimates = Model::of(board).estimates(board);
        of_contender.values().for_each(|indices| take_luck_out_of_the_worst(&mut estimates, indices));
        Self { board, estimates, of_contender, places }
    }

    pub fn all(&self) -> &[Estimate<'a>] {
        &self.estimates
    }

    /// One for each input, or none.
    pub fn of_contender(&self, name: &str) -> impl Iterator<Item = &Estimate<'a>> + use<'_, 'a> {
        self.of_contender.get(name).into_iter().flatten().map(|&index| &self.estimates[index])
    }

    pub fn get(&self, name: &str, input: &str) -> Option<&Estimate<'a>> {
        self.places.get(&(name, input)).map(|&index| &self.estimates[index])
    }

    pub fn worst(&self, name: &str) -> Option<&Estimate<'a>> {
        self.of_contender(name).max_by(|one, other| one.time.0.total_cmp(&other.time.0))
    }

    /// The one time divided by the other.
    pub fn ratio(&self, over: &Estimate<'_>, under: &Estimate<'_>) -> Ratio {
        let estimate = over.time.0 / under.time.0;
        if over.index == under.index {
            return Ratio::ONE;
        } else if over.cell.rounds.is_empty() {
            return older::ratio(self.board, over.cell, under.cell, estimate);
        }
        let spread =
            |one: &Estimate<'_>| one.layout_range.map_or(0.0, |(least, most)| (most.0 / least.0).ln());
        let doubt = STANDING_DOUBT + LAYOUT_DOUBT * spread(over).max(spread(under));
        let reach = over.log_time.reach_against(&under.log_time, over.stretches.min(under.stretches));
        Ratio::new(estimate, reach.map(|reach| reach + doubt))
    }
}
