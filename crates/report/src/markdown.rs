//! A document as GitHub's Markdown.

use super::CHART_FOLDER;
use super::document::{Block, Entry, Table};
use constlab_measure::record::CollectVec;

pub fn render(blocks: &[Block]) -> String {
    blocks.iter().map(render_block).filter(|text| !text.is_empty()).collect_vec().join("\n")
}

fn render_block(block: &Block) -> String {
    match block {
        Block::Heading { level, text } => format!("{} {}\n", "#".repeat(*level), escaped(text)),
        Block::Text(text) => format!("{}\n", line(text)),
        Block::Warning(text) => format!("> **Warning.** {}\n", escaped(text)),
        Block::List(items) => items.iter().map(|item| format!("- {}\n", line(item))).collect(),
        Block::Table(table) => render_table(table),
        Block::Chart(chart) => format!("![{}]({CHART_FOLDER}/{})\n", escaped(&chart.title), chart.file),
        Block::Command(command) => format!("    {command}\n"),
        Block::Links(links) => links.iter().map(|(text, file)| format!("- [{text}]({file})\n")).collect(),
        Block::Picker { .. } => String::new(),
        Block::Folded { title, blocks } => {
            format!("<details><summary>\n\n{}\n\n</summary>\n\n{}\n</details>\n", line(title), render(blocks))
        }
    }
}

fn render_table(table: &Table) -> String {
    let row = |entries: Vec<String>| format!("| {} |\n", entries.join(" | "));
    let entry = |entry: &Entry| {
        if entry.is_strong { format!("**{}**", escaped(&entry.text)) } else { escaped(&entry.text) }
    };
    // Meanings get a column of their own, at the end.
    let meaning = |entries: &[Entry]| escaped(&entries[table.name_column].meaning);
    let has_meanings = table.rows.iter().any(|entries| !meaning(entries).is_empty());
    let titles = table.columns.iter().map(|column| escaped(&column.title));
    let rules = table.columns.iter().map(|column| if column.is_figure { "--:" } else { ":--" }.to_owned());
    let mut text = row(titles.chain(has_meanings.then(|| "What it is".to_owned())).collect_vec());
    text += &row(rules.chain(has_meanings.then(|| ":--".to_owned())).collect_vec());
    for entries in &table.rows {
        text += &row(entries.iter().map(entry).chain(has_meanings.then(|| meaning(entries))).collect_vec());
    }
    text
}

fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for character in text.chars() {
        match character {
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' | '@' => {
                safe.extend(['\\', character])
            }
            _ => safe.push(character),
        }
    }
    safe.replace("://", "\\://")
}

/// At the start of a line, text could also open a list or a code block.
fn line(text: &str) -> String {
    let mut safe = escaped(text.trim_start());
    let after_digits = safe.find(|character: char| !character.is_ascii_digit()).unwrap_or(0);
    if safe[after_digits..].starts_with(['-', '+', '=', '.', ')']) {
        safe.insert(after_digits, '\\');
    }
    safe
}
