//! What each change bought: every variant against its parent.

use super::charts;
use constlab_measure::record::units::grouped;
use constlab_measure::stats::{Findings, Measure};
use constlab_report::document::{Block, Entry, Table};
use constlab_report::head_to_head::{OTHER_PATH_NOTE, mixes_paths, ratio, title};

const MEASURES: [Measure; 3] = [Measure::Instructions, Measure::PageFaults, Measure::Memory];

pub fn section(findings: &Findings<'_>) -> Vec<Block> {
    let changes = findings.run.sound().filter_map(|contender| {
        let parent = contender.parent.as_ref()?;
        Some((&parent.change, findings.head_to_head(&parent.name, &contender.name)?))
    });
    let changes: Vec<_> = changes.collect();
    if changes.is_empty() {
        return Vec::new();
    }
    let mut table =
        Table::new().texts(["Variant", "Parent"]).figures(["n", "Time"]).figures(MEASURES.map(title));
    for (change, pair) in &changes {
        let [parent, variant] = pair.names();
        let n = pair.fit.board.n.map(|n| Entry::figure(grouped(n as u64), n as f64));
        let start = [Entry::from(variant).meaning(change), parent.into(), n.into(), pair.time.into()];
        table.push(start.into_iter().chain(MEASURES.map(|measure| ratio(pair, measure))));
    }
    let steps: Vec<_> = changes.iter().map(|(_, pair)| (pair.names()[1].to_owned(), pair.time)).collect();
    let mut blocks = vec![
        Block::text(
            "Each time is the variant's worst case over its parent's, so below 1 is a gain. The two are counted on one input, at a smaller size if either is slow.",
        ),
        charts::ratios(
            &findings.run.name,
            "changes",
            &format!("{}: time over the parent's", findings.run.name),
            &steps,
        ),
        table.into_block(),
    ];
    blocks.extend(changes.iter().any(|(_, pair)| mixes_paths(pair)).then(|| Block::text(OTHER_PATH_NOTE)));
    blocks
}

/// None without a grid.
pub fn factor_chart(findings: &Findings<'_>) -> Option<Block> {
    let grid = findings.grid()?;
    let mut rows = Vec::new();
    for factor in grid.factors() {
        rows.extend(factor.levels.iter().map(|(level, ratio)| (format!("{} {level}", factor.name), *ratio)));
    }
    let name = &findings.run.name;
    (!rows.is_empty())
        .then(|| charts::ratios(name, "factors", &format!("{name}: time over the best level's"), &rows))
}
