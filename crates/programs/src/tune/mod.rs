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
use std::path::PathBuf;
use std::time::{Duration, Instant};
use trials::{Bench, LastMeasurement, OriginalFailed};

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
    /// Edits of hot lines that could not be shown to be safe, each with its doubt.
    pub suggestions: Vec<String>,
    pub failures: Vec<(String, Failure)>,
    pub notes: Vec<String>,
    /// A result is worth showing even if its file could not be written.
    pub write_error: Option<anyhow::Error>,
}

/// The inner error is the original's own failure, which leaves nothing to tune.
pub fn tune(catalog: &dyn Catalog, request: &Request) -> Result<Result<Tuned, Failure>> {
    let start = Instant::now();
    let source = Source::open(&request.program)?.with_context(|| {
        format!("{:?} is no C, C++ or Rust source, so it cannot be tuned", request.program)
    })?;
    let knobs = Knobs::of(&source, &request.parameters, request.may_change_floats)?;
    let mut setup = Setup::open(catalog, &request.setup)?;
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
    let [old, new] = [&source.text, &text].map(|text| String::from_utf8_lossy(text).into_owned());
    let names = [&source.path, &request.out].map(|path| path.display().to_string());
    let diff = similar::TextDiff::from_lines(&old, &new);
    let diff = diff.unified_diff().context_radius(1).header(&names[0], &names[1]).to_string();
    Ok(Ok(Tuned { cpu_features: pragmas::features_of(&source.with_text(text)), diff, write_error, ..tuned }))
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
    let kept = search.prune(&mut bench)?;
    let (mut tuned, mut best) = (Tuned::default(), &grid.original);
    let last = if kept.is_empty() { None } else { bench.measure_afresh(&search.leader)? };
    let knobs = &bench.knobs;
    match last {
        Some(last) if is_a_gain(last.gain) => {
            best = &search.leader;
            let worth = |worth| if kept.len() == 1 { Some(last.gain) } else { worth };
            let change = |&(knob, own): &(usize, _)| Some((knobs.describe(best, knob)?, worth(own)));
            tuned.changes = kept.iter().filter_map(change).collect();
            tuned.winner = Some(last);
        }
        last => tuned.rejected = last.map(|last| (knobs.name(&search.leader), last.gain)),
    }
    tuned.candidates_tried = bench.candidates_tried();
    tuned.failures = bench.failures.iter().map(|(one, failure)| (knobs.name(one), failure.clone())).collect();

    tuned.suggestions =
        found.iter().filter(|edit| edit.is_likely(&profile)).filter_map(|edit| edit.suggestion()).collect();
    tuned.obstacle = (tuned.candidates_tried == 0).then(|| match is_complete {
        true => "no edit or pragma applies to this source".to_owned(),
        false => format!(
            "{}, which left too little of {}. Give more --seconds, or a smaller input",
            bench.cost(),
            Nanos::from(request.budget)
        ),
    });

    let unproven: Vec<_> =
        search.unproven.iter().filter_map(|(one, knob)| knobs.describe(one, *knob)).collect();
    let is_too_slow =
        tuned.winner.as_ref().is_some_and(|last| last.times[1].duration() > setup.limits.time());
    let notes = [
        (!bench.has_seen_output, NOTHING_PRINTED.to_owned()),
        (
            !is_complete && tuned.obstacle.is_none(),
            "Time ran out before the search ended. More --seconds may find more.".to_owned(),
        ),
        (
            !unproven.is_empty(),
            format!("Left out, since time ran out before a gain was shown: {}.", listed(&unproven)),
        ),
        (is_too_slow, format!("It is still over the time limit of {}.", Nanos::from(setup.limits.time()))),
    ];
    tuned.notes = setup.notes.iter().cloned().chain(admission).chain(unread).collect();
    tuned.notes.extend(notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)));
    Ok((tuned, knobs.text(best)))
}
