//! Profiles, and the difference of two, as blocks.

mod advice;
mod flame;
mod listing;
mod source;

use constlab_pages::lines::{self, LEAST_SHARE, MOST_ROWS, brief_name, code, file_and_line, fixed_table};

use crate::record::{Line, Profile};
use constlab_measure::record::Difference;
use constlab_measure::record::text::{capitalised, counted, listed};
use constlab_measure::record::units::{events, percent};
use constlab_report::document::{Block, Chart, shown};
use std::collections::BTreeSet;

/// What the terminal shows.
pub fn brief(profiles: &[Profile], difference: Option<&Difference>) -> Vec<Block> {
    let mut blocks = Vec::new();
    for profile in profiles {
        blocks.push(Block::heading(2, format!("{}: {}", profile.name, extent(profile))));
        blocks.extend(summary(profile));
    }
    blocks.extend(difference.into_iter().flat_map(lines::section));
    blocks
}

pub fn page(profiles: &[Profile], difference: Option<&Difference>) -> Vec<Block> {
    let mut blocks = vec![Block::heading(1, constlab_report::TITLE)];
    blocks.extend(difference.into_iter().flat_map(lines::section));
    for (index, profile) in profiles.iter().enumerate() {
        blocks.extend([Block::heading(2, &profile.name), Block::text(extent(profile) + ".")]);
        blocks.extend(summary(profile));
        let title = format!("Flame graph of {}", profile.name);
        blocks.extend([
            Block::heading(3, "Flame graph"),
            Block::text(
                "Each bar is as wide as its share of the time, and has what it calls beneath it. Your code is \
                 blue, libraries are amber, and the kernel is pink. Point at a bar for its whole name.",
            ),
            Block::Chart(Chart { file: format!("flame-{}.svg", index + 1), svg: flame::svg(profile, &title), title, is_wide: true }),
        ]);
        blocks.extend(source::annotated(profile));
    }
    blocks
}

pub fn warnings(profile: &Profile) -> impl Iterator<Item = String> {
    let failure = profile.failure.as_ref().map(|failure| format!("{} failed: {failure}", profile.name));
    failure.into_iter().chain(profile.missing.iter().cloned())
}

fn extent(profile: &Profile) -> String {
    let (samples, runs) =
        (counted(profile.samples as usize, "sample"), counted(profile.runs as usize, "run"));
    format!("{} on {}, from {samples} of {runs}", profile.time, profile.input)
}

fn summary(profile: &Profile) -> Vec<Block> {
    let hot = profile.lines.iter().take(MOST_ROWS).filter(|line| line.share >= LEAST_SHARE);
    let hot: Vec<_> = hot.collect();
    let mut blocks = Vec::new();
    blocks.extend((!hot.is_empty()).then(|| hot_lines(profile, &hot)));
    blocks.extend(Block::list(findings(profile, &hot)));
    let edits =
        (!profile.edits.is_empty()).then(|| format!("`constlab tune` can {}.", listed(&profile.edits)));
    blocks.extend(Block::list(edits.into_iter().chain(profile.suggestions.iter().cloned())));
    blocks.extend(functions(profile));
    blocks.extend(elsewhere(profile));
    blocks.extend(listing::of_loops(profile));
    blocks.extend(warnings(profile).map(Block::warning));
    blocks
}

fn hot_lines(profile: &Profile, lines: &[&Line]) -> Block {
    let mut table =
        fixed_table().figures(["Time", "Line"]).code("Source").texts(["Mostly in"]).figures(COUNT_TITLES);
    for line in lines {
        let called = line.mostly_in.as_deref().map(brief_name);
        let start =
            [percent(line.share), place(profile, &line.file, line.line), code(&line.text), shown(called)];
        table.push(start.into_iter().chain(counts(line)));
    }
    table.into_block()
}

const COUNT_TITLES: [&str; 4] = ["Instructions", "L1 misses", "LL misses", "Branch misses"];

fn counts(line: &Line) -> [String; 4] {
    [line.instructions, line.first_level_misses, line.last_level_misses, line.branch_misses]
        .map(|count| shown(count.map(events)))
}

/// A remedy is given once, with the hottest line that needs it.
fn findings(profile: &Profile, lines: &[&Line]) -> Vec<String> {
    let mut advised = BTreeSet::new();
    let all = lines.iter().flat_map(|line| line.causes.iter().map(move |finding| (line, finding)));
    all.map(|(line, finding)| {
        let (place, cause) = (place(profile, &line.file, line.line), advice::name(finding.cause));
        let remedy =
            advice::remedy(finding, line).filter(|&remedy| advised.insert(remedy)).unwrap_or_default();
        format!("Line {place}: {cause} ({}). {remedy}", finding.evidence).trim_end().to_owned()
    })
    .collect()
}

/// None if all the time is in one function.
fn functions(profile: &Profile) -> Option<Block> {
    let mut functions: Vec<_> =
        profile.functions.iter().filter(|function| function.total_share >= LEAST_SHARE).collect();
    // Without the user's source, the outer frames are an interpreter's or a runtime's, and tell nothing.
    if profile.lines.is_empty() {
        functions.retain(|function| function.share >= LEAST_SHARE);
    } else {
        functions.sort_by(|a, b| b.total_share.total_cmp(&a.total_share));
    }
    let mut table = fixed_table().figures(["Own", "With calls"]).code("Function");
    for function in functions.iter().take(MOST_ROWS) {
        table.push([
            percent(function.share),
            percent(function.total_share),
            code(brief_name(&function.name)),
        ]);
    }
    (functions.len() > usize::from(!profile.lines.is_empty())).then(|| table.into_block())
}

fn elsewhere(profile: &Profile) -> Option<Block> {
    let mut sentences = Vec::new();
    let parts = profile.kernel.iter().filter(|part| part.share >= LEAST_SHARE);
    let parts: Vec<_> = parts.map(|part| format!("{} {}", part.name, percent(part.share))).collect();
    if !parts.is_empty() {
        let all = percent(profile.kernel.iter().map(|part| part.share).sum());
        sentences.push(format!("the kernel has {all} of the time: {}.", listed(&parts)));
    }
    if profile.outside >= LEAST_SHARE && !profile.lines.is_empty() {
        let outside = percent(profile.outside);
        sentences
            .push(format!("{outside} is under no line of the source, as when a process starts and ends."));
    }
    let sentences: Vec<_> = sentences.iter().map(|sentence| capitalised(sentence)).collect();
    (!sentences.is_empty()).then(|| Block::text(sentences.join(" ")))
}

/// The file is named only if there are several.
fn place(profile: &Profile, file: &str, line: u32) -> String {
    if profile.sources.len() > 1 { file_and_line(file, line) } else { line.to_string() }
}
