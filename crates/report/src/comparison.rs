//! What changed between two runs, or between the sides of one.

use super::{Block, Entry, Table, markdown};
use anyhow::{Result, ensure};
use constlab_measure::record::text::counted;
use constlab_measure::record::units::percent;
use constlab_measure::record::{CollectVec, Record, sort_by};
use constlab_measure::stats::compare::{Change, Comparison, Thresholds, compare};
use serde_json::{Value, json};

pub const SUMMARY_TITLE: &str = "constlab comparison";
/// A pull request's comment has room for no more.
const MOST_ROWS: usize = 25;

/// The largest changes, regressions first. A column is left out if it would be empty.
fn table(found: &Comparison, most_rows: usize) -> Vec<Block> {
    let size = |change: &Change| {
        change.times.map(|times| times.1.estimate).or(change.instruction_ratio).unwrap_or(1.0).ln().abs()
    };
    let mut changes = Vec::from_iter(&found.changes);
    sort_by(&mut changes, |change| -size(change));
    sort_by(&mut changes, |change| (!change.is_regression).into());
    let has_places = changes.iter().any(|change| !change.place.is_empty());
    let has_counts = found.counts_compared > 0;
    let mut table = Table::new().texts(["Benchmark"]).texts(has_places.then_some("On"));
    table = table.figures(["Before", "After", "Time"]).figures(has_counts.then_some("Instructions"));
    let shown = &changes[..changes.len().min(most_rows)];
    for change in shown {
        let mark = if change.source_differs { " †" } else { "" };
        let mut row = vec![Entry::from(format!("{}/{}{mark}", change.problem, change.name))];
        row.extend(has_places.then(|| (*change.place).into()));
        row.extend([0, 1].map(|side| Entry::from(change.times.map(|times| times.0[side]))));
        row.push(change.times.map(|times| times.1).into());
        row.extend(has_counts.then(|| change.instruction_ratio.map(Entry::times).into()));
        table.push(row);
    }
    let mut blocks = (!shown.is_empty()).then(|| table.into_block()).into_iter().collect_vec();
    if changes.len() > shown.len() {
        blocks.push(Block::text(format!("{} more changed less.", changes.len() - shown.len())));
    }
    if shown.iter().any(|change| change.source_differs) {
        blocks
            .push(Block::text("† Its own source differs between the sides, so it may measure another job."));
    }
    blocks
}

/// One sentence, which says what the exit status does.
fn verdict(found: &Comparison) -> String {
    let mut among = counted(found.times_compared, "time");
    if found.counts_compared > 0 {
        among += &format!(" and {}", counted(found.counts_compared, "instruction count"));
    }
    let regressions = counted(found.regressions.len(), "regression");
    if !found.regressions.is_empty() {
        format!("The new side is worse: {regressions} in {among}.")
    } else if found.compared_nothing() {
        "There is no verdict: nothing could be compared.".to_owned()
    } else if found.may_hide_a_regression {
        "There is no verdict: some figures rose, and cannot be judged.".to_owned()
    } else if found.is_of_builds {
        format!("The builds are compared in {among}, and a slower build fails nothing.")
    } else if !found.improvements.is_empty() {
        let improvements = counted(found.improvements.len(), "improvement");
        format!("The new side is better: {improvements} and {regressions} in {among}.")
    } else if !found.unjudged.is_empty() {
        format!("No change was found, but not all could be judged: {regressions} in {among}.")
    } else {
        let most =
            found.highest_ratio.map(|ratio| format!(", and none is over {} slower", percent(ratio - 1.0)));
        format!("No change was found: {regressions} in {among}{}.", most.unwrap_or_default())
    }
}

/// The verdict, what it rests on, and then the figures.
pub fn blocks(found: &Comparison) -> Vec<Block> {
    blocks_with_rows(found, MOST_ROWS)
}

pub fn blocks_with_rows(found: &Comparison, most_rows: usize) -> Vec<Block> {
    let mut blocks = vec![Block::text(verdict(found))];
    for (title, lines) in [
        ("Regressions", &found.regressions),
        ("Improvements", &found.improvements),
        ("No verdict", &found.unjudged),
        ("Other changes", &found.other),
    ] {
        blocks
            .extend(Block::list(lines.clone()).into_iter().flat_map(|list| [Block::heading(3, title), list]));
    }
    blocks.extend(table(found, most_rows));
    blocks
}

/// Markdown for a pull request. `notes` are those of the run.
pub fn summary(found: &Comparison, notes: &[String]) -> String {
    let warnings = notes.iter().chain(&found.warnings).map(Block::warning);
    let all = [Block::heading(2, SUMMARY_TITLE)].into_iter().chain(blocks(found)).chain(warnings);
    super::folder::scrub::text(&markdown::render(&Vec::from_iter(all)))
}

pub fn json(found: &Comparison) -> Value {
    let entry = |change: &Change| {
        let ratio = change.times.map(|times| times.1);
        json!({
            "problem": change.problem, "name": change.name, "on": change.place,
            "ratio": ratio.map(|ratio| ratio.estimate),
            "low": ratio.and_then(|ratio| ratio.low()), "high": ratio.and_then(|ratio| ratio.high()),
            "instruction_ratio": change.instruction_ratio, "is_regression": change.is_regression,
            "source_differs": change.source_differs,
        })
    };
    found.changes.iter().map(entry).collect()
}

pub fn compare_runs(old: &Record, new: &Record, thresholds: Thresholds) -> Result<Comparison> {
    ensure!(
        old.kind == new.kind,
        "one record is of a race and the other of variants, so their figures do not compare"
    );
    // A stored record names no folder of the user's, so the other must be put in the same terms.
    Ok(compare(&super::folder::scrub::record(old)?, &super::folder::scrub::record(new)?, thresholds))
}
