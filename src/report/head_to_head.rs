//! Two contenders compared, in words and in figures.

use super::document::{Block, Entry, Pair, Table};
use crate::analysis::{Findings, HeadToHead, Measure};
use crate::model::text::{listed, listed_briefly, printable};
use crate::model::units::{Bytes, Nanos, grouped};

/// Every pair is on the page, so their number must be bounded.
const MOST_TO_PICK_FROM: usize = 48;
/// Marks figures that were counted on another vector path than they were timed on.
pub const OTHER_PATH: &str = " †";
pub const OTHER_PATH_NOTE: &str =
    "† Counted on a narrower vector path than it was timed on: Valgrind cannot run AVX-512.";

pub fn title(measure: Measure) -> &'static str {
    match measure {
        Measure::Instructions => "Instructions",
        Measure::FirstLevelMisses => "L1 misses",
        Measure::LastLevelMisses => "LL misses",
        Measure::BranchMisses => "Branch misses",
        Measure::PageFaults => "Page faults",
        Measure::SystemTime => "System time",
        Measure::Memory => "Memory",
    }
}

fn as_cause(measure: Measure) -> &'static str {
    match measure {
        Measure::Instructions => "fewer instructions",
        Measure::FirstLevelMisses => "fewer first-level cache misses",
        Measure::LastLevelMisses => "fewer last-level cache misses",
        Measure::BranchMisses => "fewer mispredicted branches",
        Measure::PageFaults => "fewer page faults",
        Measure::SystemTime => "less time in the kernel",
        Measure::Memory => "less memory",
    }
}

fn figure(measure: Measure, value: f64) -> Entry {
    match measure {
        Measure::SystemTime => Nanos(value).into(),
        Measure::Memory => Bytes(value as u64).into(),
        _ => Entry::count(value as u64),
    }
}

pub fn mixes_paths(pair: &HeadToHead<'_>) -> bool {
    pair.sides.iter().any(|side| side.cell.is_counted_on_another_path())
}

/// The second side's figure over the first's, or both figures where one is 0.
pub fn ratio(pair: &HeadToHead<'_>, measure: Measure) -> Entry {
    match (pair.ratio(measure), pair.figures(measure)) {
        _ if measure == Measure::SystemTime && pair.hardly_uses_the_kernel() => "next to none".into(),
        (Some(ratio), _) => {
            let mut entry = Entry::times(ratio);
            entry.text.extend((measure == Measure::Instructions && mixes_paths(pair)).then_some(OTHER_PATH));
            entry
        }
        (None, [Some(first), Some(second)]) if first == second => "both 0".into(),
        (None, [Some(first), Some(second)]) => {
            format!("{}, from {}", figure(measure, second).text, figure(measure, first).text).into()
        }
        _ => Entry::default(),
    }
}

/// Who wins, by how much, why, and where it flips. It starts in lower case, unless a name does not.
pub fn verdict(findings: &Findings<'_>, pair: &HeadToHead<'_>, sides: [&str; 2]) -> String {
    let ([first, second], place) = (pair.names(), pair.fit.board.place());
    let called = |side: usize| match pair.names()[side] {
        name if name == sides[side] => name.to_owned(),
        name => format!("{} ({name})", sides[side]),
    };
    let claim = match pair.winner() {
        Some(winner) => format!("{} beats {} {place}", called(winner), called(1 - winner)),
        None => format!("{} and {} tie {place}", called(0), called(1)),
    };
    let [first_time, second_time] = pair.sides.map(|side| side.time);
    let mut text =
        format!("{claim}: {second} takes {second_time}, {} the {first_time} of {first}.", pair.time);
    let is_counted = pair.ratio(Measure::Instructions).is_some();
    text += &match (pair.winner(), &pair.causes()[..]) {
        (None, _) => String::new(),
        (Some(_), []) if is_counted => " None of the other figures explains the gap.".to_owned(),
        (Some(_), []) => String::new(),
        (Some(_), causes) => format!(
            " The gain comes from {}.",
            listed(&causes.iter().map(|&cause| as_cause(cause)).collect::<Vec<_>>())
        ),
    };
    text + &flips(findings, pair, sides)
}

fn flips(findings: &Findings<'_>, pair: &HeadToHead<'_>, sides: [&str; 2]) -> String {
    let (inputs, sizes) = (pair.flips_by_input(), pair.flips_by_size(findings));
    let clause = |side: usize| {
        let inputs: Vec<_> = inputs.iter().filter(|flip| flip.1 == side).map(|flip| flip.0).collect();
        let sizes: Vec<_> =
            sizes.iter().filter(|flip| flip.1 == side).map(|flip| grouped(flip.0 as u64)).collect();
        let swept =
            findings.run.sweep.first().and_then(|board| board.inputs.first()).map_or("", |input| &input.name);
        let on_inputs = (!inputs.is_empty()).then(|| format!("on {}", listed_briefly(&inputs)));
        let at_sizes = (!sizes.is_empty()).then(|| format!("on {swept} at n = {}", listed_briefly(&sizes)));
        let places: Vec<_> = on_inputs.into_iter().chain(at_sizes).collect();
        (!places.is_empty()).then(|| format!("{} wins {}", sides[side], places.join(", and ")))
    };
    match [0, 1].into_iter().filter_map(clause).collect::<Vec<_>>()[..] {
        [] if pair.fit.board.inputs.len() == 1 && findings.sweep.is_empty() => String::new(),
        [] => format!(
            " No input{} is shown to change that.",
            if findings.sweep.is_empty() { "" } else { " or size" }
        ),
        ref clauses => format!(" But {}.", clauses.join("; ")),
    }
}

pub fn table(pair: &HeadToHead<'_>) -> Vec<Block> {
    let [first, second] = pair.names();
    let mut table = Table { is_fixed: true, ..Table::new() }.texts(["Worst case"]).figures([
        first,
        second,
        "Second over first",
    ]);
    let [first, second] = pair.sides;
    table.push(["Input", &first.cell.input, &second.cell.input]);
    table.push([Entry::from("Time"), first.time.into(), second.time.into(), pair.time.into()]);
    for measure in Measure::ALL {
        let figures =
            pair.figures(measure).map(|value| Entry::from(value.map(|value| figure(measure, value))));
        if figures.iter().any(|entry| entry.value.is_some()) {
            let ratio = pair.ratio(measure).map(|_| ratio(pair, measure));
            table.push([title(measure).into()].into_iter().chain(figures).chain([Entry::from(ratio)]));
        }
    }
    [table.into_block()].into_iter().chain(mixes_paths(pair).then(|| Block::text(OTHER_PATH_NOTE))).collect()
}

fn blocks(findings: &Findings<'_>, pair: &HeadToHead<'_>) -> Vec<Block> {
    [Block::text(verdict(findings, pair, pair.names()))].into_iter().chain(table(pair)).collect()
}

/// Nothing unless exactly two were ranked. The faster is first.
pub fn of_the_only_two(findings: &Findings<'_>) -> Vec<Block> {
    let ranking = findings.fits.first().map(|fit| fit.ranking()).unwrap_or_default();
    let [first, second] = &ranking[..] else { return Vec::new() };
    let pair = findings.head_to_head(first.name, second.name);
    [Block::heading(3, "Head to head")]
        .into_iter()
        .chain(pair.iter().flat_map(|pair| blocks(findings, pair)))
        .collect()
}

pub fn section(findings: &Findings<'_>) -> Vec<Block> {
    let mut names = Vec::new();
    for standing in findings.fits.iter().flat_map(|fit| fit.ranking()) {
        if !names.contains(&standing.name) && names.len() < MOST_TO_PICK_FROM {
            names.push(standing.name);
        }
    }
    if names.len() <= 2 {
        return of_the_only_two(findings);
    }
    let places = (0..names.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
    let pairs = places.filter_map(|places| {
        Some(Pair {
            places,
            blocks: blocks(findings, &findings.head_to_head(names[places.0], names[places.1])?),
        })
    });
    vec![Block::Picker { pairs: pairs.collect(), names: names.into_iter().map(printable).collect() }]
}
