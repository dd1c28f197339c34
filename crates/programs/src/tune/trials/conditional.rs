//! Measures the edits that could not be proven, each on top of the tuned source.

use super::{Bench, MOST_CLOSE_RUNS, Timing, closely};
use crate::tune::knobs::Candidate;
use crate::tune::search::{LEAST_GAIN, Trials, is_a_gain};
use anyhow::Result;
use constlab_measure::os::console::tell;
use constlab_measure::record::text::listed_briefly;
use constlab_measure::stats::Ratio;
use itertools::Itertools;
use std::time::{Duration, Instant};

/// The search leaves them time, up to this share of the budget.
const LARGEST_SHARE: f64 = 0.3;

/// The tuned source with conditional edits, and its time without them over its time with them.
pub struct Offer {
    pub candidate: Candidate,
    pub gain: Ratio,
}

impl Bench<'_> {
    pub(super) fn kept_for_conditional_edits(&self, leader: &Candidate) -> Duration {
        let count = self.grid.conditional.len() as u32;
        // Several are also tried together.
        let wanted = self.conditional_cost(leader) * (count + u32::from(count > 1));
        wanted.min(self.budget.mul_f64(LARGEST_SHARE))
    }

    fn conditional_cost(&self, base: &Candidate) -> Duration {
        self.lone_build_time + self.screening_time(base) * 4
    }

    /// Those that gain, the best first, and the knobs of all that were tried.
    pub fn measure_conditional_edits(&mut self, base: &Candidate) -> Result<(Vec<Offer>, Vec<usize>)> {
        // The first may be the best thing that `tune` has to say, so it is measured however late it is.
        let room = (self.left().div_duration_f64(self.conditional_cost(base)) as usize).max(1);
        let has_time = self.candidates_tried() > 0 || !self.left().is_zero();
        let knobs = self.grid.conditional.clone().take(if has_time { room } else { 0 }).collect_vec();
        let singles = knobs.iter().map(|&knob| self.knobs.with_edit(base, knob)).collect_vec();
        let measured = self.measure_beside(base, &singles)?;

        // Two tables that gain little each may gain much together, by fitting a cache.
        let helpful = knobs
            .iter()
            .zip(&measured)
            .filter(|(_, gain)| gain.is_some_and(|gain| gain.estimate >= LEAST_GAIN));
        let together = helpful.rev().fold(base.clone(), |all, (&knob, _)| self.knobs.with_edit(&all, knob));
        let best = measured.iter().flatten().map(|gain| gain.estimate).fold(1.0, f64::max);
        let mut offers = singles.iter().cloned().zip(measured).collect_vec();
        if together != *base && !singles.contains(&together) && self.left() > self.lone_build_time {
            let gain = self.measure_beside(base, std::slice::from_ref(&together))?[0];
            offers.push((together, gain.filter(|gain| gain.estimate >= best * LEAST_GAIN)));
        }

        let mut kept = Vec::new();
        for (candidate, gain) in offers {
            let end = Instant::now() + self.fresh_time() / knobs.len() as u32;
            if let Some(gain) = gain.filter(|&gain| is_a_gain(gain))
                && self.passes_probes(&candidate, end)?
            {
                kept.push(Offer { candidate, gain });
            }
        }
        kept.sort_by(|one, other| other.gain.estimate.total_cmp(&one.gain.estimate));
        Ok((kept, knobs))
    }

    /// One that does not build, or gives another answer, has only shown that its condition is false.
    fn measure_beside(&mut self, base: &Candidate, candidates: &[Candidate]) -> Result<Vec<Option<Ratio>>> {
        if candidates.is_empty() {
            return Ok(Vec::new());
        }
        let names = candidates.iter().map(|one| self.knobs.difference(base, one)).collect_vec();
        tell(format_args!("measuring what is not proven, and so may fail: {}", listed_briefly(&names)));
        let all = std::iter::once(base).chain(candidates).collect_vec();
        self.build(&all)?;
        let least = self.screening_time(base) * 2 * all.len() as u32;
        let end = Instant::now() + (self.left() / 2).max(least);
        let timing = Timing { precision: closely(0.5), end, most_runs: MOST_CLOSE_RUNS };
        let experiment = self.run(&all, self.tests.clone(), self.patience(base), Some(timing))?;
        let gains = self.ratios(&experiment.board, base, candidates);
        self.failures.retain(|failed| !candidates.contains(&failed.candidate));
        Ok(if self.has_failed(base) { vec![None; candidates.len()] } else { gains })
    }
}
