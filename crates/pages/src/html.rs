//! A document as one page with nothing to fetch. Its script only adds to what it shows without one.

use constlab_measure::record::text::excerpt;
use constlab_report::TITLE;
use constlab_report::document::{Block, Pair, Table};
use maud::{DOCTYPE, Markup, PreEscaped, html};

/// A table with more columns becomes a card for each row on a phone.
const MOST_NARROW_COLUMNS: usize = 4;
/// So does one whose columns' longest words are longer than this together. No shorter word is broken.
const MOST_NARROW_CHARS: usize = 36;
/// Even escaped, the title then ends within the bytes by which the lab knows its own pages.
const MOST_SUBJECT_CHARS: usize = 48;

pub fn render(blocks: &[Block]) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (subject(blocks)) (TITLE) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                main { (sections(blocks)) }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string() + "\n"
}

/// What tells one tab from another: the parts that have a ranking or a profile, and who comes first in each.
fn subject(blocks: &[Block]) -> String {
    let parts =
        blocks.chunk_by(|_, next| !matches!(next, Block::Heading { level: 2, .. })).filter_map(|part| {
            let Block::Heading { text, .. } = &part[0] else { return None };
            let mut unfolded = part.iter().flat_map(|block| match block {
                Block::Folded { blocks, .. } => &blocks[..],
                _ => std::slice::from_ref(block),
            });
            let ranking = unfolded.find_map(|block| match block {
                Block::Table(table) if table.name_column > 0 => Some(table),
                _ => None,
            })?;
            let names = ranking.rows.iter().take(2).map(|row| &*row[ranking.name_column].text);
            Some(match ranking.columns[ranking.name_column].is_code {
                true => text.clone(),
                false => format!("{text}: {}", Vec::from_iter(names).join(", ")),
            })
        });
    let subject = excerpt(&Vec::from_iter(parts).join("; "), MOST_SUBJECT_CHARS);
    if subject.is_empty() { subject } else { subject + " – " }
}

/// A filter works on one section.
fn sections(blocks: &[Block]) -> Markup {
    let parts = || blocks.chunk_by(|_, next| !matches!(next, Block::Heading { level: 2, .. })).enumerate();
    html! {
        @for (place, part) in parts() {
            section id={ "part" (place) } {
                (sequence(part))
                @if place == 0 {
                    nav { @for (place, part) in parts() {
                        @if let Block::Heading { level: 2, text } = &part[0] { a href={ "#part" (place) } { (text) } " " }
                    } }
                }
            }
        }
    }
}

fn sequence(blocks: &[Block]) -> Markup {
    html! {
        @for block in blocks {
            "\n"
            @match block {
                Block::Heading { level: 1, text } => h1 { (text) },
                Block::Heading { level: 2, text } => h2 { (text) },
                Block::Heading { level: 3, text } => h3 { (text) },
                Block::Heading { text, .. } => h4 { (text) },
                Block::Text(text) => p { (text) },
                Block::Warning(text) => p.warning { strong { "Warning." } " " (text) },
                Block::List(items) => ul { @for item in items { li { (item) } } },
                Block::Command(command) => pre { code { (command) } },
                Block::Links(links) => ul { @for (text, file) in links { li { a href=(file) { (text) } } } },
                Block::Chart(chart) => figure.wide[chart.is_wide] { (PreEscaped(&chart.svg)) },
                Block::Folded { title, blocks } => details { summary { (title) } (sequence(blocks)) },
                Block::Picker { names, pairs } => (picker(names, pairs)),
                Block::Table(content) => (table(content)),
            }
        }
    }
}

fn picker(names: &[String], pairs: &[Pair]) -> Markup {
    html! {
        details.picker hidden {
            summary { "Head to head: pick any two" }
            p {
                @for side in ["One", "The other"] {
                    label { (side) " " select autocomplete="off" { @for name in names { option { (name) } } } } " "
                }
            }
            div aria-live="polite" {}
            @for pair in pairs {
                template data-pair={ (pair.places.0) " " (pair.places.1) } { (sequence(&pair.blocks)) }
            }
        }
    }
}

fn table(table: &Table) -> Markup {
    let longest_word = |text: &str| text.split(' ').map(|word| word.chars().count()).max().unwrap_or(0);
    let widths =
        table.columns.iter().enumerate().filter(|(_, column)| !column.is_code).map(|(place, column)| {
            table
                .rows
                .iter()
                .map(|row| longest_word(&row[place].text))
                .fold(longest_word(&column.title), usize::max)
        });
    let is_wide = table.columns.len() > MOST_NARROW_COLUMNS || widths.sum::<usize>() > MOST_NARROW_CHARS;
    let class = |place: usize, more: &[Option<&str>]| {
        let own = [
            table.columns[place].is_figure.then_some("figure"),
            (place == table.name_column).then_some("name"),
        ];
        let names: Vec<_> = own.iter().chain(more).flatten().copied().collect();
        (!names.is_empty()).then(|| names.join(" "))
    };
    html! {
        div.scroll tabindex="0" {
            table.(if table.is_fixed { "fixed" } else { "sortable" }).wide[is_wide] {
                thead { tr {
                    @for (place, column) in table.columns.iter().enumerate() {
                        th scope="col" class=[class(place, &[])] { (column.title) }
                    }
                } }
                tbody { @for row in &table.rows { "\n" tr {
                    @for (place, (column, entry)) in table.columns.iter().zip(row).enumerate() {
                        @let heat = entry.heat.map(|step| format!("heat heat{step}"));
                        @let more = [column.is_code.then_some("code"), entry.is_strong.then_some("strong"), heat.as_deref()];
                        td class=[class(place, &more)]
                            data-title=[is_wide.then_some(&column.title)]
                            data-value=[entry.value.filter(|_| !table.is_fixed)]
                        {
                            (entry.text)
                            @if !entry.meaning.is_empty() { small { (entry.meaning) } }
                        }
                    }
                } } }
            }
        }
    }
}
