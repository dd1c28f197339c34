//! What each change bought: every variant against its parent.

use super::charts;
use super::document::{Block, Entry, Table};
use super::head_to_head::{OTHER_PATH_NOTE, mixes_paths, ratio, title};
use constlab_measure::record::units::grouped;
use constlab_measure::stats::{Findings, Measure};

const MEASURES: [Measure; 5] = [
    Measure::Instructions,
    Measure::FirstLevelMisses,
    Measure::BranchMisses,
    Measure::PageFaults,
    Measure::Memory,
];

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
    let steps: Vec<_> = changes.iter().map(|(_, pair)| (pair.names()[1], pair.time)).collect();
    let mut blocks = vec![
        Block::text("Each figure is the variant's worst case over its parent's, so below 1 is a gain."),
        charts::ladder(&findings.run.name, &steps),
        table.into_block(),
    ];
    blocks.extend(changes.iter().any(|(_, pair)| mixes_paths(pair)).then(|| Block::text(OTHER_PATH_NOTE)));
    blocks
}
