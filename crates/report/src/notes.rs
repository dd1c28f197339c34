//! What a reader must know beside a ranking's figures.

use super::head_to_head::OTHER_PATH_NOTE;
use super::ranking::layout_range;
use constlab_measure::record::text::{listed, listed_briefly};
use constlab_measure::record::units::times;
use constlab_measure::record::{Calling, CollectVec};
use constlab_measure::stats::{Doubt, Findings, Fit, Reading, Standing};

/// Dropping a state is worth a word from this share of a call.
const NOTABLE_DROP: f64 = 0.1;

pub fn notes(findings: &Findings<'_>, fit: &Fit<'_>) -> Vec<String> {
    let unchecked = "These variants have no answers to compare, so nothing shows that they do the same job.";
    let mut notes = findings.run.is_unchecked.then(|| unchecked.to_owned()).into_iter().collect_vec();
    for skip in &fit.board.skips {
        let measured = findings.run.boards.iter().find(|other| other.has(&skip.contender));
        let measured = measured.map_or(String::new(), |other| format!(" It is measured {}.", other.place()));
        notes.push(format!("{} is skipped here: {}.{measured}", skip.contender, skip.reason));
    }
    let standings = fit.ranking();
    if fit.board.cells.iter().any(|cell| cell.is_counted_on_another_path()) {
        notes.push(OTHER_PATH_NOTE.to_owned());
    }
    if standings
        .iter()
        .any(|standing| standing.ratio.interval.is_none() || standing.ratio.reading() == Reading::TooFewRuns)
    {
        notes.push(
            "Where there are too few runs, only a gap of 2× is believed. Give more --seconds.".to_owned(),
        );
    }
    notes
}

pub fn layout_notes(findings: &Findings<'_>, standings: &[Standing<'_>]) -> Vec<String> {
    let names = |holds: &dyn Fn(&Standing<'_>) -> bool| -> Vec<_> {
        standings.iter().filter(|standing| holds(standing)).map(|standing| standing.name).collect_vec()
    };
    let depending = names(&|standing| layout_range(standing.worst).is_some());
    let fixed = names(&|standing| findings.run.has_one_layout(standing.name));
    let mut notes = Vec::new();
    if !depending.is_empty() {
        notes.push(format!(
            "The time of {} depends on where the code lands in memory. The time shown is the mean over layouts; one \
             build may draw either end of the range under “By layout”.",
            listed_briefly(&depending)
        ));
    }
    if !fixed.is_empty() {
        let whom =
            if fixed.len() == standings.len() { String::new() } else { format!(" for {}", listed(&fixed)) };
        notes.push(format!(
            "Only one code layout was timed{whom}, so a gap may be luck in where the code landed."
        ));
    }
    notes
}

/// Why a variant's figure may not be that of the work which its author means.
pub fn doubt(name: &str, doubt: Doubt) -> String {
    match doubt {
        Doubt::KeepsState(first) => format!(
            "The first call of {name} costs {} as much as the later ones that are timed, so something outlives a \
             call: a cache, a lazy field or changed scratch. `variant_with_fresh` gives each call a state of its own.",
            times(first.ratio)
        ),
        Doubt::MayBeOptimisedAway => format!(
            "The work of {name} does not grow with n, and no answer was compared, so it may have been optimised away. \
             To keep it, return its result or pass that to std::hint::black_box."
        ),
    }
}

/// Of a bench's main ranking.
pub fn bench_notes(findings: &Findings<'_>, standings: &[Standing<'_>]) -> Vec<String> {
    let mut notes = Vec::new();
    for standing in standings {
        notes.extend(findings.doubt(standing.name).map(|found| doubt(standing.name, found)));
        if let Some(time) =
            standing.worst.cell.drop_time.filter(|time| time.0 > NOTABLE_DROP * standing.worst.time.0)
        {
            notes.push(format!(
                "The time of {} includes dropping its state, which takes {time} for an unused one. \
                 `constlab::drop_later(state)` leaves that out.",
                standing.name
            ));
        }
    }
    let cells = findings.fits.iter().take(1).flat_map(|fit| &fit.board.cells);
    if let Some((cell, answer)) = cells.filter_map(|cell| Some((cell, cell.answer_excerpt.as_ref()?))).next()
    {
        notes.push(format!("On {}, {} answers: {answer}", cell.input, cell.contender));
    }
    notes
}

/// What is in the time of a call.
pub fn calling(calling: Calling) -> &'static str {
    match calling {
        Calling::AsOnAJudge => "Each call gets fresh pages from the allocator, as a judge's single run does.",
        Calling::InALoop => {
            "Calls have the allocator of a running program, and dropping the answer is timed."
        }
        Calling::OwningTheInput => {
            "Calls have the allocator of a running program, and dropping the answer is timed. One variant uses up its input, so each is charged for dropping a copy of it."
        }
        Calling::InPlace => {
            "Calls have the allocator of a running program. Copying and dropping the input is not timed."
        }
    }
}
