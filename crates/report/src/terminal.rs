//! A document as plain text.

use super::document::{Block, Table};
use constlab_measure::record::CollectVec;
use unicode_width::UnicodeWidthStr;

pub fn render(blocks: &[Block]) -> String {
    let texts = blocks.iter().filter_map(|block| match block {
        Block::Heading { text, .. } | Block::Text(text) => Some(format!("{text}\n")),
        Block::Warning(text) => Some(format!("Warning: {text}\n")),
        Block::List(items) => Some(items.iter().map(|item| format!("- {item}\n")).collect()),
        Block::Table(table) => Some(render_table(table)),
        Block::Command(command) => Some(format!("  {command}\n")),
        Block::Chart(_) | Block::Links(_) | Block::Folded { .. } | Block::Picker { .. } => None,
    });
    texts.collect_vec().join("\n")
}

fn render_table(table: &Table) -> String {
    let titles = table.columns.iter().map(|column| &*column.title).collect_vec();
    let mut rows = vec![titles];
    rows.extend(table.rows.iter().map(|row| row.iter().map(|entry| &*entry.text).collect_vec()));
    let mut lines = vec![String::new(); rows.len()];
    for (place, column) in table.columns.iter().enumerate() {
        let width = rows.iter().map(|row| row[place].width()).max().unwrap_or(0);
        for (line, row) in lines.iter_mut().zip(&rows) {
            let (text, padding) = (row[place], " ".repeat(width - row[place].width()));
            *line +=
                &if column.is_figure { format!(" {padding}{text} ") } else { format!(" {text}{padding} ") };
        }
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}
