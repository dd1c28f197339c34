//! Nested vectors become one array, with no pointer to follow and no allocation for each row.
//!
//! The table must be used one cell at a time. Only its type changes, so `a[i][j]` stays as it is. Of more
//! than two dimensions, the last two are joined.

use super::declaration::with_new_type;
use super::table::{Table, new_layout};
use super::{Cures, Proposal, Splice, ensure_free, quoted};
use crate::tune::code::{Code, Doubt, Node, Type};
use constlab_profile::record::Cause;
use itertools::Itertools;

const PRELUDE: &str = "#include <vector>
template <class Nested> struct FlatTable {
    typedef typename Nested::value_type Row;
    std::size_t width;
    Row cells;
    FlatTable(std::size_t rows, const Row &row) : width(row.size()) {
        cells.reserve(rows * width);
        while (rows--) cells.insert(cells.end(), row.begin(), row.end());
    }
    typename Row::iterator operator[](std::size_t row) { return cells.begin() + row * width; }
    typename Row::const_iterator operator[](std::size_t row) const { return cells.begin() + row * width; }
};
";
const DEDUCTION_GUIDE: &str =
    "template <class Row> FlatTable(std::size_t, Row) -> FlatTable<std::vector<Row>>;\n";

pub fn find(code: &Code) -> Vec<Proposal> {
    let nested = Table::all(code).filter(|table| !table.is_array() && table.dimensions.len() > 1);
    // Most nested vectors are lists of neighbours or the like, which are worth no suggestion.
    let tables = nested.filter(|table| table.cells(None).is_ok()).collect_vec();
    let proposal = |group: &[Table<'_>]| {
        let title = format!("make {} flat", quoted(&group.iter().map(|table| table.name).collect_vec()));
        let cures = Cures::Only(&[Cause::CacheMisses, Cause::Allocation]);
        Proposal { cures, ..new_layout(group, title, rewrite(code, group), Some(group[0].dimensions.len())) }
    };
    tables.chunk_by(|one, next| one.declaration == next.declaration).map(proposal).collect()
}

/// `group` are of one declaration.
pub fn rewrite<'a>(code: &Code, group: &[Table<'a>]) -> Result<Vec<Splice>, Doubt> {
    ensure_free(code, "FlatTable")?;
    let names = group.iter().map(|table| table.name).collect_vec();
    let (outer, written) = (group[0].dimensions.len() - 2, group[0].declaration.field("type"));
    let is_plain = outer == 0 && written.is_some_and(|written| !is_deduced(written));
    if !is_plain && group[0].declaration.parts().any(|part| part.is(",")) {
        return Err(names[0].doubt("{} is not declared alone"));
    }
    let mut splices = with_new_type(&names, "FlatTable<@>", |written| flattened(written, outer))?;
    // The rows that it is filled with spell their types too.
    for level in 1..=outer {
        let call = group[0].dimensions[level].parent().parent();
        let maker = call.field("function").ok_or(call.doubt("{} is not understood"))?;
        splices.extend(flattened(maker, outer - level)?);
    }
    splices.insert(0, Splice::Prelude(PRELUDE));
    Ok(splices)
}

/// Of a type that has `outer` dimensions around the two to be joined.
fn flattened(written: Node<'_>, outer: usize) -> Result<Vec<Splice>, Doubt> {
    match (outer, is_deduced(written)) {
        (0, true) => Ok(vec![Splice::Prelude(DEDUCTION_GUIDE), Splice::instead(written, "FlatTable")]),
        (0, false) => Ok(vec![Splice::before(written, "FlatTable<"), Splice::after(written, ">")]),
        (_, true) => Ok(Vec::new()),
        (_, false) => {
            let row = written.descendants().skip(1).find(|part| part.is("type_descriptor"));
            flattened(row.ok_or(written.doubt("the alias {} hides the rows"))?, outer - 1)
        }
    }
}

/// As in `vector a(n, vector<int>(m))`.
fn is_deduced(written: Node<'_>) -> bool {
    written.as_type().element() == Type::Unknown
}
