//! A run record as terminal text, Markdown, HTML, CSV and JSON. The same record always gives the
//! same bytes.

mod answers;
mod bencher;
pub mod canvas;
mod changes;
mod charts;
pub mod comparison;
mod csv;
pub mod document;
mod factors;
pub mod folder;
mod growth;
mod head_to_head;
mod html;
mod inputs;
pub mod json;
pub mod lines;
pub mod markdown;
pub mod matrix;
mod memory;
mod method;
mod ranking;
mod shares;
pub mod terminal;
#[cfg(test)]
mod tests;
mod verdict;

pub use document::{Block, Entry, Table};

use constlab_measure::record::{Kind, Record};
use constlab_measure::stats::Findings;
use constlab_measure::stats::compare::{Thresholds, compare_sides};

const CHART_FOLDER: &str = "charts";
pub const TITLE: &str = "constlab report";

pub struct Report<'a> {
    pub record: &'a Record,
    pub findings: Vec<Findings<'a>>,
}

impl<'a> Report<'a> {
    pub fn of(record: &'a Record) -> Self {
        Self { record, findings: record.problems.iter().map(Findings::of).collect() }
    }

    /// The answers come first, and what few readers need is folded away.
    fn document(&self) -> Vec<Block> {
        let kind = self.record.kind;
        let mut blocks = vec![Block::heading(1, TITLE)];
        blocks.extend(self.warnings());
        if let Some(found) = compare_sides(&self.findings, Thresholds::default()) {
            blocks.extend([Block::heading(2, "The sides")].into_iter().chain(comparison::table(&found)));
        }
        blocks.extend(answers::leads(&self.findings));
        blocks.extend(answers::section(&self.findings));
        blocks.extend(answers::lines(&self.findings));
        blocks.extend(answers::details(&self.findings));
        for findings in &self.findings {
            blocks.extend([Block::heading(2, &findings.run.name), Block::text(&findings.run.title)]);
            blocks.extend(ranking::section(kind, findings));
            blocks.extend(factors::section(findings));
            blocks.extend(shares::section(findings, &self.findings));
            blocks.extend(matrix::section(findings.run, usize::MAX));
            blocks.extend(head_to_head::section(findings));
            blocks.extend(Block::folded("Time on each input", inputs::section(kind, findings)));
            blocks.extend(Block::folded("What each change bought", changes::section(findings)));
            blocks.extend(Block::folded("Growth with n", growth::section(findings)));
            blocks.extend(Block::folded("Memory and the judge's limits", memory::section(kind, findings)));
            blocks.extend(ranking::smaller_sizes(kind, findings));
        }
        blocks.extend(method::section(self.record));
        blocks
    }

    /// What a run prints when it ends. The answers come last, where they stay on the screen.
    pub fn brief(&self) -> Vec<Block> {
        let mut blocks: Vec<_> =
            self.findings.iter().flat_map(|findings| ranking::brief(self.record.kind, findings)).collect();
        blocks.extend(self.findings.iter().flat_map(factors::brief));
        blocks.extend(self.findings.iter().flat_map(|findings| shares::section(findings, &self.findings)));
        blocks.extend(self.warnings());
        blocks.extend(self.findings.iter().flat_map(head_to_head::of_the_only_two));
        blocks.extend(
            self.findings.iter().flat_map(|findings| matrix::section(findings.run, matrix::MOST_BRIEF_TESTS)),
        );
        blocks.extend(answers::section(&self.findings));
        blocks
    }

    pub fn warnings(&self) -> Vec<Block> {
        let older = self.record.is_measured_the_older_way().then_some(method::OLDER_WAY);
        older.into_iter().chain(self.record.notes.iter().map(String::as_str)).map(Block::warning).collect()
    }
}

fn noun(kind: Kind) -> &'static str {
    if kind == Kind::Variants { "Variant" } else { "Program" }
}

fn memory_title(kind: Kind) -> &'static str {
    if kind == Kind::Variants { "Peak heap" } else { "Peak memory" }
}
