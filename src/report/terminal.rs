//! A document as plain text.

use super::document::{Block, Table};
use comfy_table::{CellAlignment, presets};

pub fn render(blocks: &[Block]) -> String {
    let texts = blocks.iter().filter_map(|block| match block {
        Block::Heading { text, .. } | Block::Text(text) => Some(format!("{text}\n")),
        Block::Warning(text) => Some(format!("Warning: {text}\n")),
        Block::List(items) => Some(items.iter().map(|item| format!("- {item}\n")).collect()),
        Block::Table(table) => Some(render_table(table)),
        Block::Command(command) => Some(format!("  {command}\n")),
        Block::Chart(_) | Block::Links(_) | Block::Folded { .. } | Block::Picker { .. } => None,
    });
    texts.collect::<Vec<_>>().join("\n")
}

fn render_table(table: &Table) -> String {
    let mut text = comfy_table::Table::new();
    text.load_style(presets::NOTHING).set_header(table.columns.iter().map(|column| &column.title));
    text.add_rows(table.rows.iter().map(|row| row.iter().map(|entry| &entry.text).collect::<Vec<_>>()));
    for (column, ours) in text.column_iter_mut().zip(&table.columns) {
        column.set_cell_alignment(if ours.is_figure { CellAlignment::Right } else { CellAlignment::Left });
    }
    text.trim_fmt() + "\n"
}
