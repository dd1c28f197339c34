//! Any two contenders, head to head.

use super::growth;
use constlab_measure::record::text::printable;
use constlab_measure::stats::Findings;
use constlab_report::Block;
use constlab_report::document::Pair;
use constlab_report::head_to_head::{blocks, of_the_only_two};

/// Every pair is on the page in both orders, so their number must be bounded.
const MOST_TO_PICK_FROM: usize = 32;

pub fn section(findings: &Findings<'_>) -> Vec<Block> {
    let mut names = Vec::new();
    for standing in findings.fits.iter().flat_map(|fit| fit.ranking()) {
        if !names.contains(&standing.name) && names.len() < MOST_TO_PICK_FROM {
            names.push(standing.name);
        }
    }
    if names.len() <= 2 {
        return of_the_only_two(findings);
    }
    let mut pairs = Vec::new();
    for first in 0..names.len() {
        for second in (0..names.len()).filter(|&second| second != first) {
            if let Some(pair) = findings.head_to_head(names[first], names[second]) {
                let mut blocks = blocks(findings, &pair);
                blocks.splice(1..1, growth::leads(findings, &pair.names()));
                pairs.push(Pair { places: (first, second), blocks });
            }
        }
    }
    vec![Block::Picker { pairs, names: names.into_iter().map(printable).collect() }]
}
