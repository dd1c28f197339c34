//! How two contenders compare on each input and at each size, beside their worst cases.

use super::{Findings, Fit, HeadToHead, Ratio};

/// Two times are level if they are shown to be within this factor of each other.
pub const LEVEL: f64 = 1.05;

/// An input of the ranking, or a size of the growth sweep.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub input: &'a str,
    /// None at the size of the ranking.
    pub n: Option<usize>,
    /// The second's time over the first's. Its interval holds together with those of all the other places.
    pub ratio: Ratio,
}

/// What the runs at a place show.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// With the index of the faster side.
    Win(usize),
    Level,
    TooNoisy,
}

impl Place<'_> {
    pub fn reading(&self) -> Reading {
        match (self.ratio.winner(), self.ratio.interval) {
            (Some(side), _) => Reading::Win(side),
            (None, Some((low, high))) if 1.0 / low <= LEVEL && high <= LEVEL => Reading::Level,
            _ => Reading::TooNoisy,
        }
    }
}

impl<'a> HeadToHead<'a> {
    /// Wherever both were timed.
    pub fn places(&self, findings: &'a Findings<'a>) -> Vec<Place<'a>> {
        let inputs = self.fit.board.inputs.iter().map(|input| (self.fit, &*input.name, None));
        let stops = findings.stops().filter(|stop| !std::ptr::eq(stop.fit.board, self.fit.board));
        let all = inputs.chain(stops.map(|stop| (stop.fit, &*stop.input.name, Some(stop.n))));
        let [first, second] = self.names();
        let sides = |fit: &'a Fit<'a>, input| fit.get(second, input).zip(fit.get(first, input));
        let timed: Vec<_> =
            all.filter_map(|(fit, input, n)| Some((fit, input, n, sides(fit, input)?))).collect();
        let places = timed.iter().map(|&(fit, input, n, (over, under))| Place {
            input,
            n,
            ratio: fit.ratio_among(timed.len(), over, under),
        });
        places.collect()
    }
}
