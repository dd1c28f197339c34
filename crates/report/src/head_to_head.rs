//! Two contenders compared, in figures.

use super::document::{Block, Entry, Table};
use super::verdict::verdict;
use constlab_measure::record::CollectVec;
use constlab_measure::record::units::grouped;
use constlab_measure::record::units::{Bytes, Nanos};
use constlab_measure::stats::{Findings, HeadToHead, Measure};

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
        Measure::Allocations => "Allocations",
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
    pair.counted.iter().flat_map(|counted| counted.sides).any(|side| side.cell.is_counted_on_another_path())
}

/// The second side's figure over the first's, or both figures where one is 0.
pub fn ratio(pair: &HeadToHead<'_>, measure: Measure) -> Entry {
    match (pair.ratio(measure), pair.figures(measure)) {
        _ if measure == Measure::SystemTime && pair.hardly_uses_the_kernel() => "next to none".into(),
        (Some(ratio), [Some(first), Some(second)]) => {
            let mut entry = if ratio < 0.01 {
                Entry::figure(super::verdict::fewer(second, first), ratio)
            } else {
                Entry::times(ratio)
            };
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

pub fn table(pair: &HeadToHead<'_>) -> Vec<Block> {
    let [first, second] = pair.names();
    let mut table =
        Table { is_fixed: true, ..Table::new() }.texts([""]).figures([first, second, "Second over first"]);
    let [first, second] = pair.sides;
    table.push(["Worst input", &first.cell.input, &second.cell.input]);
    table.push([Entry::from("Time"), first.time.into(), second.time.into(), pair.time.into()]);
    if let Some(counted) = pair.counted {
        let size = counted.n.filter(|_| !pair.is_counted_at_its_size());
        let place = counted.sides[0].cell.input.clone()
            + &size.map_or(String::new(), |n| format!(" at n = {}", grouped(n as u64)));
        table.push(["Counted on", &place, &place]);
    }
    for measure in Measure::ALL {
        let figures =
            pair.figures(measure).map(|value| Entry::from(value.map(|value| figure(measure, value))));
        if figures.iter().any(|entry| entry.value.is_some()) {
            let ratio = pair.ratio(measure).map(|_| ratio(pair, measure));
            table.push([title(measure).into()].into_iter().chain(figures).chain([Entry::from(ratio)]));
        }
    }
    [table.into_block()]
        .into_iter()
        .chain(mixes_paths(pair).then(|| Block::text(OTHER_PATH_NOTE)))
        .collect_vec()
}

pub fn blocks(findings: &Findings<'_>, pair: &HeadToHead<'_>) -> Vec<Block> {
    [Block::text(verdict(findings, pair, pair.names()))].into_iter().chain(table(pair)).collect_vec()
}

/// Nothing unless exactly two were ranked. The faster is first.
pub fn of_the_only_two(findings: &Findings<'_>) -> Vec<Block> {
    let ranking = findings.fits.first().map(|fit| fit.ranking()).unwrap_or_default();
    let has_sides = findings.run.contenders.iter().any(|one| one.counterpart.is_some());
    let ([first, second], false) = (&ranking[..], has_sides) else { return Vec::new() };
    let pair = findings.head_to_head(first.name, second.name);
    [Block::heading(3, "Head to head")]
        .into_iter()
        .chain(pair.iter().flat_map(|pair| blocks(findings, pair)))
        .collect_vec()
}
