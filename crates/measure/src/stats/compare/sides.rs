//! Compares the builds that one run timed in the same rounds.

use super::{Change, Comparison, Thresholds, push_once};
use crate::record::units::percent;
use crate::record::{ContenderInfo, Counterpart};
use crate::stats::{Estimate, Findings, Measure};

/// A slowdown is a regression if it is shown to be larger than this.
const TIME_THRESHOLD: f64 = 0.01;

/// None if the run has one side only.
pub fn compare_sides(all: &[Findings<'_>], thresholds: Thresholds) -> Option<Comparison> {
    let others =
        all.iter().flat_map(|findings| findings.run.contenders.iter().map(move |other| (findings, other)));
    let others = Vec::from_iter(
        others.filter_map(|(findings, other)| Some((findings, other, other.counterpart.as_ref()?))),
    );
    // A false alarm must stay rare over all of them together.
    let ratios =
        others.iter().filter_map(|(findings, ..)| Some(findings.fits.first()?.board.inputs.len())).sum();
    let mut found = Comparison::default();
    for &(findings, other, counterpart) in &others {
        found.compare_counterparts(findings, (other, counterpart), ratios, thresholds);
    }
    (!others.is_empty()).then_some(found)
}

impl Comparison {
    fn compare_counterparts(
        &mut self,
        findings: &Findings<'_>,
        (other, counterpart): (&ContenderInfo, &Counterpart),
        ratios: usize,
        thresholds: Thresholds,
    ) -> Option<()> {
        let (run, fit, is_older) = (findings.run, findings.fits.first()?, counterpart.is_older);
        let own = run.contender(&counterpart.variant)?;
        let [old, new] = if is_older { [other, own] } else { [own, other] };
        let label = format!("{}/{}", run.name, new.name);
        self.compare_failures(&label, Some(old), new);
        if let Some(skip) = fit.board.skips.iter().find(|skip| skip.contender == new.name) {
            let old_time = fit.worst(&old.name).map(|worst| worst.time);
            self.compare_skip((&label, false), skip, old_time.filter(|_| is_older)?);
        }
        let pairs = Vec::from_iter(fit.of_contender(&old.name).zip(fit.of_contender(&new.name)));
        if let Some((_, changed)) = pairs.iter().find(|(old, new)| {
            old.cell.answer != new.cell.answer && old.cell.answer.is_some() && new.cell.answer.is_some()
        }) {
            self.regressions
                .push(format!("{label}: its answer on {} is not that of {}", changed.cell.input, old.name));
        }
        let is_unseen =
            is_older && run.is_bench() && fit.board.inputs.iter().any(|input| input.fingerprint.is_none());
        if is_unseen {
            push_once(&mut self.unjudged, format!("{}: {}", run.name, super::likeness::UNSEEN_INPUTS));
        }

        let instructions =
            |(old, new): Pair<'_>| Some(Measure::Instructions.of(new)? / Measure::Instructions.of(old)?);
        let shown = |(old, new): Pair<'_>| fit.ratio_among(ratios, new, old);
        let bound = 1.0 + thresholds.time.unwrap_or(TIME_THRESHOLD);
        let is_worse = |&pair: &Pair<'_>| {
            shown(pair).is_above(bound)
                || instructions(pair)
                    .zip(thresholds.instructions)
                    .is_some_and(|(ratio, most)| ratio > 1.0 + most)
        };
        let worst_change = pairs
            .iter()
            .copied()
            .filter(is_worse)
            .max_by(|&one, &other| shown(one).estimate.total_cmp(&shown(other).estimate));
        let gains = pairs.iter().copied().filter(|&pair| shown(pair).is_below(1.0 / bound));
        let best_change = gains.min_by(|&one, &other| shown(one).estimate.total_cmp(&shown(other).estimate));
        let pair = worst_change.or(best_change).or_else(|| on_the_worst(&pairs))?;
        let (time, input) = (fit.ratio(pair.1, pair.0), &pair.1.cell.input);
        let is_better = shown(pair).is_below(1.0 / bound);
        // Other build settings are an experiment, and gate nothing.
        if is_older && (worst_change.is_some() || is_better) {
            let more = instructions(pair).filter(|_| !is_better && !shown(pair).is_above(bound));
            let more = more
                .map_or(String::new(), |ratio| format!(", and {} more instructions,", percent(ratio - 1.0)));
            self.judge(
                (&label, is_unseen),
                !is_better || worst_change.is_some(),
                format!("takes {time} the time{more} on {input}"),
            );
        }
        self.times_compared += pairs.len();
        self.counts_compared += pairs.iter().filter_map(|&pair| instructions(pair)).count();
        self.changes.push(Change {
            problem: run.name.clone(),
            name: new.name.clone(),
            place: input.clone(),
            times: Some(([pair.0.time, pair.1.time], time)),
            instruction_ratio: instructions(pair),
            is_regression: self.has_regressed(&label),
        });
        Some(())
    }
}

/// Old, then new.
type Pair<'a> = (&'a Estimate<'a>, &'a Estimate<'a>);

/// The input on which the two together take longest, which favours neither.
fn on_the_worst<'a>(pairs: &[Pair<'a>]) -> Option<Pair<'a>> {
    pairs
        .iter()
        .copied()
        .max_by(|one, other| (one.0.time.0 * one.1.time.0).total_cmp(&(other.0.time.0 * other.1.time.0)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::fake::race;
    use crate::engine::fake::{Cue, Fake, FakeMachine};

    /// The new side takes `factor` times as long on the lighter of two inputs.
    fn compared(seed: u64, factor: f64, is_older: bool) -> Comparison {
        let machine = FakeMachine::new(seed, 0.02, |seconds| 1.0 + 0.3 * seconds.sin());
        let times = |factor: f64| move |cue: &Cue<'_>| if cue.input == "0" { 10.0 } else { 9.7 * factor };
        let mut fakes = [Fake::new(&machine, "a", times(factor)), Fake::new(&machine, "a@old", times(1.0))];
        fakes[1].info.counterpart = Some(Counterpart { variant: "a".into(), is_older });
        compare_sides(&[Findings::of(&race(&machine, &fakes, 2, 8))], Thresholds::default()).unwrap()
    }

    #[test]
    #[ignore = "slow; CI runs it"]
    fn five_percent_on_one_input_is_a_regression_and_no_change_is_none() {
        for seed in 0..4 {
            let [same, slower] = [1.0, 1.05].map(|factor| compared(seed, factor, true));
            assert!(same.regressions.is_empty() && !same.changes[0].is_regression);
            assert!(
                slower.changes[0].is_regression && slower.changes[0].place == "1",
                "{:?}",
                slower.regressions
            );
        }
    }

    #[test]
    fn slower_build_settings_fail_nothing() {
        let found = compared(1, 0.5, false);
        let ratio = found.changes[0].times.unwrap().1;
        assert!(found.regressions.is_empty() && ratio.is_above(1.5) && !ratio.is_below(2.0), "{ratio}");
    }
}
