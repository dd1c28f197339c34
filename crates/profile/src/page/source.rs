//! The user's source, with each line's share beside it.

use super::{LEAST_SHARE, advice, counts, fixed_table};
use crate::record::{Line, Profile, Source};
use constlab_measure::record::text::excerpt;
use constlab_measure::record::units::percent;
use constlab_report::document::{Block, Entry};
use std::collections::BTreeMap;

/// A longer file is shown only around the lines that took time.
const LONGEST_WHOLE_FILE: usize = 400;
const CONTEXT_LINES: u32 = 4;
const LONGEST_LINE: usize = 200;
const COUNT_NAMES: [&str; 4] = ["instructions", "L1 misses", "LL misses", "branch misses"];
const TAB: &str = "    ";
/// The shares at which the colour deepens.
const HEAT_STEPS: [f64; 5] = [0.01, 0.03, 0.1, 0.2, 0.4];

/// The hottest file first. One that took next to no time is folded.
pub fn annotated(profile: &Profile) -> Vec<Block> {
    let files = profile.sources.iter().map(|source| {
        let lines = profile.lines.iter().filter(|line| line.file == source.file);
        let lines: BTreeMap<_, _> = lines.map(|line| (line.line, line)).collect();
        (lines.values().map(|line| line.share).sum::<f64>(), source, lines)
    });
    let mut files: Vec<_> = files.collect();
    files.sort_by(|a, b| b.0.total_cmp(&a.0));
    let blocks = files.into_iter().flat_map(|(share, source, lines)| {
        let (title, table) = (format!("{}: {}", source.file, percent(share)), table(source, &lines));
        if share >= LEAST_SHARE {
            vec![Block::heading(3, title), table]
        } else {
            Vec::from_iter(Block::folded(title, vec![table]))
        }
    });
    blocks.collect()
}

fn table(source: &Source, lines: &BTreeMap<u32, &Line>) -> Block {
    let mut table = fixed_table().figures(["Time", "With calls", "Line"]).code("Source");
    let is_short = source.text.lines().count() <= LONGEST_WHOLE_FILE;
    let mut was_shown = true;
    for (number, text) in (1u32..).zip(source.text.lines()) {
        let mut near = lines.range(number.saturating_sub(CONTEXT_LINES)..=number + CONTEXT_LINES);
        let is_shown = is_short || near.next().is_some();
        if is_shown {
            table.push(row(number, text, lines.get(&number).copied()));
        } else if was_shown {
            table.push(["", "", "⋮"].map(str::to_owned));
        }
        was_shown = is_shown;
    }
    table.into_block()
}

fn row(number: u32, text: &str, line: Option<&Line>) -> Vec<Entry> {
    let indent = text[..text.len() - text.trim_start().len()].replace('\t', TAB);
    let text = indent + &excerpt(text, LONGEST_LINE);
    let Some(line) = line else {
        return [String::new(), String::new(), number.to_string(), text].map(Entry::from).into();
    };
    let figure =
        |share: f64, is_shown: bool| if is_shown { format!("{:.1}%", 100.0 * share) } else { String::new() };
    let heat = Some(HEAT_STEPS.partition_point(|&step| step <= line.share)).filter(|&step| step > 0);
    let counted =
        std::iter::zip(counts(line), COUNT_NAMES).filter(|(count, _)| !count.is_empty() && count != "0");
    let causes = line.causes.iter().map(|finding| advice::name(finding.cause).to_owned());
    let notes: Vec<_> = causes.chain(counted.map(|(count, name)| format!("{count} {name}"))).collect();
    vec![
        Entry { heat, ..figure(line.share, line.share > 0.0).into() },
        figure(line.total_share, line.total_share - line.share >= LEAST_SHARE).into(),
        number.to_string().into(),
        Entry::from(text).meaning(&notes.join(" · ")),
    ]
}
