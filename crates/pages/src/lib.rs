//! The full report of a run: a page that works offline, the same as Markdown with charts, and a CSV file.
//! The same record always gives the same bytes.
//!
//! ```
//! use constlab_report::Block;
//!
//! let files = constlab_pages::files_of(&[Block::text("1 < 2")]);
//! assert!(files.iter().all(|(_, text)| String::from_utf8_lossy(text).contains("1 &lt; 2")));
//! ```
//!
//! | Module | Job |
//! |:--|:--|
//! | `opening` | The first screen: what was measured, the answers and the winners |
//! | `picker`, `inputs`, `changes`, `growth`, `memory`, `shares` | What is folded away under each ranking |
//! | [`lines`] | Where the time moved between two contenders |
//! | `method` | The machine, and how the figures were taken |
//! | `charts`, `canvas`, `axis` | Charts as SVG |
//! | `html`, `csv` | The two formats |

mod axis;
mod canvas;
mod changes;
mod charts;
mod csv;
mod growth;
mod html;
mod inputs;
pub mod lines;
mod memory;
mod method;
mod opening;
mod picker;
mod shares;
#[cfg(test)]
mod tests;

use anyhow::Result;
use constlab_measure::record::Kind;
use constlab_measure::stats::Findings;
use constlab_measure::stats::compare::{Thresholds, compare_sides};
use constlab_report::folder::{self, Files, scrub};
use constlab_report::{Block, Report, TITLE, comparison, factors, markdown, matrix, ranking};

/// With several problems, a ranking of more rows than this is folded.
const MOST_OPEN_ROWS: usize = 8;

/// Everything that is made from the record.
pub fn files(report: &Report<'_>) -> Result<Files> {
    let mut files = files_of(&document(report));
    files.push((folder::CSV.into(), scrub::text(&csv::render(&report.findings)?).into()));
    Ok(files)
}

/// A document as Markdown with its charts, and as a page.
pub fn files_of(blocks: &[Block]) -> Files {
    let texts = [(folder::MARKDOWN, markdown::render(blocks)), (folder::PAGE, html::render(blocks))];
    let texts = texts.into_iter().map(|(name, text)| (name.into(), scrub::text(&text).into()));
    texts.chain(blocks.iter().flat_map(Block::charts).map(folder::chart_file)).collect()
}

/// The answers come first, and what few readers need is folded away.
fn document(report: &Report<'_>) -> Vec<Block> {
    let ranked = report.ranked();
    let mut blocks = vec![Block::heading(1, TITLE)];
    blocks.extend((!ranked.is_empty()).then(|| opening::introduction(report)));
    blocks.extend(report.warnings());
    if let Some(found) = compare_sides(&report.findings, Thresholds::default()) {
        blocks.push(Block::heading(2, "The comparison, at the default thresholds"));
        blocks.extend(comparison::blocks_with_rows(&found, usize::MAX));
    }
    blocks.extend(opening::answers(ranked));
    if !ranked.is_empty() {
        blocks.extend(opening::winners(ranked));
    }
    for findings in ranked {
        blocks.extend(problem(report.record.kind, findings, ranked));
    }
    blocks.extend(method::section(report.record));
    blocks
}

fn problem(kind: Kind, findings: &Findings<'_>, all: &[Findings<'_>]) -> Vec<Block> {
    let run = findings.run;
    let mut blocks = vec![Block::heading(2, &run.name), Block::text(&run.title)];
    if let Some(fit) = findings.fits.first() {
        let table = ranking::section(kind, findings);
        if all.len() > 1 && run.contenders.len() > MOST_OPEN_ROWS {
            let title = format!("The ranking of all {}, with each one's worst input", run.contenders.len());
            blocks.extend(Block::folded(title, table));
        } else {
            blocks.extend(table);
        }
        let standings = fit.ranking();
        if standings.len() > 1 {
            let chart = charts::ranking(&run.name, &fit.board.place(), &standings);
            blocks.extend(Block::folded("The ranking as a chart", vec![chart]));
        }
    }
    blocks.extend(matrix::section(run, usize::MAX));
    blocks.extend(picker::section(findings));
    blocks.extend(Block::folded("Time on each input", inputs::section(kind, findings)));
    blocks.extend(Block::folded("What each change bought", changes::section(findings)));
    let mut of_factors = factors::section(findings);
    of_factors.extend(changes::factor_chart(findings));
    blocks.extend(Block::folded("What each factor costs", of_factors));
    blocks.extend(Block::folded("Growth with n, and who overtakes whom", growth::section(findings)));
    blocks.extend(Block::folded("Share of the solver's time", shares::section(findings, all)));
    let limits = if run.judge.is_some() { "Memory and the judge's limits" } else { "Memory" };
    blocks.extend(Block::folded(limits, memory::section(kind, findings)));
    blocks.extend(ranking::of_the_skipped(kind, findings));
    blocks
}
