//! What a run prints and stores: its record as tables, sentences and JSON, and its folder.
//!
//! A report is a list of blocks of plain text, which each format escapes.
//!
//! ```
//! use constlab_report::{Table, terminal};
//!
//! let mut table = Table::new().texts(["Variant"]).figures(["Time"]);
//! table.push(["fast", "1 ms"]);
//! assert_eq!(terminal::render(&[table.into_block()]), " Variant  Time\n fast     1 ms\n");
//! ```
//!
//! | Module | Job |
//! |:--|:--|
//! | [`document`] | Blocks and tables |
//! | [`ranking`], [`answers`], [`factors`], `matrix`, [`comparison`] | A section each |
//! | [`head_to_head`], [`verdict`] | Two contenders, in figures and in words |
//! | [`terminal`], [`markdown`], [`json`], `bencher` | The formats |
//! | [`folder`] | A run's folder, which holds none of the user's paths and replaces none of their files |

pub mod answers;
mod bencher;
pub mod comparison;
pub mod document;
pub mod factors;
pub mod folder;
pub mod head_to_head;
pub mod json;
pub mod markdown;
#[cfg(feature = "details")]
pub mod matrix;
mod notes;
pub mod ranking;
pub mod terminal;
pub mod verdict;

pub use document::{Block, Entry, Table};

use constlab_measure::record::{CollectVec, Kind, Record};
use constlab_measure::stats::Findings;

const OLDER_WAY: &str = "This was measured the older way, which left out a variant's slowest calls, and ran long ones one after the other.";
const CHART_FOLDER: &str = "charts";
pub const TITLE: &str = "constlab report";

pub struct Report<'a> {
    pub record: &'a Record,
    pub findings: Vec<Findings<'a>>,
}

impl<'a> Report<'a> {
    pub fn of(record: &'a Record) -> Self {
        Self { record, findings: record.problems.iter().map(Findings::of).collect_vec() }
    }

    /// Another harness's benchmarks come after these, and are only compared between sides.
    pub fn ranked(&self) -> &[Findings<'a>] {
        &self.findings[..self.findings.partition_point(|findings| findings.run.harness.is_none())]
    }

    /// What a run prints when it ends. The answers come last, where they stay on the screen.
    pub fn brief(&self) -> Vec<Block> {
        let mut blocks = self
            .ranked()
            .iter()
            .flat_map(|findings| ranking::brief(self.record.kind, findings))
            .collect_vec();
        for findings in &self.findings {
            let factors = factors::section(findings);
            if !factors.is_empty() {
                blocks.push(Block::heading(3, format!("What each factor of {} costs", findings.run.name)));
                blocks.extend(factors);
            }
        }
        blocks.extend(self.warnings());
        blocks.extend(self.findings.iter().flat_map(head_to_head::of_the_only_two));
        #[cfg(feature = "details")]
        blocks.extend(
            self.findings.iter().flat_map(|findings| matrix::section(findings.run, matrix::MOST_BRIEF_TESTS)),
        );
        blocks.extend(answers::brief(&self.findings));
        blocks
    }

    pub fn warnings(&self) -> Vec<Block> {
        let older = self.record.is_measured_the_older_way().then_some(OLDER_WAY);
        older
            .into_iter()
            .chain(self.record.notes.iter().map(String::as_str))
            .map(Block::warning)
            .collect_vec()
    }
}

pub fn noun(kind: Kind) -> &'static str {
    if kind == Kind::Variants { "Variant" } else { "Program" }
}

pub fn memory_title(kind: Kind) -> &'static str {
    if kind == Kind::Variants { "Peak heap" } else { "Peak memory" }
}
