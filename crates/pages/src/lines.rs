//! Tables of source lines, and where the time moved between two contenders.

use constlab_measure::record::text::excerpt;
use constlab_measure::record::units::Nanos;
use constlab_measure::record::{Difference, Moved};
use constlab_report::document::{Block, Table};

/// Rows under this share are left out of the short tables.
pub const LEAST_SHARE: f64 = 0.01;
pub const MOST_ROWS: usize = 12;
const CODE_WIDTH: usize = 64;

pub fn section(difference: &Difference) -> Vec<Block> {
    let ([first, second], [before, after]) = (&difference.names, difference.times);
    let mut blocks = vec![Block::heading(2, "Where the time moved")];
    blocks.push(Block::text(format!(
        "From {first} at {before} to {second} at {after}. These times come from the samples; to learn \
         whether a small difference is real, race the two."
    )));
    blocks.extend(table(difference, &difference.lines, "Source"));
    blocks.extend(table(difference, &difference.functions, "Function"));
    blocks
}

/// For a question of the main report. An edit moves work among neighbouring lines, so they are added up by file.
pub fn of_contrast(difference: &Difference) -> Vec<Block> {
    let [first, second] = &difference.names;
    let mut files: Vec<Moved> = Vec::new();
    for line in &difference.lines {
        let file = line.places.iter().flatten().next().map_or(&*line.text, |(file, _)| file);
        let name = file.rsplit('/').next().unwrap_or(file);
        match files.iter_mut().find(|one| one.text == name) {
            Some(one) => one.times = [0, 1].map(|side| Nanos(one.times[side].0 + line.times[side].0)),
            None => files.push(Moved { text: name.to_owned(), places: [None, None], times: line.times }),
        }
    }
    let title =
        Block::heading(4, format!("Where the time moved from {first} to {second}, on {}", difference.input));
    table(difference, &files, "File").map_or(Vec::new(), |table| vec![title, table])
}

/// With a row for the rest, so that the changes add up to the gap. None if nothing changed by much.
fn table(difference: &Difference, all: &[Moved], title: &str) -> Option<Block> {
    let least = LEAST_SHARE * difference.times[0].0.max(difference.times[1].0);
    let mut rows =
        Vec::from_iter(all.iter().take(MOST_ROWS).filter(|moved| moved.change().abs() >= least).cloned());
    if rows.is_empty() {
        return None;
    }
    let rest = [0, 1]
        .map(|side| Nanos(difference.times[side].0 - rows.iter().map(|row| row.times[side].0).sum::<f64>()));
    for (text, times) in [("the rest", rest), ("in all", difference.times)] {
        rows.push(Moved { text: text.to_owned(), places: [None, None], times });
    }
    let [first, second] = &difference.names;
    let mut table = fixed_table().figures(["Change", first, second]).code(title).texts(["Line"]);
    for moved in &rows {
        let change =
            format!("{}{}", if moved.change() < 0.0 { '−' } else { '+' }, Nanos(moved.change().abs()));
        let [before, after] =
            moved.times.map(|time| if time.0 > 0.0 { time.to_string() } else { "–".to_owned() });
        let mut places =
            Vec::from_iter(moved.places.iter().flatten().map(|(file, line)| file_and_line(file, *line)));
        places.dedup();
        let text = if places.is_empty() { brief_name(&moved.text) } else { &moved.text };
        table.push([change, before, after, code(text), places.join(", ")]);
    }
    Some(table.into_block())
}

/// Its rows are already in the order that matters.
pub fn fixed_table() -> Table {
    Table { is_fixed: true, ..Table::new() }
}

pub fn file_and_line(file: &str, line: u32) -> String {
    format!("{}:{line}", file.rsplit('/').next().unwrap_or(file))
}

pub fn code(text: &str) -> String {
    excerpt(text, CODE_WIDTH)
}

/// The last two parts of a path, such as `BTreeMap::entry` or `std::sort`.
pub fn brief_name(function: &str) -> &str {
    let start = function.rmatch_indices("::").nth(1).map_or(0, |(at, _)| at + 2);
    &function[start..]
}
