//! A table that one loop fills row by row keeps only its last few rows, which stay in the cache.
//!
//! A row then holds what an earlier one left in it. Whether that matters is not proven, and so is the condition.

use super::table::{Cell, Table, index, new_layout, surroundings};
use super::{Cures, Proposal, Splice};
use crate::tune::code::{Access, Code, Node, among};
use constlab_profile::record::Cause;
use itertools::Itertools;

const LOOPS: &str = "for_statement for_range_loop while_statement do_statement";
const FUNCTIONS: &str = "function_definition lambda_expression";
/// A loop that looks further back is no recurrence over rows.
const MOST_ROWS: i64 = 8;

/// A cell's first index, such as `i - 1`.
struct Row<'a> {
    index: Node<'a>,
    /// None for a constant.
    variable: Option<Node<'a>>,
    offset: i64,
    is_read: bool,
}

pub fn find(code: &Code) -> Vec<Proposal> {
    Table::all(code).filter(|table| table.dimensions.len() > 1).filter_map(proposal).collect()
}

fn proposal(table: Table<'_>) -> Option<Proposal> {
    let cells = table.cells(None).ok()?;
    let rows: Vec<_> = cells.iter().map(Row::of).collect::<Option<_>>()?;
    let kept = rows_to_keep(&rows)?;

    let mut splices = vec![Splice::Text(surroundings(table.dimensions[0]), kept.to_string())];
    for row in rows.iter().filter(|row| row.variable.is_some() || row.offset >= kept) {
        let wrapped = if row.index.is("binary_expression") { "(@)" } else { "@" };
        let bytes = surroundings(row.index);
        splices.push(Splice::Template(bytes.clone(), format!("{wrapped} & {}", kept - 1), bytes));
    }
    let title = format!("keep only {kept} rows of `{}`", table.name.text());
    let unproven = Err(table.name.doubt("a row of {} would start from an earlier one's values"));
    let layout = new_layout(&[table], title, Ok(splices), None);
    let change = layout
        .change
        .provided("the loop sets each cell before it reads it, and no older row is read", unproven);
    Some(Proposal { cures: Cures::Only(&[Cause::CacheMisses, Cause::PageFaults]), change, ..layout })
}

/// A power of two. None unless one loop reads the rows, near its counter, and all else is read from fixed ones.
fn rows_to_keep(rows: &[Row<'_>]) -> Option<i64> {
    let reading_loops = rows.iter().filter(|row| row.is_read).filter_map(Row::counting_loop);
    let filling = reading_loops.dedup().exactly_one().ok()?;
    let (counted, others): (Vec<_>, Vec<_>) =
        rows.iter().partition(|row| row.counting_loop() == Some(filling));
    let is_harmless =
        |row: &&Row<'_>| !filling.contains(row.index) && (!row.is_read || row.is_fixed(filling));
    // A loop around the filling one goes through its rows again, unless it is one over the test cases.
    let is_refilled = filling
        .inside("for_statement")
        .is_some_and(|outer| others.iter().all(|row| !outer.contains(row.index)));
    if is_refilled || !others.iter().all(is_harmless) {
        return None;
    }
    let (least, most) = counted.iter().map(|row| row.offset).minmax().into_option()?;
    let span = most - least + 1;
    (2..=MOST_ROWS).contains(&span).then(|| (span as u64).next_power_of_two() as i64)
}

impl<'a> Row<'a> {
    /// None for an index that is more than a variable and a constant.
    fn of(cell: &Cell<'a>) -> Option<Self> {
        let index = index(cell[0]);
        let number = |token: Node<'_>| token.text().parse::<i32>().ok().map(i64::from);
        let (variable, offset) = match index.tokens().collect_vec()[..] {
            [only] if only.is("identifier") => (Some(only), 0),
            [only] => (None, number(only)?),
            [name, sign, step] if name.is("identifier") && among(sign.text(), "+ -") => {
                (Some(name), if sign.text() == "+" { number(step)? } else { -number(step)? })
            }
            _ => return None,
        };
        let last = cell[cell.len() - 1];
        let is_stored = last.role() == "left" && last.parent().operator() == "=";
        Some(Self { index, variable, offset, is_read: !is_stored })
    }

    /// The loop around it that steps its variable by one.
    fn counting_loop(&self) -> Option<Node<'a>> {
        let variable = self.variable?;
        let steps_it = |around: &Node<'_>| {
            let update = around.field("update").filter(|update| update.is("update_expression"));
            update
                .and_then(|update| update.field("argument"))
                .is_some_and(|one| one.text() == variable.text())
        };
        let outwards = |node: &Node<'a>| node.inside("for_statement");
        std::iter::successors(outwards(&self.index), outwards).find(steps_it)
    }

    /// Whether it is one row, such as `n`, and no walk back through the table or answer to a query.
    fn is_fixed(&self, filling: Node<'_>) -> bool {
        let Some(variable) = self.variable else { return true };
        let own_loops = std::iter::successors(self.index.inside(LOOPS), |inner| inner.inside(LOOPS));
        let outermost = own_loops.take_while(|around| !around.contains(filling)).last();
        let may_change = |around: Node<'_>| {
            let mentions = variable.namesakes().filter(|word| around.contains(*word));
            let mut accesses = mentions.flat_map(|word| word.accesses_from(variable.value_type()));
            variable.resolve().is_none_or(|name| around.contains(name))
                || accesses.any(|(_, access)| access != Access::Read)
        };
        self.index.inside(FUNCTIONS) == filling.inside(FUNCTIONS) && !outermost.is_some_and(may_change)
    }
}
