//! Compares two runs that were made apart.

use super::likeness::{self, Unlike};
use super::{Change, Comparison, SKIP_FACTOR, Thresholds, push_once};
use crate::record::average::{geometric_mean, mean, median, robust_deviation};
use crate::record::text::listed_briefly;
use crate::record::units::{Nanos, percent, times};
use crate::record::{CollectVec, Kind, Machine, ProblemRun, Record, sort_by};
use crate::stats::{Estimate, Fit, Ratio};
use std::collections::HashMap;

const INSTRUCTION_THRESHOLD: f64 = 0.02;
const TIME_THRESHOLD: f64 = 0.15;
/// A run has dozens of variants, and an alarm for any of them must stay rare.
const NOISE_DEVIATIONS: f64 = 5.0;
/// Times taken minutes apart differ by at least this, however many runs each rests on.
const LEAST_NOISE: f64 = 0.02;
/// A shorter call was flattered where it was replayed on one input.
const SHORT_CALL: Nanos = Nanos(2e6);

/// Old, then new.
type Pair<'a> = (&'a Estimate<'a>, &'a Estimate<'a>);

/// A contender's old and new figures on the inputs that two boards share.
struct Matched<'a> {
    name: String,
    place: String,
    label: String,
    cells: Vec<Pair<'a>>,
    is_in_doubt: bool,
}

/// One problem in the old run and in the new.
#[derive(Clone, Copy)]
struct Sides<'a> {
    records: [&'a Record; 2],
    runs: [&'a ProblemRun; 2],
}

pub fn compare(old: &Record, new: &Record, thresholds: Thresholds) -> Comparison {
    let mut found = Comparison::default();
    let same_cpu = found.compare_machines(&old.machine, &new.machine);
    let same_method = old.is_measured_the_older_way() == new.is_measured_the_older_way();
    if !same_method {
        let which = if old.is_measured_the_older_way() { "old" } else { "new" };
        found.warn(&format!(
            "the {which} run was measured the older way, so only the counts are compared, not the times"
        ));
    }
    for gone in old.problems.iter().filter(|run| problem(new, &run.name).is_none()) {
        found.other.push(format!("{}: removed", gone.name));
    }
    for run in &new.problems {
        let nothing = ProblemRun::default();
        let sides = Sides { records: [old, new], runs: [problem(old, &run.name).unwrap_or(&nothing), run] };
        found.compare_rosters(sides.runs[0], run);
        let [old_fits, new_fits] = sides.runs.map(|run| run.boards.iter().map(Fit::of).collect_vec());
        for mut matched in found.match_cells(sides, &old_fits, &new_fits) {
            let instruction_ratio = found
                .compare_instructions(&matched, thresholds.instructions.unwrap_or(INSTRUCTION_THRESHOLD));
            if sides.runs[0].calling != run.calling {
                found.warn(
                    "short calls were timed on one input in only one run, so their times are not compared",
                );
                matched
                    .cells
                    .retain(|(old, new)| old.time >= SHORT_CALL || new.time.0 >= SKIP_FACTOR * SHORT_CALL.0);
            }
            let is_timed = same_cpu && same_method && !matched.cells.is_empty();
            let times =
                is_timed.then(|| found.compare_times(&matched, thresholds.time.unwrap_or(TIME_THRESHOLD)));
            let (Matched { name, place, label, .. }, problem) = (matched, run.name.clone());
            let is_regression = found.has_regressed(&label);
            found.changes.push(Change {
                problem,
                name,
                place,
                times,
                instruction_ratio,
                is_regression,
                source_differs: false,
            });
        }
    }
    if found.counts_compared == 0 && found.times_compared > 0 {
        found.warn("the runs share no instruction counts, so only large changes can be seen");
    }
    if new.kind == Kind::Variants
        && old.machine.bench_options.is_some() != new.machine.bench_options.is_some()
    {
        found.warn("only one run records its profile and features");
    }
    found
}

/// Format 1 has its yardstick beside the runs of round 0 alone, so only those can be told from drift.
fn time(estimate: &Estimate<'_>) -> f64 {
    let first_round = &estimate.cell.times[..estimate.cell.rounds.partition_point(|&round| round == 0)];
    Nanos::median(first_round).filter(|_| first_round.len() > 1).unwrap_or(estimate.time).0
}

fn problem<'a>(record: &'a Record, name: &str) -> Option<&'a ProblemRun> {
    record.problems.iter().find(|run| run.name == name)
}

impl Comparison {
    fn warn(&mut self, warning: &str) {
        push_once(&mut self.warnings, warning.to_owned());
    }

    /// Whether their times can be compared.
    fn compare_machines(&mut self, was: &Machine, is: &Machine) -> bool {
        let settings = [
            ("CPU", &was.cpu, &is.cpu),
            ("vector path", &was.vector_path, &is.vector_path),
            ("compiler", &was.compiler, &is.compiler),
        ];
        for (what, was, is) in settings.into_iter().filter(|(_, was, is)| was != is) {
            self.warn(&format!("the {what} differs: {was}, then {is}"));
        }
        let is_unknown = was.cpu == Machine::UNKNOWN_CPU || is.cpu == Machine::UNKNOWN_CPU;
        let same_cpu = !is_unknown && was.cpu == is.cpu && was.vector_path == is.vector_path;
        if !same_cpu {
            let which = if is_unknown { "an unknown CPU" } else { "different CPUs or vector paths" };
            self.warn(&format!("times from {which} are not compared"));
        }
        same_cpu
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
            self.compare_failures(&label, before, contender);
        }
    }

    fn match_cells<'a>(
        &mut self,
        sides: Sides<'_>,
        old: &'a [Fit<'a>],
        new: &'a [Fit<'a>],
    ) -> Vec<Matched<'a>> {
        let old_inputs =
            old.iter().flat_map(|fit| fit.board.inputs.iter().map(move |one| (&one.digest, (fit, one))));
        let (old_inputs, run) = (HashMap::<_, _>::from_iter(old_inputs), sides.runs[1]);
        let mut all = Vec::new();
        for (fit, board) in new.iter().map(|fit| (fit, fit.board)) {
            let unmatched = board.inputs.iter().filter(|input| !old_inputs.contains_key(&input.digest));
            let unmatched = unmatched.map(|input| &input.name).collect_vec();
            if !unmatched.is_empty() {
                let (place, inputs) = (board.place(), listed_briefly(&unmatched));
                self.unjudged.push(format!("{} {place}: the old run lacks these inputs: {inputs}", run.name));
            }
            for name in run.sound().map(|contender| &contender.name) {
                let label = format!("{}/{name} {}", run.name, board.place());
                let (mut matched, mut old_worst) = (
                    Matched {
                        name: name.clone(),
                        place: board.place(),
                        label,
                        cells: Vec::new(),
                        is_in_doubt: false,
                    },
                    None,
                );
                let of_builds = likeness::of_builds(sides.records, sides.runs, name);
                for input in &board.inputs {
                    let Some(&(old_fit, old_input)) = old_inputs.get(&input.digest) else { continue };
                    let (Some(old), new) = (old_fit.get(name, &old_input.name), fit.get(name, &input.name))
                    else {
                        continue;
                    };
                    let cells = [old.cell, new.map_or(old.cell, |new| new.cell)];
                    let of_cells = likeness::of_cells(run.is_bench(), [old_input, input], cells);
                    let unlike = [of_builds.clone(), of_cells].into_iter().flatten();
                    match unlike.min_by_key(|unlike| matches!(unlike, Unlike::Unknown(_))) {
                        Some(Unlike::Differs(why)) => {
                            let whom = if sides.records[1].kind == Kind::Programs { name } else { &run.name };
                            push_once(&mut self.unjudged, format!("{whom}: {why}"));
                            continue;
                        }
                        Some(Unlike::Unknown(why)) => {
                            push_once(&mut self.unjudged, format!("{}: {why}", run.name));
                            matched.is_in_doubt = true;
                        }
                        None => {}
                    }
                    old_worst = Some(old.time.0.max(old_worst.unwrap_or(0.0)));
                    matched.cells.extend(new.map(|new| (old, new)));
                }
                if let Some((skip, old_worst)) =
                    board.skips.iter().find(|skip| skip.contender == *name).zip(old_worst)
                {
                    self.compare_skip((&matched.label, matched.is_in_doubt), skip, Nanos(old_worst));
                }
                all.extend((!matched.cells.is_empty()).then_some(matched));
            }
        }
        all
    }

    /// Returns the largest ratio if that is a regression, and otherwise the geometric mean.
    fn compare_instructions(&mut self, matched: &Matched<'_>, threshold: f64) -> Option<f64> {
        let ratios = matched.cells.iter().filter_map(|(old, new)| {
            let (was, is) = (old.cell.counts.as_ref()?, new.cell.counts.as_ref()?);
            let other_paths =
                was.vector_path.as_ref().zip(is.vector_path.as_ref()).is_some_and(|(was, is)| was != is);
            (!other_paths).then(|| (is.instructions as f64 / was.instructions as f64, &new.cell.input))
        });
        let mut ratios = ratios.collect_vec();
        sort_by(&mut ratios, |ratio| ratio.0);
        self.counts_compared += ratios.len();
        let change = |&(ratio, input): &(f64, &String)| match ratio {
            _ if matched.is_in_doubt => format!("{} the instructions on {input}", times(ratio)),
            1.0.. => format!("{} more instructions on {input}", percent(ratio - 1.0)),
            _ => format!("{} fewer instructions on {input}", percent(1.0 - ratio)),
        };
        let most = ratios.last().filter(|(ratio, _)| *ratio > 1.0 + threshold);
        if let Some(most) = most {
            self.judge((&matched.label, matched.is_in_doubt), true, change(most));
        }
        if let Some(least) = ratios.first().filter(|(ratio, _)| *ratio < 1.0 / (1.0 + threshold)) {
            self.judge((&matched.label, matched.is_in_doubt), false, change(least));
        }
        most.map(|most| most.0).or(geometric_mean(ratios.iter().map(|one| one.0)))
    }

    /// In logarithms. A change must show both in the raw times and beside the yardstick, and must
    /// pass the threshold and the noise. What other contenders did excuses nothing.
    fn compare_times(&mut self, matched: &Matched<'_>, threshold: f64) -> ([Nanos; 2], Ratio) {
        let cells = &matched.cells;
        self.times_compared += cells.len();
        let change = mean(cells.iter().map(|(old, new)| (time(new) / time(old)).ln())).unwrap_or(0.0);
        let sides = [
            cells.iter().map(|pair| pair.0.cell).collect_vec(),
            cells.iter().map(|pair| pair.1.cell).collect_vec(),
        ];
        let [was, is] = sides
            .each_ref()
            .map(|cells| median(cells.iter().flat_map(|cell| &cell.yardstick).map(|time| time.0)));
        let drift = was.zip(is).map_or(0.0, |(was, is)| (is / was).ln());
        let deviations = sides
            .iter()
            .flatten()
            .filter_map(|cell| robust_deviation(&cell.times.iter().map(|time| time.0.ln()).collect_vec()));
        let runs = sides.iter().map(|cells| cells.iter().map(|cell| cell.times.len()).sum::<usize>()).min();
        let noise = median(deviations).unwrap_or(0.0) * (2.0 / runs.unwrap_or(1) as f64).sqrt();
        let noise = NOISE_DEVIATIONS * noise.max(LEAST_NOISE);
        let allowed = threshold.ln_1p() + noise;
        let yardstick = was.and(is).map(|_| format!(", and the yardstick {}", times(drift.exp())));
        let line = format!("takes {} the time{}", times(change.exp()), yardstick.unwrap_or_default());
        if change - drift.max(0.0) > allowed || drift.min(0.0) - change > allowed {
            self.judge(
                (&matched.label, matched.is_in_doubt),
                change > 0.0,
                format!("{line}; {} is allowed", percent(allowed.exp_m1())),
            );
        } else if change.abs() > allowed {
            self.other.push(format!("{}: {line}, so this may be drift", matched.label));
        }
        let old = geometric_mean(cells.iter().map(|pair| time(pair.0))).unwrap_or(1.0);
        let interval = ((change - drift.max(0.0) - noise).exp(), (change - drift.min(0.0) + noise).exp());
        ([old, old * change.exp()].map(Nanos::rounded), Ratio::within(change.exp(), Some(interval)))
    }
}
