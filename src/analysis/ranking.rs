//! The order of a board's contenders by their worst case, with ties.

use super::referee::{Referee, Ruling};
use crate::record::{Board, Cell, ProblemRun};
use crate::stats::geometric_mean;
use crate::units::{Bytes, Nanos};

pub struct Standing<'a> {
    pub name: &'a str,
    /// Tied contenders share one, and the next rank skips as many.
    pub rank: usize,
    pub worst: &'a Cell,
    /// Geometric, over the inputs.
    pub mean: Nanos,
    pub peak: Option<Bytes>,
    /// Against the row above.
    pub step: Option<Ruling>,
    /// Against the first row: the product of the steps.
    pub ratio: f64,
}

pub fn standings<'a>(run: &ProblemRun, board: &'a Board) -> Vec<Standing<'a>> {
    let names: Vec<_> = run.sound().map(|contender| &*contender.name).collect();
    ranking(&mut Referee::new(board), &names)
}

/// Sorts by the times taken apart, then lets paired times overrule those.
pub fn ranking<'a>(referee: &mut Referee<'a>, names: &[&str]) -> Vec<Standing<'a>> {
    let mut order: Vec<_> = names.iter().filter_map(|name| referee.worst(name)).collect();
    order.sort_by(|one, other| one.time().0.total_cmp(&other.time().0));
    for next in 1..order.len() {
        for place in (1..=next).rev() {
            if referee.rule(order[place], order[place - 1]).estimate >= 1.0 {
                break;
            }
            order.swap(place, place - 1);
        }
    }

    let mut standings: Vec<Standing<'a>> = Vec::new();
    for (place, &worst) in order.iter().enumerate() {
        let above = standings.last();
        let step = above.map(|above| referee.rule(worst, above.worst));
        // Ties do not chain: a row joins a rank only if it also ties with the first of that rank.
        let tied_rank = above.map(|above| above.rank).filter(|&rank| {
            !step.is_some_and(Ruling::is_slower) && !referee.rule(worst, order[rank - 1]).is_slower()
        });
        let cells = || referee.board.cells_of(&worst.contender);
        standings.push(Standing {
            name: &worst.contender,
            rank: tied_rank.unwrap_or(place + 1),
            worst,
            mean: geometric_mean(cells().map(|cell| cell.time().0)).map_or(worst.time(), Nanos),
            peak: cells().filter_map(|cell| cell.peak).max(),
            step,
            ratio: above.zip(step).map_or(1.0, |(above, step)| above.ratio * step.estimate),
        });
    }
    standings
}
