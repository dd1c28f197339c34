//! Decides which of two contenders has the better worst case.

use crate::record::{Board, Bout, Cell, Duel, Purpose};
use crate::stats::Ratio;
use crate::units::Nanos;

/// Times taken apart are trusted only for gaps wider than this.
const CLOSE: f64 = 2.0;

/// Answers from a board's duels, and notes the ones that it would have liked to have. Measuring
/// and reporting thus share one procedure: measuring repeats it until nothing is missed.
pub struct Referee<'a> {
    pub board: &'a Board,
    missed: Vec<Missed>,
}

pub struct Missed {
    pub names: [String; 2],
    pub is_close: bool,
}

/// One contender's worst case over another's.
#[derive(Clone, Copy)]
pub struct Ruling {
    pub estimate: f64,
    pub paired: Option<Ratio>,
}

impl Ruling {
    pub fn is_slower(self) -> bool {
        self.paired.map_or(self.estimate > CLOSE, Ratio::is_above_one)
    }
}

impl<'a> Referee<'a> {
    pub fn new(board: &'a Board) -> Self {
        Self { board, missed: Vec::new() }
    }

    /// In the order in which they were asked for.
    pub fn missed(&self) -> &[Missed] {
        &self.missed
    }

    pub fn worst(&self, name: &str) -> Option<&'a Cell> {
        self.board.cells_of(name).max_by(|one, other| one.time().0.total_cmp(&other.time().0))
    }

    /// The duel of these two, turned so that `first` is its first side.
    pub fn duel(&self, purpose: Purpose, first: &str, second: &str) -> Option<Duel> {
        let find = |first, second| {
            self.board
                .duels
                .iter()
                .find(|duel| duel.purpose == purpose && duel.first == first && duel.second == second)
        };
        find(first, second).cloned().or_else(|| {
            let turned = |bout: &Bout| Bout {
                input: bout.input.clone(),
                first: bout.second.clone(),
                second: bout.first.clone(),
            };
            let bouts = find(second, first)?.bouts.iter().map(turned).collect();
            Some(Duel { purpose, first: first.to_owned(), second: second.to_owned(), bouts })
        })
    }

    pub fn rule(&mut self, over: &Cell, under: &Cell) -> Ruling {
        let paired_for =
            |purpose| worst_case_ratio(&self.duel(purpose, &under.contender, &over.contender)?);
        let paired = paired_for(Purpose::Order).or_else(|| paired_for(Purpose::Effect));
        let estimate = paired.map_or(over.time().0 / under.time().0, |ratio| ratio.estimate);
        if paired.is_none() {
            let mut names = [over.contender.clone(), under.contender.clone()];
            names.sort();
            self.missed.push(Missed { names, is_close: (1.0 / CLOSE..=CLOSE).contains(&estimate) });
        }
        Ruling { estimate, paired }
    }
}

/// The second side on its slowest input over the first side on its own, round by round.
pub fn worst_case_ratio(duel: &Duel) -> Option<Ratio> {
    let slowest = |side: fn(&Bout) -> &Vec<Nanos>| {
        let typical = |times: &[Nanos]| Nanos::median(times).map_or(0.0, |time| time.0);
        duel.bouts.iter().map(side).max_by(|one, other| typical(one).total_cmp(&typical(other)))
    };
    Ratio::of_pairs(slowest(|bout| &bout.second)?, slowest(|bout| &bout.first)?)
}
