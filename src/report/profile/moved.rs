//! Where the time moved between two contenders.

use super::{LEAST_SHARE, MOST_ROWS, code, file_and_line};
use crate::model::profile::{Difference, Moved};
use crate::model::units::Nanos;
use crate::report::document::{Block, Table};

pub(super) fn section(difference: &Difference) -> Vec<Block> {
    let ([first, second], [before, after]) = (&difference.names, difference.times);
    let mut blocks = vec![Block::heading(2, "Where the time moved")];
    blocks.push(Block::text(format!(
        "From {first} at {before} to {second} at {after}. These times come from the samples; to learn \
         whether a small difference is real, race the two."
    )));
    blocks.extend(moved_lines(difference, MOST_ROWS));
    blocks.extend(table(difference, &difference.functions, "Function", MOST_ROWS));
    blocks
}

/// None if no line changed by much.
pub fn moved_lines(difference: &Difference, most_rows: usize) -> Option<Block> {
    table(difference, &difference.lines, "Source", most_rows)
}

fn table(difference: &Difference, all: &[Moved], title: &str, most_rows: usize) -> Option<Block> {
    let least = LEAST_SHARE * difference.times[0].0.max(difference.times[1].0);
    let [first, second] = &difference.names;
    let mut table = Table::new().figures(["Change", first, second]).code([title]).texts(["Line"]);
    for moved in all.iter().take(most_rows).filter(|moved| moved.change().abs() >= least) {
        let change = format!("{}{}", if moved.change() < 0.0 { '−' } else { '+' }, Nanos(moved.change().abs()));
        let [before, after] = moved.times.map(|time| if time.0 > 0.0 { time.to_string() } else { "–".to_owned() });
        let mut places: Vec<_> = moved.places.iter().flatten().map(|(file, line)| file_and_line(file, *line)).collect();
        places.dedup();
        table.push([change, before, after, code(&moved.text), places.join(", ")]);
    }
    (!table.rows.is_empty()).then(|| table.into_block())
}
