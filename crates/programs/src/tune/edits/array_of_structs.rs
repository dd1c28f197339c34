//! Arrays that are declared together become one array of structs, so that one load brings the cell of each.
//!
//! They must have one length, and be used one cell at a time.

use super::table::{Table, ensure_pure, new_layout, surroundings};
use super::{Proposal, Splice, ensure_free, forbid};
use crate::tune::code::{Code, Doubt, Type};
use itertools::Itertools;

pub fn find(code: &Code) -> Vec<Proposal> {
    let arrays = Table::all(code)
        .filter(|table| table.is_array() && table.dimensions.len() == 1 && table.cell.is_number());
    // Neighbours in one declaration, such as `left` and `right` in `int n, left[N], right[N];`.
    let groups = arrays.collect_vec();
    let together = |one: &Table<'_>, next: &Table<'_>| {
        one.dimensions[0].text() == next.dimensions[0].text()
            && one.name.parent().contains(next.name.token_before().token_before())
    };
    let proposal = |group: &[Table<'_>]| {
        let names = group.iter().map(|table| table.name.text()).collect_vec();
        let title = format!("make `{}` one array of structs", names.join("`, `"));
        new_layout(group, title, rewrite(code, group, &names), None)
    };
    groups.chunk_by(together).filter(|group| group.len() > 1).map(proposal).collect()
}

fn rewrite(code: &Code, group: &[Table<'_>], names: &[&str]) -> Result<Vec<Splice>, Doubt> {
    let (first, last, joined) = (&group[0], &group[group.len() - 1], names.join("_"));
    let declaration = first.declaration;
    ensure_free(code, &joined)?;
    forbid(group.iter().filter_map(|table| table.name.initializer()), "one starts from {}")?;
    forbid(declaration.children().filter(|part| part.role().is_empty()), "they are {}")?;
    ensure_pure(first.dimensions[0])?;
    let Type::Number(spelled) = &first.cell else { unreachable!("they hold numbers") };

    let (before, fields) =
        (first.name.token_before(), format!("struct {{ {spelled} {}; }} {joined}[@]", names.join(", ")));
    let (start, text) = if before.is(",") { (before, format!("; {fields}")) } else { (declaration, fields) };
    let mut splices = vec![Splice::Template(
        start.bytes().start..last.name.parent().bytes().end,
        text,
        surroundings(first.dimensions[0]),
    )];
    let next = declaration.parts().skip_while(|part| *part != last.name.parent()).nth(1);
    splices
        .extend(next.filter(|next| next.is(",")).map(|comma| Splice::instead(comma, format!("; {spelled}"))));
    for table in group {
        for cell in table.cells(Some(""))? {
            splices.extend(cell[0].field("argument").map(|name| Splice::instead(name, &*joined)));
            splices.push(Splice::after(cell[0], format!(".{}", table.name.text())));
        }
    }
    Ok(splices)
}
