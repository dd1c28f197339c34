//! Two contenders, each on its worst input: who wins, and the figures of both.

use super::{Estimate, Fit, Ratio};
use crate::record::average::{mean, median};
use crate::record::units::Nanos;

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
    Allocations,
}

impl Measure {
    pub const ALL: [Self; 8] = [
        Self::Instructions,
        Self::FirstLevelMisses,
        Self::LastLevelMisses,
        Self::BranchMisses,
        Self::PageFaults,
        Self::SystemTime,
        Self::Memory,
        Self::Allocations,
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
            Self::Allocations => cell.allocations.map(|count| count as f64),
            Self::Memory => cell.peak.map(|peak| peak.0 as f64),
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
        Some(Self { fit, sides, time: fit.ratio_of_worst(sides[1], sides[0]) })
    }

    pub fn names(&self) -> [&'a str; 2] {
        self.sides.map(|side| &*side.cell.contender)
    }

    /// The index of the faster side. None for a tie.
    pub fn winner(&self) -> Option<usize> {
        self.time.winner()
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
}
