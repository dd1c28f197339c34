//! The flame graph (Brendan Gregg's), with callers on top. Its widths are percentages and its text
//! is not scaled, so it fits any screen without a script.

use crate::model::profile::{Call, Profile, Stack};
use crate::model::text::printable;
use crate::model::units::percent;
use crate::report::html;
use anyhow::Result;
use serde::Serialize;

const ROW_HEIGHT: usize = 22;
const MOST_ROWS: usize = 24;
/// A narrower bar would be a few pixels wide.
const LEAST_SHARE: f64 = 0.003;
const LEAST_LABELLED_SHARE: f64 = 0.025;

#[derive(Serialize)]
struct Graph<'a> {
    title: &'a str,
    height: usize,
    row: usize,
    bars: Vec<Bar>,
}

#[derive(Serialize)]
struct Bar {
    left: String,
    width: String,
    top: usize,
    kind: &'static str,
    name: String,
    label: String,
    share: String,
}

pub fn svg(profile: &Profile, title: &str) -> Result<String> {
    let mut stacks: Vec<_> = profile.stacks.iter().collect();
    stacks.sort_by_key(|stack| &stack.calls);
    let mut bars = Vec::new();
    add_bars(profile, &stacks, 0, 0.0, &mut bars);
    let height = bars.iter().map(|bar| bar.top).max().unwrap_or(0) + ROW_HEIGHT;
    html::fill(include_str!("flame.svg"), &Graph { title, height, row: ROW_HEIGHT, bars })
}

/// `stacks` are in order, and share their first `depth` calls.
fn add_bars(profile: &Profile, stacks: &[&Stack], depth: usize, mut left: f64, bars: &mut Vec<Bar>) {
    for group in stacks.chunk_by(|a, b| a.calls.get(depth) == b.calls.get(depth)) {
        let Some(call) = group[0].calls.get(depth) else { continue };
        let share: f64 = group.iter().map(|stack| stack.share).sum();
        if share >= LEAST_SHARE && depth < MOST_ROWS {
            let (kind, name, label) = describe(profile, call);
            bars.push(Bar {
                left: format!("{:.2}", 100.0 * left),
                width: format!("{:.2}", 100.0 * share),
                top: depth * ROW_HEIGHT,
                kind,
                name: printable(&name),
                label: if share >= LEAST_LABELLED_SHARE { printable(&label) } else { String::new() },
                share: percent(share),
            });
            add_bars(profile, group, depth + 1, left, bars);
            left += share;
        }
    }
}

/// The kind of bar, its whole name, and what is written on it.
fn describe(profile: &Profile, call: &Call) -> (&'static str, String, String) {
    match call {
        Call::Own(function) => ("own", function.clone(), super::brief_name(function).to_owned()),
        Call::Library(function) => ("library", function.clone(), super::brief_name(function).to_owned()),
        Call::Kernel(work) => ("kernel", format!("kernel: {work}"), work.clone()),
        Call::Line(file, number) => {
            let line = profile.lines.iter().find(|line| line.file == *file && line.line == *number);
            let text = line.map_or_else(String::new, |line| super::code(&line.text));
            ("line", format!("{file}:{number} {text}"), format!("{number}: {text}"))
        }
    }
}
