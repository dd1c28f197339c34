//! Turns stacks and counts into a profile of the user's own source.
//!
//! One rule serves both: a cost goes to the innermost frame that is in one of the user's files.

mod causes;
mod counts;
mod difference;
mod own_code;
mod stacks;
mod steps;
#[cfg(test)]
mod tests;

pub use causes::HOT_SHARE;
pub use difference::difference;
pub use own_code::FindSource;
pub use steps::has_stride;

use super::trace::{Address, CallGraph, Frame, Listing, Sample, Trace};
use crate::record::{Call, Cause, Events, Function, Line, Loop, Part, Profile, Stack};
use constlab_measure::record::units::Nanos;
use own_code::{OwnCode, OwnLine};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Fewer samples of a line say nothing of what it spends its time on.
const FEWEST_SAMPLES: usize = 20;

/// Everything that was seen of one contender.
pub struct Observed {
    pub name: String,
    pub input: String,
    pub trace: Trace,
    pub runs: u64,
    /// Of one run.
    pub counts: Option<CallGraph>,
}

/// What the samples say of one line. Times are nanoseconds, over all runs.
#[derive(Default)]
struct Tally {
    function: String,
    samples: usize,
    time: f64,
    total_time: f64,
    library_times: BTreeMap<String, f64>,
    cause_times: BTreeMap<Cause, BTreeMap<String, f64>>,
}

#[derive(Default)]
struct Tallies {
    lines: BTreeMap<OwnLine, Tally>,
    /// Own and total time.
    functions: BTreeMap<String, (f64, f64)>,
    kernel: BTreeMap<String, f64>,
    stacks: BTreeMap<Vec<Call>, f64>,
    outside: f64,
    instructions: HashMap<Address, f64>,
}

pub fn profile(observed: &Observed, find_source: FindSource) -> Profile {
    let Observed { name, input, trace, runs, counts } = observed;
    let all_sites = trace.sites.iter().chain(counts.iter().flat_map(|counts| &counts.sites));
    let own = OwnCode::among(all_sites.flatten(), find_source);
    let (mut tallies, far, guesses) =
        (Tallies::default(), steps::far_accesses(trace), steps::guesses(trace, &own));
    for sample in &trace.samples {
        let frames: Vec<_> = sample.stack.iter().flat_map(|&site| &trace.sites[site]).collect();
        tallies.add(sample, &frames, &own, &far);
    }
    let counts = counts.as_ref().map(|graph| counts::by_line(graph, &own));
    for (&line, (function, _)) in counts.iter().flatten() {
        tallies.lines.entry(line).or_insert_with(|| Tally { function: function.clone(), ..Tally::default() });
    }

    let whole = trace.time().0.max(1.0);
    let runs_made = (*runs).max(1) as f64;
    let mut lines: Vec<_> = (tallies.lines.iter())
        .map(|(&line, tally)| {
            let events =
                counts.as_ref().map(|counts| counts.get(&line).map(|found| found.1).unwrap_or_default());
            Line {
                causes: causes::of_line(tally, guesses.get(&line), whole),
                ..tally.to_line(&own, line, events, whole)
            }
        })
        .collect();
    lines.sort_by(|a, b| b.share.total_cmp(&a.share));
    let mut functions: Vec<_> = (tallies.functions.into_iter())
        .map(|(name, (own, total))| Function { name, share: own / whole, total_share: total / whole })
        .collect();
    functions.sort_by(|a, b| b.share.total_cmp(&a.share));
    let mut kernel: Vec<_> =
        tallies.kernel.into_iter().map(|(name, time)| Part { name, share: time / whole }).collect();
    kernel.sort_by(|a, b| b.share.total_cmp(&a.share));
    let share = |at| tallies.instructions.get(&at).map_or(0.0, |time| time / whole);
    let mut loops: Vec<_> = trace.listings.iter().map(|listing| annotated(listing, &own, share)).collect();
    loops.retain(|hot| hot.share() >= HOT_SHARE);
    loops.sort_by(|a, b| b.share().total_cmp(&a.share()));
    // An inner loop is listed already if the one around it is.
    let mut listed = BTreeSet::new();
    loops.retain(|hot| hot.instructions.iter().filter(|one| listed.insert(one.address)).count() > 0);
    let mut sources = own.into_sources();
    sources.retain(|source| lines.iter().any(|line| line.file == source.file));
    Profile {
        name: name.clone(),
        input: input.clone(),
        time: Nanos::rounded(whole / runs_made),
        runs: *runs,
        samples: trace.samples.len() as u64,
        lines,
        outside: tallies.outside / whole,
        functions,
        kernel,
        stacks: tallies
            .stacks
            .into_iter()
            .map(|(calls, time)| Stack { calls, share: time / whole })
            .collect(),
        sources,
        loops,
        ..Profile::default()
    }
}

fn annotated(listing: &Listing, own: &OwnCode, share: impl Fn(Address) -> f64) -> Loop {
    let mut code = listing.code.clone();
    for (one, site) in code.instructions.iter_mut().zip(&listing.sites) {
        let line = site.iter().find_map(|frame| own.line(frame));
        one.line =
            line.map(|line| (own.file(line).to_owned(), line.number, own.text(line).trim().to_owned()));
        one.share = share((listing.module, one.address));
    }
    code
}

impl Tallies {
    /// `frames` are innermost first.
    fn add(&mut self, sample: &Sample, frames: &[&Frame], own: &OwnCode, far: &HashMap<Address, String>) {
        let time = sample.time.0;
        *self.instructions.entry(sample.at[0]).or_default() += time;
        let own_frames: Vec<_> =
            frames.iter().enumerate().filter_map(|(depth, frame)| Some((depth, own.line(frame)?))).collect();
        let mut seen = BTreeSet::new();
        for &(depth, line) in own_frames.iter().filter(|(_, line)| seen.insert(*line)) {
            let new = || Tally { function: frames[depth].function.clone(), ..Tally::default() };
            self.lines.entry(line).or_insert_with(new).total_time += time;
        }
        let functions: Vec<_> = if let Some(&(depth, line)) = own_frames.first() {
            self.lines.entry(line).or_default().charge(sample, &frames[..depth], far);
            own_frames.iter().map(|&(depth, _)| frames[depth].function.clone()).collect()
        } else {
            self.outside += time;
            stacks::without_source(frames).map(|frame| frame.function.clone()).collect()
        };
        if let Some(innermost) = functions.first() {
            self.functions.entry(innermost.clone()).or_default().0 += time;
        }
        for function in BTreeSet::from_iter(functions) {
            self.functions.entry(function).or_default().1 += time;
        }
        if let Some(kernel) = &sample.kernel {
            *self.kernel.entry(kernel.name()).or_default() += time;
        }
        *self.stacks.entry(stacks::calls(frames, sample.kernel.as_ref(), own)).or_default() += time;
    }
}

impl Tally {
    /// `called` are the library's frames under the line, innermost first.
    fn charge(&mut self, sample: &Sample, called: &[&Frame], far: &HashMap<Address, String>) {
        let time = sample.time.0;
        self.samples += 1;
        self.time += time;
        if let Some(outermost) = called.last() {
            *self.library_times.entry(outermost.function.clone()).or_default() += time;
        }
        if let Some((cause, detail)) = causes::in_sample(sample, called, far) {
            *self.cause_times.entry(cause).or_default().entry(detail).or_default() += time;
        }
    }

    fn to_line(&self, own: &OwnCode, line: OwnLine, events: Option<Events>, whole: f64) -> Line {
        let count = |kind: fn(Events) -> f64| events.map(|events| kind(events).round() as u64);
        let mostly_in = self.library_times.iter().find(|&(_, &time)| time > self.time / 2.0);
        let mostly_in = mostly_in.filter(|_| self.samples >= FEWEST_SAMPLES);
        Line {
            file: own.file(line).to_owned(),
            line: line.number,
            text: own.text(line).trim().to_owned(),
            function: self.function.clone(),
            share: self.time / whole,
            total_share: self.total_time / whole,
            mostly_in: mostly_in.map(|(function, _)| function.clone()),
            instructions: count(Events::instructions),
            first_level_misses: count(Events::first_level_misses),
            last_level_misses: count(Events::last_level_misses),
            branch_misses: count(Events::branch_misses),
            causes: Vec::new(),
        }
    }
}
