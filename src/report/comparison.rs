//! What changed between two runs.

use super::Block;
use crate::record::text::counted;
use crate::stats::compare::Comparison;

pub fn blocks(found: &Comparison) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (title, lines) in [
        ("Regressions", &found.regressions),
        ("Improvements", &found.improvements),
        ("No verdict", &found.unjudged),
        ("Other changes", &found.other),
    ] {
        blocks
            .extend(Block::list(lines.clone()).into_iter().flat_map(|list| [Block::heading(2, title), list]));
    }
    blocks.push(Block::text(format!(
        "{} in {} and {}.",
        counted(found.regressions.len(), "regression"),
        counted(found.times_compared, "time"),
        counted(found.counts_compared, "instruction count")
    )));
    blocks
}
