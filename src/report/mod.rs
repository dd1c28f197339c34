//! Turns a run record into files. The same record always gives the same bytes.

mod canvas;
mod changes;
mod charts;
mod csv;
mod document;
mod growth;
mod html;
mod markdown;
mod method;
mod ranking;
mod summary;
pub mod terminal;

pub use document::{Block, Table};

use crate::console::tell;
use crate::files::write_atomically;
use crate::record::{ProblemRun, Record};
use anyhow::{Context, Result};
use std::path::Path;

const CHART_FOLDER: &str = "charts";

/// Fails now, rather than after a long run, if the report could not be written.
pub fn prepare(folder: &Path) -> Result<()> {
    let writable = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    writable.map(drop).with_context(|| format!("cannot write to {}", folder.display()))
}

/// Writes `run.json` and everything that is made from it.
pub fn write(record: &Record, folder: &Path) -> Result<()> {
    write_atomically(&folder.join("run.json"), serde_json::to_string(record)? + "\n")?;
    rewrite(record, folder)
}

/// Writes what is made from the record, for a folder that has it already.
pub fn rewrite(record: &Record, folder: &Path) -> Result<()> {
    let blocks = document(record)?;
    let mut files = vec![
        (folder.join("report.md"), markdown::render(&blocks)),
        (folder.join("index.html"), html::render(&blocks)?),
        (folder.join("cells.csv"), csv::render(record)?),
    ];
    files.extend(blocks.iter().filter_map(|block| match block {
        Block::Chart(chart) => Some((folder.join(CHART_FOLDER).join(&chart.file), chart.svg.clone())),
        _ => None,
    }));
    files.iter().try_for_each(|(path, content)| write_atomically(path, content))?;
    tell(format_args!("wrote {}", folder.join("index.html").display()));

    for path in folder.join(CHART_FOLDER).read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
    {
        let is_stale = files.iter().all(|(written, _)| *written != path);
        if is_stale && std::fs::read_to_string(&path).is_ok_and(|text| text.contains(canvas::MARK)) {
            std::fs::remove_file(&path)?;
        }
    }
    Ok(())
}

fn document(record: &Record) -> Result<Vec<Block>> {
    let mut blocks = vec![Block::heading(1, "constlab report")];
    blocks.extend(summary::verdict(record));
    for run in &record.problems {
        blocks.extend([Block::heading(2, &run.name), Block::text(&run.title)]);
        blocks.extend(problem_sections(record, run)?);
    }
    blocks.extend(method::section(record));
    Ok(blocks)
}

fn problem_sections(record: &Record, run: &ProblemRun) -> Result<Vec<Block>> {
    let mut blocks = ranking::main_section(record.kind, run)?;
    blocks.extend(changes::section(run)?);
    blocks.extend(changes::questions(run));
    blocks.extend(growth::section(run)?);
    blocks.extend(ranking::memory_section(record.kind, run)?);
    blocks.extend(ranking::appendix(record.kind, run));
    Ok(blocks)
}

/// What a run prints when it ends.
pub fn brief(record: &Record) -> Vec<Block> {
    let mut blocks = Vec::new();
    for run in &record.problems {
        if let Some(board) = run.boards.first() {
            blocks.push(Block::heading(2, format!("{}: worst case {}", run.name, board.place())));
            blocks.extend(ranking::table_with_notes(record.kind, run, board));
        }
        blocks.push(Block::text(summary::winner(run)));
        blocks.extend(summary::noise_floor(run));
    }
    blocks.extend(record.notes.iter().map(Block::warning));
    blocks
}
