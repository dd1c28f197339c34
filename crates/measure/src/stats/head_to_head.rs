//! Two contenders, each on its worst input: who wins, and the figures of both.

use super::{Estimate, Fit, Ratio};
use crate::record::CollectVec;
use crate::record::average::{mean, median};
use crate::record::units::Nanos;

/// The kernel splits CPU time into its own and the program's by the tick, so the split of a shorter run is chance.
const MANY_TICKS: Nanos = Nanos(100e6);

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

    /// Whether Callgrind gives it.
    pub fn is_counted(self) -> bool {
        matches!(
            self,
            Self::Instructions | Self::FirstLevelMisses | Self::LastLevelMisses | Self::BranchMisses
        )
    }

    pub fn of(self, estimate: &Estimate<'_>) -> Option<f64> {
        let (cell, counts) = (estimate.cell, estimate.cell.counts.as_ref());
        match self {
            Self::Instructions => counts.map(|counts| counts.instructions as f64),
            Self::FirstLevelMisses => counts?.first_level_misses.map(|misses| misses as f64),
            Self::LastLevelMisses => counts?.last_level_misses.map(|misses| misses as f64),
            Self::BranchMisses => counts?.branch_misses.map(|misses| misses as f64),
            Self::PageFaults => median(cell.page_faults.iter().map(|&faults| faults as f64)).map(f64::round),
            Self::SystemTime if estimate.time < MANY_TICKS => None,
            Self::SystemTime => estimate.part(&cell.system_times).map(|time| time.0),
            Self::Allocations => cell.allocations.map(|count| count as f64),
            Self::Memory => cell.peak.map(|peak| peak.0 as f64),
        }
    }
}

impl Estimate<'_> {
    /// The time, scaled by the share of each run that `parts` took. The kernel charges time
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
    /// The input that their counts are of. It is one and the same, at the largest size that has one.
    pub counted: Option<Counted<'a>>,
}

#[derive(Clone, Copy)]
pub struct Counted<'a> {
    pub n: Option<usize>,
    pub sides: [&'a Estimate<'a>; 2],
}

impl<'a> Counted<'a> {
    /// On the input on which the two together take longest.
    fn on(fit: &'a Fit<'a>, [first, second]: [&str; 2]) -> Option<Self> {
        let pairs = fit.of_contender(first).zip(fit.of_contender(second)).map(<[_; 2]>::from);
        let counted = pairs.filter(|sides| sides.iter().all(|side| side.cell.counts.is_some()));
        let weight = |[first, second]: &[&Estimate<'_>; 2]| first.time.0 * second.time.0;
        let sides = counted.max_by(|one, other| weight(one).total_cmp(&weight(other)))?;
        Some(Self { n: fit.board.n, sides })
    }
}

impl<'a> HeadToHead<'a> {
    /// On the first of the `fits` that has both.
    pub fn on(fits: &'a [Fit<'a>], first: &str, second: &str) -> Option<Self> {
        let (fit, sides) =
            fits.iter().find_map(|fit| Some((fit, [fit.worst(first)?, fit.worst(second)?])))?;
        let counted = fits.iter().find_map(|fit| Counted::on(fit, [first, second]));
        Some(Self { fit, sides, time: fit.ratio_of_worst(sides[1], sides[0]), counted })
    }

    /// Their times on each input.
    pub fn on_each_input(&self) -> Vec<[&'a Estimate<'a>; 2]> {
        let [first, second] = self.names();
        self.fit.of_contender(first).zip(self.fit.of_contender(second)).map(Into::into).collect_vec()
    }

    /// The geometric mean of the ratio over the inputs.
    pub fn mean_over_inputs(&self) -> Ratio {
        let inputs = self.on_each_input();
        let terms = inputs.iter().map(|&[first, second]| (second, first, 1.0 / inputs.len() as f64));
        let mean = self.fit.product_among(1, &Vec::from_iter(terms));
        if mean.interval.is_some() {
            return mean;
        }
        // Some inputs have run only once or twice. The ratios' spread over the inputs is at least their noise.
        let logs = inputs.iter().map(|[first, second]| (second.time.0 / first.time.0).ln());
        Ratio::measured(mean.estimate, super::LogRatio::of_sample(&Vec::from_iter(logs)).half_width(1))
    }

    /// The inputs on which this side has the lower time.
    pub fn inputs_won_by(&self, side: usize) -> Vec<&'a str> {
        let won = self.on_each_input().into_iter().filter(|sides| sides[side].time < sides[1 - side].time);
        won.map(|sides| &*sides[side].cell.input).collect_vec()
    }

    /// Whether the counts are of the size that was timed.
    pub fn is_counted_at_its_size(&self) -> bool {
        self.counted.is_some_and(|counted| counted.n == self.fit.board.n)
    }

    pub fn names(&self) -> [&'a str; 2] {
        self.sides.map(|side| &*side.cell.contender)
    }

    /// The index of the faster side. None if neither is shown to be.
    pub fn winner(&self) -> Option<usize> {
        self.time.winner()
    }

    /// Memory is each side's most on any input, as in a ranking.
    pub fn figures(&self, measure: Measure) -> [Option<f64>; 2] {
        if measure.is_counted() {
            return self.counted.map_or([None; 2], |counted| counted.sides.map(|side| measure.of(side)));
        }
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
