//! An array of structs becomes a struct of arrays, so that a loop over one field loads no other.
//!
//! The struct must hold only numbers, with no code to start them, and be used one field at a time.

use super::table::{Table, ensure_pure, new_layout, surroundings};
use super::{Cures, Proposal, Splice, forbid};
use crate::tune::code::{Code, Doubt, Node, Type};
use itertools::Itertools;

pub fn find(code: &Code) -> Vec<Proposal> {
    let tables =
        Table::all(code).filter(|table| matches!(table.cell, Type::Record(_)) && table.dimensions.len() == 1);
    tables
        .map(|table| {
            let title = format!("make `{}` a struct of arrays", table.name.text());
            Proposal {
                cures: Cures::Strides,
                ..new_layout(std::slice::from_ref(&table), title, rewrite(&table), None)
            }
        })
        .collect()
}

fn rewrite(table: &Table<'_>) -> Result<Vec<Splice>, Doubt> {
    let (name, length) = (table.name, table.dimensions[0]);
    let unusual = || name.doubt("{} is not declared alone, of a struct of bare numbers");
    let written = table.declaration.field("type").ok_or_else(unusual)?;
    let record = written.tokens().rfind(|word| word.is("type_identifier")).and_then(Node::resolve);
    let body = record.and_then(|record| record.parent().field("body")).ok_or_else(unusual)?;
    let is_bare = body
        .children()
        .all(|member| member.is("field_declaration") && member.field("default_value").is_none());
    let is_alone = table.declaration.children().count() == 2 && !written.contains(body);
    let is_constant = |word: Node<'_>| {
        word.resolve().is_some_and(|name| name.has_specifier("const constexpr") && !name.is_local())
    };
    let is_fixed =
        length.tokens().filter(|word| word.is("identifier")).all(is_constant) && name.initializer().is_none();
    if !is_bare || !is_alone || table.fill.is_some() || table.is_array() && !is_fixed {
        return Err(unusual());
    }
    ensure_pure(length)?;

    let (mut members, mut starts) = (String::new(), Vec::new());
    for (field, of) in table.cell.members() {
        // A `vector<bool>` is no array of `bool`.
        let Type::Number(spelled) = of else { return Err(unusual()) };
        forbid((spelled == "bool" && !table.is_array()).then_some(name), "{} has a field of type bool")?;
        members += &if table.is_array() {
            format!("{spelled} {field}[@]; ")
        } else {
            format!("std::vector<{spelled}> {field}; ")
        };
        starts.push(format!("std::vector<{spelled}>(@)"));
    }
    let start = if table.is_array() { String::new() } else { format!("{{{}}}", starts.iter().join(", ")) };
    let declarator = table.declaration.field("declarator").ok_or_else(unusual)?;
    let text = format!("struct {{ {members}}} {}{start}", name.text());
    let mut splices =
        vec![Splice::Template(written.bytes().start..declarator.bytes().end, text, surroundings(length))];
    for cell in table.cells(Some(""))? {
        let (selection, whole) = (cell[0].parent(), cell[0].field("argument").unwrap_or(cell[0]));
        forbid((selection.operator() != ".").then_some(cell[0]), "{} is used as a whole")?;
        splices.push(Splice::after(whole, format!(".{}", selection.last_name().text())));
        splices.push(Splice::Text(cell[0].bytes().end..selection.bytes().end, String::new()));
    }
    Ok(splices)
}
