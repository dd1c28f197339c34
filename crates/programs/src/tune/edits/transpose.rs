//! Two dimensions of a table change places, so that a loop walks along a row and not down a column.
//!
//! The table must be used one cell at a time, and the order of its indices must not matter. Nested
//! vectors are made flat too: otherwise one long row would become as many vectors as it has cells.

use super::table::{Cell, Table, ensure_pure, index, new_layout, surroundings};
use super::{Cures, Proposal, Splice, flat};
use crate::tune::code::{Code, Doubt, Node};
use itertools::Itertools;

pub fn find(code: &Code) -> Vec<Proposal> {
    let tables = Table::all(code).filter(|table| table.dimensions.len() > 1);
    tables
        .map(|table| {
            let title = format!("swap the dimensions of `{}`", table.name.text());
            Proposal {
                cures: Cures::Strides,
                ..new_layout(std::slice::from_ref(&table), title, rewrite(code, &table), None)
            }
        })
        .collect()
}

fn rewrite(code: &Code, table: &Table<'_>) -> Result<Vec<Splice>, Doubt> {
    let (cells, last) = (table.cells(None)?, table.dimensions.len() - 1);
    // The dimension along which loops most often walk goes last.
    let first = if table.is_array() { 0 } else { last - 1 };
    let other =
        (first..last).max_by_key(|&at| cells.iter().filter(|cell| walks(cell, at)).count()).unwrap_or(0);
    let indices = cells.iter().map(|cell| cell.iter().copied().map(index).collect_vec());
    let mut splices =
        if table.is_array() { Vec::new() } else { flat::rewrite(code, std::slice::from_ref(table))? };
    for all in indices.chain([table.dimensions.clone()]) {
        all.iter().copied().chain(table.fill).try_for_each(ensure_pure)?;
        let [one, two] = [other, last].map(|at| surroundings(all[at]));
        // In `up[up[v][k]][k]`, the index that has a cell in it stays, so that the cell can be changed too.
        if other + 1 == last && all[other].tokens().any(|word| word.text() == table.name.text()) {
            splices.push(Splice::Text(one.end..two.end, String::new()));
            splices.push(Splice::Template(one.start..one.start, "@][".to_owned(), two));
        } else {
            splices.push(Splice::Template(one.clone(), "@".to_owned(), two.clone()));
            splices.push(Splice::Template(two, "@".to_owned(), one));
        }
    }
    Ok(splices)
}

/// Whether the innermost loop around a cell steps its index in this dimension.
fn walks(cell: &Cell<'_>, dimension: usize) -> bool {
    let step = cell[0].inside("for_statement").and_then(|around| around.field("update"));
    let mut stepped = step.into_iter().flat_map(Node::tokens).filter(|word| word.is("identifier"));
    stepped.any(|counter| index(cell[dimension]).tokens().any(|word| word.text() == counter.text()))
}
