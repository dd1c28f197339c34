//! What changed between two runs, or between the sides of one.

use super::{Block, Entry, Table, markdown};
use anyhow::{Result, ensure};
use constlab_measure::record::Record;
use constlab_measure::record::text::counted;
use constlab_measure::stats::compare::{Change, Comparison, Thresholds, compare};
use serde_json::{Value, json};

pub const SUMMARY_TITLE: &str = "constlab comparison";
/// A pull request's comment has room for no more.
const MOST_ROWS: usize = 25;

/// The largest changes, regressions first.
pub fn table(found: &Comparison) -> Vec<Block> {
    let size = |change: &Change| {
        change.times.map(|times| times.1.estimate).or(change.instruction_ratio).unwrap_or(1.0).ln().abs()
    };
    let mut changes = Vec::from_iter(&found.changes);
    changes.sort_by(|one, other| {
        other.is_regression.cmp(&one.is_regression).then(size(other).total_cmp(&size(one)))
    });
    let mut table =
        Table::new().texts(["Contender", "On"]).figures(["Before", "After", "Time", "Instructions"]);
    for change in changes.iter().take(MOST_ROWS) {
        let [before, after] = [0, 1].map(|side| Entry::from(change.times.map(|times| times.0[side])));
        let (name, ratio) =
            (format!("{}/{}", change.problem, change.name), change.times.map(|times| times.1));
        table.push([
            name.into(),
            (*change.place).into(),
            before,
            after,
            ratio.into(),
            change.instruction_ratio.map(Entry::times).into(),
        ]);
    }
    let more = changes
        .len()
        .checked_sub(MOST_ROWS + 1)
        .map(|more| Block::text(format!("{} more changed less.", more + 1)));
    (!changes.is_empty()).then(|| table.into_block()).into_iter().chain(more).collect()
}

pub fn blocks(found: &Comparison) -> Vec<Block> {
    let mut blocks = table(found);
    for (title, lines) in [
        ("Regressions", &found.regressions),
        ("Improvements", &found.improvements),
        ("No verdict", &found.unjudged),
        ("Other changes", &found.other),
    ] {
        blocks
            .extend(Block::list(lines.clone()).into_iter().flat_map(|list| [Block::heading(3, title), list]));
    }
    blocks.push(Block::text(format!(
        "{} in {} and {}.",
        counted(found.regressions.len(), "regression"),
        counted(found.times_compared, "time"),
        counted(found.counts_compared, "instruction count")
    )));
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
