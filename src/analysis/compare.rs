//! What changed between two runs.

use super::{Estimate, Fit};
use crate::model::average::{geometric_mean, median, robust_deviation};
use crate::model::text::listed_briefly;
use crate::model::units::{Nanos, percent, times};
use crate::model::{Board, Machine, ProblemRun, Record, SkipReason};
use std::collections::BTreeMap;

/// A run has dozens of variants, and an alarm for any of them must stay rare.
const NOISE_DEVIATIONS: f64 = 5.0;
/// Times taken in different processes differ by at least this, whatever a few samples suggest.
const LEAST_NOISE: f64 = 0.03;
/// A variant that is now skipped has regressed if the limit is this far above its old time.
const SKIP_FACTOR: f64 = 3.0;

/// Shares, such as 0.02 for 2%.
#[derive(Clone, Copy)]
pub struct Thresholds {
    pub instructions: f64,
    pub time: f64,
}

#[derive(Default)]
pub struct Comparison {
    pub warnings: Vec<String>,
    pub regressions: Vec<String>,
    pub improvements: Vec<String>,
    pub other: Vec<String>,
    pub times_compared: usize,
    pub counts_compared: usize,
}

/// Old, then new.
type Pair<'a> = (&'a Estimate<'a>, &'a Estimate<'a>);

/// A contender's old and new figures on the inputs that two boards share.
struct Matched<'a> {
    label: String,
    cells: Vec<Pair<'a>>,
}

pub fn compare(old: &Record, new: &Record, thresholds: Thresholds) -> Comparison {
    let mut found = Comparison::default();
    let (was, is) = (&old.machine, &new.machine);
    let settings = [
        ("CPU", &was.cpu, &is.cpu),
        ("vector path", &was.vector_path, &is.vector_path),
        ("compiler", &was.compiler, &is.compiler),
        ("set of flags", &was.flags, &is.flags),
    ];
    for (what, was, is) in settings.into_iter().filter(|(_, was, is)| was != is) {
        found.warnings.push(format!("the {what} differs: {was}, then {is}"));
    }
    let is_unknown = was.cpu == Machine::UNKNOWN_CPU || is.cpu == Machine::UNKNOWN_CPU;
    let same_cpu = !is_unknown && was.cpu == is.cpu && was.vector_path == is.vector_path;
    if !same_cpu {
        let which = if is_unknown { "an unknown CPU" } else { "different CPUs or vector paths" };
        found.warnings.push(format!("times from {which} are not compared"));
    }
    for (_, which) in [(old, "old"), (new, "new")].iter().filter(|(run, _)| run.is_measured_the_older_way()) {
        found
            .warnings
            .push(format!("the {which} run was measured the older way: in one layout, and not in rounds"));
    }
    for gone in old.problems.iter().filter(|run| problem(new, &run.name).is_none()) {
        found.other.push(format!("{}: removed", gone.name));
    }
    for run in &new.problems {
        let nothing = ProblemRun::default();
        let before = problem(old, &run.name).unwrap_or(&nothing);
        found.compare_rosters(before, run);
        let [old_fits, new_fits] =
            [before, run].map(|run| run.boards.iter().map(Fit::of).collect::<Vec<_>>());
        let matched = found.match_cells(&old_fits, run, &new_fits);
        found.compare_instructions(&matched, thresholds.instructions);
        if same_cpu {
            found.compare_times(&run.name, &matched, thresholds.time);
        }
    }
    if found.counts_compared == 0 && found.times_compared > 0 {
        found
            .warnings
            .push("the runs share no instruction counts, so only large changes can be seen".to_owned());
    }
    found
}

fn problem<'a>(record: &'a Record, name: &str) -> Option<&'a ProblemRun> {
    record.problems.iter().find(|run| run.name == name)
}

impl Comparison {
    pub fn compared_nothing(&self) -> bool {
        self.times_compared + self.counts_compared == 0
    }

    fn compare_rosters(&mut self, old: &ProblemRun, new: &ProblemRun) {
        for gone in old.contenders.iter().filter(|contender| new.contender(&contender.name).is_none()) {
            self.other.push(format!("{}/{}: removed", new.name, gone.name));
        }
        for contender in &new.contenders {
            let (label, before) =
                (format!("{}/{}", new.name, contender.name), old.contender(&contender.name));
            if before.is_none() {
                self.other.push(format!("{label}: added"));
            }
            match (before.is_some_and(|before| before.failure.is_some()), &contender.failure) {
                (false, Some(failure)) => self.regressions.push(format!("{label}: now fails: {failure}")),
                (true, Some(failure)) => self.other.push(format!("{label}: still fails: {failure}")),
                (true, None) => self.improvements.push(format!("{label}: no longer fails")),
                (false, None) => {}
            }
        }
    }

    fn match_cells<'a>(
        &mut self,
        old: &'a [Fit<'a>],
        new: &ProblemRun,
        fits: &'a [Fit<'a>],
    ) -> Vec<Matched<'a>> {
        let old_inputs = old
            .iter()
            .flat_map(|fit| fit.board.inputs.iter().map(move |input| (&input.digest, (fit, &input.name))));
        let old_inputs: BTreeMap<_, _> = old_inputs.collect();
        let mut matched = Vec::new();
        for fit in fits {
            let board = fit.board;
            let unmatched: Vec<_> = board
                .inputs
                .iter()
                .filter(|input| !old_inputs.contains_key(&input.digest))
                .map(|input| &*input.name)
                .collect();
            if !unmatched.is_empty() {
                self.other.push(format!(
                    "{} {}: not compared, since the old run lacks these inputs: {}",
                    new.name,
                    board.place(),
                    listed_briefly(&unmatched)
                ));
            }
            for name in new.sound().map(|contender| &contender.name) {
                let label = format!("{}/{name} {}", new.name, board.place());
                let old_cells: Vec<_> = board
                    .inputs
                    .iter()
                    .filter_map(|input| {
                        let (old_fit, old_name) = old_inputs.get(&input.digest)?;
                        Some((old_fit.get(name, old_name)?, &input.name))
                    })
                    .collect();
                self.compare_skip(
                    &label,
                    board,
                    name,
                    old_cells.iter().map(|(old, _)| old.time.0).reduce(f64::max),
                );
                let cells: Vec<_> = old_cells
                    .into_iter()
                    .filter_map(|(old, input)| Some((old, fit.get(name, input)?)))
                    .collect();
                matched.extend((!cells.is_empty()).then_some(Matched { label, cells }));
            }
        }
        matched
    }

    fn compare_skip(&mut self, label: &str, board: &Board, name: &str, old_worst: Option<f64>) {
        let Some((skip, old_worst)) = board.skips.iter().find(|skip| skip.contender == name).zip(old_worst)
        else {
            return;
        };
        let line = format!("{label}: took {}, and is now skipped: {}", Nanos(old_worst), skip.reason);
        match skip.reason {
            SkipReason::SlowerThan(limit) if limit.0 > SKIP_FACTOR * old_worst => self.regressions.push(line),
            _ => self.other.push(line),
        }
    }

    fn compare_instructions(&mut self, matched: &[Matched<'_>], threshold: f64) {
        for Matched { label, cells } in matched {
            let ratios = cells.iter().filter_map(|(old, new)| {
                let (was, is) = (old.cell.counts.as_ref()?, new.cell.counts.as_ref()?);
                let other_paths =
                    was.vector_path.as_ref().zip(is.vector_path.as_ref()).is_some_and(|(was, is)| was != is);
                (!other_paths).then(|| (is.instructions as f64 / was.instructions as f64, &new.cell.input))
            });
            let mut ratios: Vec<_> = ratios.collect();
            ratios.sort_by(|one, other| one.0.total_cmp(&other.0));
            self.counts_compared += ratios.len();
            if let Some((ratio, input)) = ratios.last().filter(|(ratio, _)| *ratio > 1.0 + threshold) {
                self.regressions
                    .push(format!("{label}: {} more instructions on {input}", percent(ratio - 1.0)));
            }
            if let Some((ratio, input)) = ratios.first().filter(|(ratio, _)| *ratio < 1.0 / (1.0 + threshold))
            {
                self.improvements
                    .push(format!("{label}: {} fewer instructions on {input}", percent(1.0 - ratio)));
            }
        }
    }

    /// In logarithms. A change must show both in the raw times and beside the yardstick, and must
    /// pass the other contenders' drift, the threshold and the noise.
    fn compare_times(&mut self, problem: &str, matched: &[Matched<'_>], threshold: f64) {
        let raw = |&(old, new): &Pair<'_>| (new.time.0 / old.time.0).ln();
        let machine = |&(old, new): &Pair<'_>| {
            Nanos::median(&new.cell.yardstick)
                .zip(Nanos::median(&old.cell.yardstick))
                .map_or(0.0, |(new, old)| (new.0 / old.0).ln())
        };
        let all = || matched.iter().flat_map(|one| &one.cells);
        let between_inputs: Vec<_> = all().map(raw).collect();
        self.times_compared += between_inputs.len();
        let within_cells = all().flat_map(|&(old, new)| [old, new]).filter_map(|one| {
            robust_deviation(&one.cell.times.iter().map(|time| time.0.ln()).collect::<Vec<_>>())
        });
        let least_noise = median(within_cells).unwrap_or(0.0).max(LEAST_NOISE);
        if let Some(drift) =
            median(between_inputs.iter().copied()).filter(|drift| drift.abs() > threshold.ln_1p())
        {
            let yardstick = median(all().map(machine)).unwrap_or(0.0);
            self.other.push(format!(
                "{problem}: times as a whole are {}, and the machine's yardstick {}",
                times(drift.exp()),
                times(yardstick.exp())
            ));
        }
        for (index, Matched { label, cells }) in matched.iter().enumerate() {
            let others = matched
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != index)
                .flat_map(|(_, other)| &other.cells);
            let others: Vec<_> = others.map(raw).collect();
            let drift = median(others.iter().copied()).unwrap_or(0.0);
            let noise =
                robust_deviation(&others).unwrap_or(0.0).max(least_noise) / (cells.len() as f64).sqrt();
            let Some(ratio) = geometric_mean(cells.iter().map(|pair| raw(pair).exp())) else { continue };
            let yardstick = cells.iter().map(machine).sum::<f64>() / cells.len() as f64;
            let allowed = threshold.ln_1p() + NOISE_DEVIATIONS * noise;
            let line = format!(
                "{label}: takes {} the time, beyond noise and drift of {}",
                times(ratio),
                percent(allowed.exp_m1())
            );
            if ratio.ln() - drift.max(yardstick).max(0.0) > allowed {
                self.regressions.push(line);
            } else if drift.min(yardstick).min(0.0) - ratio.ln() > allowed {
                self.improvements.push(line);
            }
        }
    }
}
