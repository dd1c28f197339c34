//! Compares the builds that one run timed in the same rounds: on every input and at every size, in the
//! time of a call, the time of its set-up and its peak heap.

use super::likeness::UNSEEN_INPUTS;
use super::{Change, Comparison, Thresholds, push_once};
use crate::record::units::{Nanos, percent, times};
use crate::record::{Board, Cell, CollectVec, ContenderInfo, Counterpart, sort_by};
use crate::stats::layout_luck::allowing_for_layouts;
use crate::stats::{Estimate, Findings, Fit, Measure, Ratio, trimmed_ratio};

/// A slowdown is a regression if it is shown to be larger than this.
const TIME_THRESHOLD: f64 = 0.01;
/// A set-up is timed once in a process, cold, so a page fault or two must not count.
const SET_UP_THRESHOLD: f64 = 0.15;
const LEAST_SET_UP_GROWTH: Nanos = Nanos(10_000.0);
const MEMORY_THRESHOLD: f64 = 0.1;
/// Less than a page more is no change in what a process holds.
const LEAST_MEMORY_GROWTH_BYTES: u64 = 4096;
/// An interval whose ends are further apart than this factor is no reason to pass.
const VAGUE: f64 = 2.0;

impl Thresholds {
    /// The ratio of times that a side must be shown to pass.
    pub fn time_bound_between_sides(self) -> f64 {
        1.0 + self.time.unwrap_or(TIME_THRESHOLD)
    }
}

/// None if the run has one side only.
pub fn compare_sides(all: &[Findings<'_>], thresholds: Thresholds) -> Option<Comparison> {
    let mut others = Vec::new();
    for findings in all {
        for other in &findings.run.contenders {
            others.extend(other.counterpart.as_ref().map(|counterpart| (findings, other, counterpart)));
        }
    }
    // A false alarm must stay rare over all of them together.
    let cells = others.iter().flat_map(|(findings, other, _)| {
        findings.run.boards.iter().flat_map(|board| board.cells_of(&other.name))
    });
    let ratios = cells.map(|cell| 1 + usize::from(!cell.set_up_times.is_empty())).sum();
    let has_older_side = others.iter().any(|(_, _, counterpart)| counterpart.is_older);
    let mut found = Comparison { is_of_builds: !has_older_side, ..Comparison::default() };
    for &(findings, other, counterpart) in &others {
        let Some(own) = findings.run.contender(&counterpart.variant) else { continue };
        let [old, new] = if counterpart.is_older { [other, own] } else { [own, other] };
        let label = format!("{}/{}", findings.run.name, new.name);
        found.compare_counterparts(&Sides { findings, old, new, counterpart, label, ratios, thresholds });
    }
    (!others.is_empty()).then_some(found)
}

/// One contender on two sides.
struct Sides<'a> {
    findings: &'a Findings<'a>,
    old: &'a ContenderInfo,
    new: &'a ContenderInfo,
    counterpart: &'a Counterpart,
    label: String,
    /// In the whole comparison.
    ratios: usize,
    thresholds: Thresholds,
}

/// Its two cells on one input.
struct Pair<'a> {
    old: &'a Estimate<'a>,
    new: &'a Estimate<'a>,
    ratio: Ratio,
    /// The same, with an interval that holds together with all the others of the comparison.
    shown: Ratio,
    /// The input, and its size where there are several.
    place: String,
    /// The two sides may have made the input differently.
    is_unseen: bool,
}

impl<'a> Sides<'a> {
    fn pairs(&self) -> Vec<Pair<'a>> {
        let Findings { run, fits, .. } = self.findings;
        let mut pairs = Vec::new();
        for fit in fits {
            for input in &fit.board.inputs {
                let [old, new] = [self.old, self.new].map(|side| fit.get(&side.name, &input.name));
                let (Some(old), Some(new)) = (old, new) else { continue };
                let mut place = input.name.clone();
                place.extend((fits.len() > 1).then(|| format!(" {}", fit.board.place())));
                let is_unseen = self.counterpart.is_older && run.is_bench() && input.fingerprint.is_none();
                let [ratio, mut shown] = [1, self.ratios].map(|ratios| {
                    let ratio = match run.harness {
                        Some(_) => trimmed_ratio(ratios, new, old),
                        None => fit.ratio_among(ratios, new, old),
                    };
                    allowing_for_layouts(ratio, [new.cell, old.cell])
                });
                // One run of another harness may be several times off, so no gap is believed without an interval.
                if run.harness.is_some() && shown.interval.is_none() {
                    shown = Ratio::within(shown.estimate, Some((0.0, f64::INFINITY)));
                }
                pairs.push(Pair { old, new, ratio, shown, place, is_unseen });
            }
        }
        pairs
    }

    /// What has grown beyond its threshold, in words.
    fn losses(&self, pair: &Pair<'_>) -> [Option<String>; 4] {
        let time = pair.shown.is_above(self.thresholds.time_bound_between_sides()).then(|| pair.takes());
        let instructions = pair.instructions().zip(self.thresholds.instructions);
        let instructions = instructions.filter(|(ratio, most)| *ratio > 1.0 + most);
        let instructions =
            instructions.map(|(ratio, _)| format!("runs {} more instructions", percent(ratio - 1.0)));
        [time, instructions, self.set_up_loss(pair), self.memory_loss(pair)]
    }

    fn set_up_loss(&self, pair: &Pair<'_>) -> Option<String> {
        let as_times = |cell: &Cell| {
            let times = cell.set_up_times.iter().map(|time| Nanos(time.0.max(1.0))).collect_vec();
            (times.len() == cell.times.len()).then(|| Cell { times, ..cell.clone() })
        };
        let board =
            Board { cells: vec![as_times(pair.old.cell)?, as_times(pair.new.cell)?], ..Board::default() };
        let fit = Fit::of(&board);
        let (old, new) = (fit.worst(&self.old.name)?, fit.worst(&self.new.name)?);
        let bound = self.thresholds.time_bound_between_sides().max(1.0 + SET_UP_THRESHOLD);
        let is_worse = fit.ratio_among(self.ratios, new, old).is_above(bound)
            && new.time.0 - old.time.0 > LEAST_SET_UP_GROWTH.0;
        is_worse.then(|| {
            format!("its set-up takes {} the time ({}, then {})", fit.ratio(new, old), old.time, new.time)
        })
    }

    fn memory_loss(&self, pair: &Pair<'_>) -> Option<String> {
        let (old, new) = (pair.old.cell.peak?, pair.new.cell.peak?);
        let bound = 1.0 + self.thresholds.memory.unwrap_or(MEMORY_THRESHOLD);
        let is_worse = new.0 as f64 > bound * old.0 as f64 && new.0 >= old.0 + LEAST_MEMORY_GROWTH_BYTES;
        let ratio = (old.0 > 0).then(|| format!(" ({})", times(new.0 as f64 / old.0 as f64)));
        is_worse.then(|| format!("its peak heap grows from {old} to {new}{}", ratio.unwrap_or_default()))
    }
}

impl Pair<'_> {
    /// The old and the new. A trimmed ratio is not quite that of the two means.
    fn times(&self) -> [Nanos; 2] {
        [self.old.time, Nanos::rounded(self.old.time.0 * self.ratio.estimate)]
    }

    fn takes(&self) -> String {
        format!("takes {} the time", self.ratio)
    }

    fn instructions(&self) -> Option<f64> {
        Some(Measure::Instructions.of(self.new)? / Measure::Instructions.of(self.old)?)
    }

    fn answers_otherwise(&self) -> bool {
        self.old.cell.answer.as_ref().zip(self.new.cell.answer.as_ref()).is_some_and(|(old, new)| old != new)
    }

    /// Completes a line about it. Another harness's benchmark has no inputs.
    fn on(&self) -> String {
        if self.place.is_empty() { String::new() } else { format!(" on {}", self.place) }
    }
}

impl Comparison {
    fn compare_counterparts(&mut self, sides: &Sides<'_>) {
        let Sides { findings, old, new, counterpart, label, .. } = sides;
        self.compare_failures(label, Some(old), new);
        for fit in findings.fits.iter().filter(|_| counterpart.is_older) {
            let skip = fit.board.skips.iter().find(|skip| skip.contender == new.name);
            if let Some((skip, before)) = skip.zip(fit.worst(&old.name)) {
                self.compare_skip((label, false), skip, before.time);
            }
        }
        // The largest slowdown comes first, and one that can have a verdict before any that cannot.
        let mut pairs = sides.pairs();
        sort_by(&mut pairs, |pair| -pair.shown.estimate);
        sort_by(&mut pairs, |pair| pair.is_unseen.into());
        if pairs.iter().any(|pair| pair.is_unseen) {
            push_once(&mut self.unjudged, format!("{}: {UNSEEN_INPUTS}", findings.run.name));
        }
        if let Some(pair) = pairs.iter().find(|pair| pair.answers_otherwise()) {
            let change = format!("its answer{} is not that of {}", pair.on(), old.name);
            self.judge((label, pair.is_unseen), true, change);
        }

        let bound = sides.thresholds.time_bound_between_sides();
        let worst = pairs.iter().find(|pair| sides.losses(pair).iter().any(Option::is_some));
        let best = pairs.iter().rfind(|pair| pair.shown.is_below(1.0 / bound));
        // Other build settings are an experiment, and gate nothing.
        if counterpart.is_older {
            self.judge_costs(sides, &pairs, best);
        }
        // The input on which the two together take longest favours neither.
        let weight = |pair: &&Pair<'_>| pair.old.time.0 * pair.new.time.0;
        let longest = pairs.iter().max_by(|one, other| weight(one).total_cmp(&weight(other)));
        let Some(pair) = worst.or(best).or(longest) else { return };
        self.times_compared += pairs.len();
        self.counts_compared += pairs.iter().filter_map(Pair::instructions).count();
        self.changes.push(Change {
            problem: findings.run.name.clone(),
            name: new.name.clone(),
            place: pair.place.clone(),
            times: Some((pair.times(), pair.ratio)),
            instruction_ratio: pair.instructions(),
            is_regression: self.has_regressed(label),
            source_differs: counterpart.source_differs,
        });
    }

    /// A line for each kind of loss, on the first of the `pairs` that has it, and one for the `best` gain.
    fn judge_costs(&mut self, sides: &Sides<'_>, pairs: &[Pair<'_>], best: Option<&Pair<'_>>) {
        let mark = if sides.counterpart.source_differs { ", but its own source has changed" } else { "" };
        let mut is_told = [false; 4];
        for pair in pairs {
            for (loss, is_told) in sides.losses(pair).into_iter().zip(&mut is_told) {
                if let Some(loss) = loss.filter(|_| !*is_told) {
                    self.judge((&sides.label, pair.is_unseen), true, format!("{loss}{}{mark}", pair.on()));
                    *is_told = true;
                }
            }
        }
        if let Some(pair) = best {
            self.judge((&sides.label, pair.is_unseen), false, format!("{}{}{mark}", pair.takes(), pair.on()));
        }

        let bound = sides.thresholds.time_bound_between_sides();
        let is_open = |pair: &&Pair<'_>| !pair.shown.is_above(bound) && !pair.shown.is_below(1.0 / bound);
        let is_vague = |pair: &&Pair<'_>| pair.shown.half_width() > VAGUE.ln() / 2.0;
        if let Some(pair) = pairs.iter().filter(is_open).find(is_vague) {
            let change = format!(
                "reads {}{}, but had too few rounds; give more --seconds",
                times(pair.shown.estimate),
                pair.on()
            );
            // Noise that has been measured explains a smaller rise.
            let least_rise = if pair.shown.interval.is_some() { VAGUE * bound } else { bound };
            self.judge((&sides.label, true), pair.shown.estimate > least_rise, change);
        }
        for high in pairs.iter().filter_map(|pair| pair.shown.high()) {
            self.highest_ratio = Some(high.max(self.highest_ratio.unwrap_or(high)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::units::Bytes;
    use crate::record::{Calling, Input, ProblemRun, Rng, Sample};

    /// A bench at two sizes, with 2% of noise. `change` makes the new side's samples at the smaller size.
    fn run(seed: u64, rounds: u32, change: impl Fn(&mut Sample)) -> ProblemRun {
        let mut rng = Rng::new(seed);
        let mut board = |n: usize| {
            let cells = ["a", "a@old"].map(|name| {
                let mut cell = Cell { contender: name.into(), input: "x".into(), ..Cell::default() };
                for round in 0..rounds {
                    let mut noisy = |nanos: f64| Nanos(nanos * (1.0 + rng.below(200) as f64 / 10_000.0));
                    let (time, set_up) = (noisy(1000.0 * n as f64), Some(noisy(1e5)));
                    let (peak, answer) = (Some(Bytes(10_000)), Some("1".into()));
                    let mut sample = Sample { time, set_up, peak, answer, ..Sample::default() };
                    if name == "a" && n == 10 {
                        change(&mut sample);
                    }
                    cell.add(1 + round, 0, sample);
                }
                cell
            });
            let input = Input { name: "x".into(), fingerprint: Some("f".into()), ..Input::default() };
            Board { n: Some(n), inputs: vec![input], cells: cells.into(), ..Board::default() }
        };
        let counterpart = Some(Counterpart { variant: "a".into(), is_older: true, source_differs: false });
        ProblemRun {
            name: "p".into(),
            calling: Some(Calling::InALoop),
            contenders: vec![
                ContenderInfo { name: "a".into(), ..ContenderInfo::default() },
                ContenderInfo { name: "a@old".into(), counterpart, ..ContenderInfo::default() },
            ],
            boards: vec![board(1000), board(10)],
            ..ProblemRun::default()
        }
    }

    fn compared(run: &ProblemRun) -> Comparison {
        compare_sides(&[Findings::of(run)], Thresholds::default()).unwrap()
    }

    #[test]
    fn no_change_is_no_regression() {
        for seed in 0..8 {
            let found = compared(&run(seed, 24, |_| {}));
            assert!(
                found.regressions.is_empty() && found.improvements.is_empty() && found.unjudged.is_empty()
            );
            assert!(found.times_compared == 2 && found.highest_ratio.unwrap() < 1.05);
        }
    }

    #[test]
    fn layouts_that_only_one_build_is_unlucky_in_are_no_regression() {
        let has_regressed = |slowdowns: [f64; 4]| {
            let mut run = run(1, 48, |_| {});
            for cell in &mut run.boards[0].cells {
                cell.layouts = (0..48).map(|round| round % 4).collect();
            }
            let new = &mut run.boards[0].cells[0];
            new.times.iter_mut().zip(&new.layouts).for_each(|(time, &layout)| time.0 *= slowdowns[layout]);
            !compared(&run).regressions.is_empty()
        };
        assert!(!has_regressed([1.0, 1.28, 1.0, 1.28]) && !has_regressed([1.0, 1.0, 1.5, 1.0]));
        assert!(has_regressed([1.04; 4]) && has_regressed([1.1, 1.4, 1.1, 1.4]));
    }

    #[test]
    fn every_kind_of_loss_is_found_at_a_small_size() {
        type Loss = (fn(&mut Sample), &'static str);
        let losses: [Loss; 4] = [
            (|sample| sample.time.0 *= 1.08, "p/a: takes 1.0"),
            (|sample| sample.set_up = Some(Nanos(5e6)), "p/a: its set-up takes"),
            (|sample| sample.peak = Some(Bytes(1_000_000)), "p/a: its peak heap grows"),
            (|sample| sample.answer = Some("2".into()), "p/a: its answer on"),
        ];
        for (change, words) in losses {
            let mut run = run(1, 24, change);
            let found = compared(&run);
            let [line] = &found.regressions[..] else { panic!("{:?}", found.regressions) };
            assert!(line.starts_with(words) && line.contains("x at n = 10"), "{line}");
            assert!(found.changes[0].is_regression);

            // On an input that cannot be seen, it has no verdict.
            run.boards[1].inputs[0].fingerprint = None;
            let found = compared(&run);
            assert!(
                found.regressions.is_empty()
                    && found.may_hide_a_regression
                    && !found.changes[0].is_regression
            );
        }
    }

    #[test]
    fn too_few_rounds_are_no_pass() {
        let found = compared(&run(1, 1, |sample| sample.time.0 *= 1.5));
        assert!(found.regressions.is_empty() && found.may_hide_a_regression, "{:?}", found.unjudged);
    }

    #[test]
    fn slower_build_settings_fail_nothing() {
        let mut run = run(1, 24, |sample| sample.time.0 /= 2.0);
        run.contenders[1].counterpart.as_mut().unwrap().is_older = false;
        let found = compared(&run);
        assert!(found.regressions.is_empty() && found.changes[0].times.unwrap().1.is_above(1.9));
    }
}
