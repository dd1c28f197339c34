//! A time limit from the times of a package's solutions.

use std::time::Duration;

/// No limit is suggested in finer steps, since a judge's noise is about this large.
const FINEST_STEP: Duration = Duration::from_millis(50);
/// With less room than this on either side, a busy judge would change a verdict.
const LEAST_MARGIN: f64 = 1.25;

/// The room that a limit should leave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Margins {
    /// The limit is at least this many times the slowest run that must pass.
    pub above_passing: f64,
    /// The fastest solution that must be too slow takes at least this many times the limit.
    pub below_failing: f64,
    /// The limit is a multiple of this.
    pub step: Duration,
}

impl Default for Margins {
    /// Those of the ICPC format of 2025.
    fn default() -> Self {
        Self { above_passing: 2.0, below_failing: 1.5, step: Duration::from_secs(1) }
    }
}

/// A time limit that passes the right solutions and fails the slow ones, if there is one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Suggestion {
    WithMargins(Duration),
    /// It separates the solutions, with less room than the margins ask for.
    Tight(Duration),
    NoneSeparates,
}

impl Margins {
    /// The limit of a package that states none.
    pub fn limit_above(self, passing: Duration) -> Duration {
        round_up(passing.mul_f64(self.above_passing), self.step)
    }

    /// A slow solution runs for up to this many times the limit, to show how slow it is.
    pub fn overrun(self) -> f64 {
        self.below_failing.max(2.0)
    }

    /// `passing` is the slowest run that must pass. `failing` is the slowest run of the fastest
    /// solution that must be too slow.
    pub fn suggest(self, passing: Duration, failing: Option<Duration>) -> Suggestion {
        let is_below_failing =
            |limit: Duration, margin| failing.is_none_or(|failing| limit.mul_f64(margin) <= failing);
        let roomy = [self.step, 2 * FINEST_STEP, FINEST_STEP]
            .map(|step| Self { step, ..self }.limit_above(passing))
            .into_iter()
            .find(|&limit| is_below_failing(limit, self.below_failing));
        if let Some(limit) = roomy {
            return Suggestion::WithMargins(limit);
        }
        // The geometric mean leaves the same room on both sides.
        let middle = (passing.as_secs_f64() * failing.unwrap_or(passing).as_secs_f64()).sqrt();
        let above = round_up(Duration::from_secs_f64(middle), FINEST_STEP);
        [above, (above - FINEST_STEP).max(FINEST_STEP)]
            .into_iter()
            .find(|&limit| passing.mul_f64(LEAST_MARGIN) <= limit && is_below_failing(limit, LEAST_MARGIN))
            .map_or(Suggestion::NoneSeparates, Suggestion::Tight)
    }
}

impl Suggestion {
    /// However tight it is.
    pub fn limit(self) -> Option<Duration> {
        match self {
            Self::WithMargins(limit) | Self::Tight(limit) => Some(limit),
            Self::NoneSeparates => None,
        }
    }
}

fn round_up(time: Duration, step: Duration) -> Duration {
    step * time.as_nanos().div_ceil(step.as_nanos()).clamp(1, u32::MAX.into()) as u32
}

#[cfg(test)]
mod tests {
    use super::Suggestion::*;
    use super::*;

    #[test]
    fn the_roundest_limit_that_separates_is_suggested() {
        let ms = Duration::from_millis;
        let suggest =
            |passing, failing: Option<u64>| Margins::default().suggest(ms(passing), failing.map(ms));
        assert_eq!(suggest(0, None), WithMargins(ms(1000)));
        assert_eq!(suggest(1001, None), WithMargins(ms(3000)));
        assert_eq!(suggest(500, Some(1500)), WithMargins(ms(1000)));
        assert_eq!(suggest(120, Some(1400)), WithMargins(ms(300)));
        assert_eq!(suggest(1000, Some(2000)), Tight(ms(1450)));
        assert_eq!(suggest(1000, Some(1300)), NoneSeparates);
        assert_eq!(suggest(1000, Some(400)), NoneSeparates);
        assert_eq!(suggest(1, Some(9)), NoneSeparates);
    }
}
