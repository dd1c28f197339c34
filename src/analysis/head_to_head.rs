//! Two contenders, each on its worst input: who wins, why, and where the answer flips.

use super::{Estimate, Findings, Fit, Ratio};
use crate::model::average::{mean, median};
use crate::model::units::Nanos;

/// A figure explains a gap if, at its usual price, it comes to this share of it.
const EXPLAINING_SHARE: f64 = 0.25;
/// Figures that are closer than this do not differ to speak of.
const LEAST_DIFFERENCE: f64 = 1.02;
/// The kernel only samples its own time, at each tick.
const LEAST_SYSTEM_TIME_DIFFERENCE: f64 = 1.5;

/// What is measured besides time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Instructions,
    FirstLevelMisses,
    LastLevelMisses,
    BranchMisses,
    PageFaults,
    SystemTime,
    Memory,
}

impl Measure {
    pub const ALL: [Self; 7] = [
        Self::Instructions,
        Self::FirstLevelMisses,
        Self::LastLevelMisses,
        Self::BranchMisses,
        Self::PageFaults,
        Self::SystemTime,
        Self::Memory,
    ];

    pub fn of(self, estimate: &Estimate<'_>) -> Option<f64> {
        let (cell, counts) = (estimate.cell, estimate.cell.counts.as_ref());
        match self {
            Self::Instructions => counts.map(|counts| counts.instructions as f64),
            Self::FirstLevelMisses => counts.map(|counts| counts.first_level_misses as f64),
            Self::LastLevelMisses => counts.map(|counts| counts.last_level_misses as f64),
            Self::BranchMisses => counts.map(|counts| counts.branch_misses as f64),
            Self::PageFaults => median(cell.page_faults.iter().map(|&faults| faults as f64)).map(f64::round),
            Self::SystemTime => estimate.part(&cell.system_times).map(|time| time.0),
            Self::Memory => cell.peak.map(|peak| peak.0 as f64),
        }
    }

    /// Roughly, on a 3 GHz core that overlaps some of its waits. Memory costs through the others,
    /// and page faults through the system time, which is measured.
    fn nanos_each(self) -> f64 {
        match self {
            Self::Instructions => 0.12,
            Self::FirstLevelMisses => 2.0,
            Self::LastLevelMisses => 15.0,
            Self::BranchMisses => 4.0,
            Self::SystemTime => 1.0,
            Self::PageFaults | Self::Memory => 0.0,
        }
    }
}

impl Estimate<'_> {
    /// The fitted time, scaled by the share of each run that `parts` took. The kernel charges time
    /// by the tick, so only a mean of shares is fair.
    pub fn part(&self, parts: &[Nanos]) -> Option<Nanos> {
        let share = mean(parts.iter().zip(&self.cell.times).map(|(part, whole)| part.0 / whole.0))?;
        Some(Nanos((self.time.0 * share).round()))
    }
}

/// Every ratio is the second's figure over the first's.
pub struct HeadToHead<'a> {
    pub fit: &'a Fit<'a>,
    pub sides: [&'a Estimate<'a>; 2],
    pub time: Ratio,
}

impl<'a> HeadToHead<'a> {
    pub fn on(fit: &'a Fit<'a>, first: &str, second: &str) -> Option<Self> {
        let sides = [fit.worst(first)?, fit.worst(second)?];
        Some(Self { fit, sides, time: fit.ratio(sides[1], sides[0]) })
    }

    pub fn names(&self) -> [&'a str; 2] {
        self.sides.map(|side| &*side.cell.contender)
    }

    /// The index of the faster side. None for a tie.
    pub fn winner(&self) -> Option<usize> {
        winner(self.time)
    }

    /// Memory is each side's most on any input, as in a ranking.
    pub fn figures(&self, measure: Measure) -> [Option<f64>; 2] {
        self.sides.map(|side| match measure {
            Measure::Memory => {
                self.fit.of_contender(&side.cell.contender).filter_map(|one| measure.of(one)).reduce(f64::max)
            }
            _ => measure.of(side),
        })
    }

    /// The kernel charges time by the tick, so a ratio of such small shares would be noise.
    pub fn hardly_uses_the_kernel(&self) -> bool {
        self.sides
            .iter()
            .all(|side| Measure::SystemTime.of(side).is_some_and(|time| time < 0.05 * side.time.0))
    }

    /// None if either figure is missing or 0.
    pub fn ratio(&self, measure: Measure) -> Option<f64> {
        let [first, second] = self.figures(measure).map(|figure| figure.filter(|&figure| figure > 0.0));
        Some(second? / first?)
    }

    /// What the winner has clearly less of, and that is dear enough to explain its lead, most first.
    pub fn causes(&self) -> Vec<Measure> {
        let Some(winner) = self.winner() else { return Vec::new() };
        let lead = self.sides[1 - winner].time.0 - self.sides[winner].time.0;
        // An instruction that waits for another costs more than the usual price.
        let loser = self.sides[1 - winner];
        let priced = |measure: Measure| measure.of(loser).unwrap_or(0.0) * measure.nanos_each();
        let unexplained = (loser.time.0 - Measure::ALL.into_iter().map(priced).sum::<f64>()).max(0.0);
        let price = |measure: Measure, count: f64| {
            measure.nanos_each() + if measure == Measure::Instructions { unexplained / count } else { 0.0 }
        };
        let saved = |measure: Measure| {
            let figures = self.figures(measure);
            let (less, more) = (figures[winner]?, figures[1 - winner]?);
            let least =
                if measure == Measure::SystemTime { LEAST_SYSTEM_TIME_DIFFERENCE } else { LEAST_DIFFERENCE };
            (more > least * less).then(|| ((more - less) * price(measure, more), measure))
        };
        let mut savings: Vec<_> = Measure::ALL.into_iter().filter_map(saved).collect();
        savings.sort_by(|one, other| other.0.total_cmp(&one.0));
        savings
            .into_iter()
            .filter(|saving| saving.0 >= EXPLAINING_SHARE * lead)
            .map(|saving| saving.1)
            .collect()
    }

    /// The inputs on which a side that does not win overall is shown to, with that side.
    pub fn flips_by_input(&self) -> Vec<(&'a str, usize)> {
        let inputs = self.fit.board.inputs.iter();
        inputs.filter_map(|input| Some((&*input.name, self.flip(self.fit, &input.name)?))).collect()
    }

    /// The same for the sizes of the growth sweep, unless the input is one of those.
    pub fn flips_by_size(&self, findings: &Findings<'_>) -> Vec<(usize, usize)> {
        let others = findings.stops().filter(|stop| !std::ptr::eq(stop.fit.board, self.fit.board));
        others.filter_map(|stop| Some((stop.n, self.flip(stop.fit, &stop.input.name)?))).collect()
    }

    fn flip(&self, fit: &Fit<'_>, input: &str) -> Option<usize> {
        let [first, second] = self.names().map(|name| fit.get(name, input));
        winner(fit.ratio(second?, first?)).filter(|&side| Some(side) != self.winner())
    }
}

fn winner(ratio: Ratio) -> Option<usize> {
    (!ratio.is_tie()).then(|| usize::from(ratio.is_below_one()))
}
