//! Searches a source's edits, parameters and pragmas, and writes the fastest version as one file.

mod code;
pub mod edits;
mod knobs;
mod pragmas;
mod search;
#[cfg(test)]
mod tests;
mod trials;

use super::parameters::{Parameter, Source};
use super::setup::{Setup, SetupRequest};
use crate::built_in::Catalog;
use crate::search::NOTHING_PRINTED;
use crate::search::out_file::OutFile;
use anyhow::{Context, Result};
use constlab_measure::engine::Test;
use constlab_measure::engine::input_source::Selection;
use constlab_measure::os::console::tell;
use constlab_measure::os::scratch::Stored;
use constlab_measure::record::text::listed;
use constlab_measure::record::units::Nanos;
use constlab_measure::record::{Failure, Verdict};
use constlab_measure::stats::Ratio;
use knobs::Knobs;
use search::{Search, is_a_gain};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use trials::{Bench, Fault, LastMeasurement, OriginalFailed, Withdrawn};

pub struct Request {
    pub setup: SetupRequest,
    pub selection: Selection,
    pub program: String,
    pub parameters: Vec<Parameter>,
    pub may_change_floats: bool,
    /// For everything, builds included.
    pub budget: Duration,
    pub out: PathBuf,
}

#[derive(Default)]
pub struct Tuned {
    /// None for no gain.
    pub winner: Option<LastMeasurement>,
    /// The best of the search, where measuring it afresh showed no gain.
    pub rejected: Option<(String, Ratio)>,
    /// Each with the time without it over the time with it, if that was measured.
    pub changes: Vec<(String, Option<Ratio>)>,
    pub cpu_features: Vec<String>,
    pub diff: String,
    pub candidates_tried: usize,
    /// Why none was tried, if none was.
    pub obstacle: Option<String>,
    /// How many inputs besides the given ones the winner was held against the original on.
    pub fresh_inputs: usize,
    /// The best first. None is in the file that is written.
    pub conditional_edits: Vec<ConditionalEdit>,
    /// Edits of hot lines that are not proven and were not measured, each with its doubt.
    pub suggestions: Vec<String>,
    pub failures: Vec<FailedCandidate>,
    pub notes: Vec<String>,
    /// A result is worth showing even if its file could not be written.
    pub write_error: Option<anyhow::Error>,
}

/// An edit that gains, but keeps the answers only on a condition.
pub struct ConditionalEdit {
    pub title: String,
    /// A clause, such as "these values fit 32 bits".
    pub condition: String,
    /// The tuned source's time over its time with this edit.
    pub gain: Ratio,
    /// Against the tuned source.
    pub diff: String,
}

pub struct FailedCandidate {
    pub name: String,
    pub failure: Failure,
    /// It failed with one of `tune`'s own edits, which is nothing to blame the program for.
    pub is_edits_fault: bool,
}

/// The inner error is the original's own failure, which leaves nothing to tune.
pub fn tune(catalog: &dyn Catalog, request: &Request) -> Result<Result<Tuned, Failure>> {
    let start = Instant::now();
    let source = Source::open(&request.program)?.with_context(|| {
        format!("{:?} is no C, C++ or Rust source, so it cannot be tuned", request.program)
    })?;
    let mut setup = Setup::open(catalog, &request.setup)?;
    let source = source.within(setup.package.as_deref())?;
    let knobs = Knobs::of(&source, &request.parameters, request.may_change_floats)?;
    setup.given.add_command(&request.program);
    let mut out = OutFile::new(&request.out, &setup.given)?;
    let tests = setup.tests(&request.selection)?;

    let attempt = |knobs: Knobs<'_>| match improve(&setup, knobs, tests.clone(), request, start) {
        Err(error) => error.downcast().map(|OriginalFailed(failure)| Err(failure)),
        Ok(improved) => Ok(Ok(improved)),
    };
    let improved = match (knobs.with_defaults(&request.parameters), attempt(knobs)?) {
        (Some(text), Err(Failure { verdict: Verdict::CompileError, .. })) => {
            tell(
                "taking the first value of each parameter that the source does not define as the original's",
            );
            attempt(Knobs::of(&source.with_text(text), &request.parameters, request.may_change_floats)?)?
        }
        (_, improved) => improved,
    };
    let (tuned, text) = match improved {
        Ok(improved) => improved,
        Err(failure) => return Ok(Err(failure)),
    };
    let write_error = out.save(&Stored::of(&text)?).err();
    let diff = diff([&source.text, &text], [&source.path, &request.out]);
    Ok(Ok(Tuned { cpu_features: pragmas::features_of(&source.with_text(text)), diff, write_error, ..tuned }))
}

fn diff(texts: [&[u8]; 2], paths: [&Path; 2]) -> String {
    let [old, new] = texts.map(String::from_utf8_lossy);
    let [old_name, new_name] = paths.map(|path| path.display().to_string());
    let diff = similar::TextDiff::from_lines(&*old, &*new);
    diff.unified_diff().context_radius(1).header(&old_name, &new_name).to_string()
}

/// Also returns the text to write.
fn improve(
    setup: &Setup<'_>,
    knobs: Knobs<'_>,
    tests: Vec<Test>,
    request: &Request,
    start: Instant,
) -> Result<(Tuned, Vec<u8>)> {
    let mut bench = Bench::new(setup, knobs, request, start);
    tell(format_args!("building and checking {}", request.program));
    let admission = bench.admit_original(tests)?;
    let profile = bench.profile();
    let found = match bench.knobs.varied() {
        Some(varied) => edits::find(bench.knobs.source, &setup.toolchain, &profile, &varied)?,
        None => Err("a --param whose value is no number could change its meaning".to_owned()),
    };
    let unread = found.as_ref().err().map(|why| format!("No edit of the source was tried: {why}."));
    let found = found.unwrap_or_default();
    bench.add_edits(&found, &profile);

    let grid = bench.grid.clone();
    let mut search = Search::new(&grid);
    let is_complete = search.run(&mut bench)?;
    let mut kept = search.prune(&mut bench)?;
    let mut best = search.leader.clone();
    let vetted = bench.vet(&mut best)?;
    kept.retain(|&(knob, _)| best[knob] != grid.original[knob]);
    let mut tuned = Tuned { fresh_inputs: vetted.fresh_inputs, ..Tuned::default() };
    match if kept.is_empty() { None } else { bench.measure_afresh(&best)? } {
        Some(last) if is_a_gain(last.gain) => {
            let worth = |worth| if kept.len() == 1 { Some(last.gain) } else { worth };
            let change = |&(knob, own): &(usize, _)| Some((bench.knobs.describe(&best, knob)?, worth(own)));
            tuned.changes = kept.iter().filter_map(change).collect();
            tuned.winner = Some(last);
        }
        last => {
            tuned.rejected = last.map(|last| (bench.knobs.name(&best), last.gain));
            best = grid.original.clone();
        }
    }

    let (offers, measured) = bench.measure_conditional_edits(&best)?;
    let (knobs, text) = (&bench.knobs, bench.knobs.text(&best));
    for offer in offers {
        tuned.conditional_edits.push(ConditionalEdit {
            title: knobs.difference(&best, &offer.candidate),
            condition: knobs.conditions(&offer.candidate).join(", and "),
            gain: offer.gain,
            diff: diff([&text, &knobs.text(&offer.candidate)], [&request.out, &request.out]),
        });
    }
    let measured: Vec<_> =
        measured.into_iter().filter_map(|knob| knobs.describe(&knobs.with_edit(&best, knob), knob)).collect();
    let unmeasured = found.iter().filter(|edit| edit.is_likely(&profile) && !measured.contains(&edit.title));
    tuned.suggestions = unmeasured.filter_map(|edit| edit.suggestion()).collect();
    tuned.candidates_tried = bench.candidates_tried();
    for failed in &bench.failures {
        let (name, failure) = (knobs.name(&failed.candidate), failed.failure.clone());
        tuned.failures.push(FailedCandidate { name, failure, is_edits_fault: failed.is_edits_fault });
    }

    let (cost, budget) = (bench.cost(), Nanos::from(request.budget));
    tuned.obstacle = (tuned.candidates_tried == 0).then(|| match is_complete {
        true => "no edit or pragma applies to this source".to_owned(),
        false => {
            format!("{cost}, which left too little of {budget}. Give more --seconds, or a smaller input")
        }
    });
    let notes = &mut tuned.notes;
    notes.extend(setup.notes.iter().cloned().chain(admission).chain(unread));
    notes.extend(vetted.withdrawn.iter().filter_map(harm));
    notes.extend(vetted.obstacle.map(|why| format!("The check on fresh inputs ended early: {why}.")));
    if !bench.has_seen_output {
        notes.push(NOTHING_PRINTED.to_owned());
    }
    if !is_complete && tuned.obstacle.is_none() {
        notes
            .push(format!("Not every candidate fitted into {budget}: {cost}. More --seconds may find more."));
    }
    let unproven: Vec<_> =
        search.unproven.iter().filter_map(|(one, knob)| knobs.describe(one, *knob)).collect();
    if !unproven.is_empty() {
        notes.push(format!(
            "Left out, since the runs that fitted showed no sure gain: {}.",
            listed(&unproven)
        ));
    }
    if tuned.winner.as_ref().is_some_and(|last| last.times[1].duration() > setup.limits.time()) {
        notes.push(format!("It is still over the time limit of {}.", Nanos::from(setup.limits.time())));
    }
    Ok((tuned, text))
}

/// None for a failure, which is listed with the others.
fn harm(withdrawn: &Withdrawn) -> Option<String> {
    let figures = match &withdrawn.fault {
        Fault::Fails(_) => return None,
        Fault::Slower([old, new]) => format!("{new}, where the original takes {old}"),
        Fault::Larger([old, new]) => format!("{new} of memory, where the original takes {old}"),
    };
    let change = withdrawn.change.as_deref().unwrap_or("every change");
    Some(format!("Left out: {change}. With it, {} takes {figures}.", withdrawn.input))
}
