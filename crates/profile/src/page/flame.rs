//! The flame graph (Brendan Gregg's), with callers on top. Its widths are percentages and its text
//! is not scaled, so it fits any screen without a script.

use crate::record::{Call, Profile, Stack};
use constlab_measure::record::text::printable;
use constlab_measure::record::units::percent;
use maud::{Markup, PreEscaped, html};

const ROW_HEIGHT: usize = 22;
const MOST_ROWS: usize = 24;
/// A narrower bar would be a few pixels wide.
const LEAST_SHARE: f64 = 0.003;
const LEAST_LABELLED_SHARE: f64 = 0.025;

struct Bar {
    top: usize,
    svg: Markup,
}

pub fn svg(profile: &Profile, title: &str) -> String {
    let mut stacks: Vec<_> = profile.stacks.iter().collect();
    stacks.sort_by_key(|stack| &stack.calls);
    let mut bars = Vec::new();
    add_bars(profile, &stacks, 0, 0.0, &mut bars);
    let height = bars.iter().map(|bar| bar.top).max().unwrap_or(0) + ROW_HEIGHT;
    let svg = html! {
        svg.constlab-chart xmlns="http://www.w3.org/2000/svg" role="img"
            width="100%" height=(height) style={ "height: " (height) "px" }
        {
            title { (title) }
            style { (PreEscaped(include_str!("flame.css"))) }
            g.flame {
                rect.gap width="100%" height="100%" {}
                @for bar in &bars { "\n" (bar.svg) }
            }
        }
    };
    svg.into_string() + "\n"
}

/// `stacks` are in order, and share their first `depth` calls.
fn add_bars(profile: &Profile, stacks: &[&Stack], depth: usize, mut left: f64, bars: &mut Vec<Bar>) {
    for group in stacks.chunk_by(|a, b| a.calls.get(depth) == b.calls.get(depth)) {
        let Some(call) = group[0].calls.get(depth) else { continue };
        let share: f64 = group.iter().map(|stack| stack.share).sum();
        if share >= LEAST_SHARE && depth < MOST_ROWS {
            let (kind, name, label) = describe(profile, call);
            let (top, across) = (depth * ROW_HEIGHT, |share: f64| format!("{:.2}%", 100.0 * share));
            let svg = html! {
                svg x=(across(left)) y=(top) width=(across(share)) height=(ROW_HEIGHT) {
                    title { (printable(&name)) ": " (percent(share)) }
                    rect class=(kind) width="100%" height="100%" {}
                    text x="4" y="50%" dy=".35em" { @if share >= LEAST_LABELLED_SHARE { (printable(&label)) } }
                }
            };
            bars.push(Bar { top, svg });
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
