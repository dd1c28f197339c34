//! How large the values in a table can be: each that is stored must be a constant, or a remainder by one.

use super::table::Table;
use crate::tune::code::{Access, Code, Node, Type};

pub const SIGNED_TYPES: &[&str] =
    &["int", "signed", "long", "long int", "long long", "long long int", "int64_t"];

/// What the size of no cell can exceed.
pub fn of_cells(code: &Code, table: &Table<'_>) -> Option<f64> {
    let cells = table.cells(Some("0 -1")).ok()?.into_iter().filter_map(|cell| cell.last().copied());
    let may_change = |cell: &Node<'_>| {
        cell.accesses_from(table.cell.clone()).iter().any(|(_, access)| *access != Access::Read)
    };
    let is_store = |cell: &Node<'_>| {
        cell.parent().operator() == "=" && cell.parent().parent().is("expression_statement")
    };
    let stored =
        cells.filter(may_change).map(|cell| cell.parent().field("right").filter(|_| is_store(&cell)));
    stored.chain(table.fill.map(Some)).try_fold(0.0, |largest, value| Some(bound(code, value?)?.max(largest)))
}

/// How many cells an array has at most. A vector may grow.
pub fn of_length(code: &Code, table: &Table<'_>) -> Option<f64> {
    table.dimensions.iter().map(|&length| bound(code, length).filter(|_| table.is_array())).product()
}

/// Whether a table is filled with such a constant, or has one stored in it, as an infinity of 10¹⁸ is.
pub fn is_given_more_than(code: &Code, name: Node<'_>, limit: f64) -> bool {
    let mut given = Vec::from_iter(name.initializer().into_iter().flat_map(Node::descendants));
    for statement in
        name.uses().unwrap_or_default().into_iter().filter_map(|one| one.inside("expression_statement"))
    {
        let first =
            statement.tokens().next().filter(|first| first.text() == name.text() || first.text() == "fill");
        let Some(action) = first.and(statement.children().next()) else { continue };
        given.extend(action.field("right").filter(|_| action.operator() == "="));
        given.extend(action.field("arguments").into_iter().flat_map(Node::descendants));
    }
    given.into_iter().filter_map(|value| bound(code, value)).any(|size| size > limit)
}

/// What the size of a value cannot exceed.
fn bound(code: &Code, value: Node<'_>) -> Option<f64> {
    let of = |role| bound(code, value.field(role)?);
    match (value.kind(), value.operator()) {
        ("true" | "false", _) => Some(1.0),
        ("number_literal", _) if !code.is_varied(value) => {
            // A negative `unsigned` is huge.
            value.text().trim_end_matches(['l', 'L']).replace('\'', "").parse().ok().map(f64::abs)
        }
        ("parenthesized_expression", _) => bound(code, value.children().next()?),
        ("unary_expression", "-") if value.field("argument")?.is("number_literal") => of("argument"),
        ("binary_expression", "+") => Some(of("left")? + of("right")?),
        ("binary_expression", "%") if code.all("operator_name").all(|name| !name.text().ends_with('%')) => {
            // An unsigned left side makes a negative divisor huge.
            of("right").filter(|_| is_positive(value.field("right")))
        }
        ("identifier", _) => {
            let name =
                constant(value).filter(|name| !name.initializer().is_some_and(|own| own.contains(value)))?;
            bound(code, name.initializer()?)
        }
        _ => None,
    }
}

fn constant(word: Node<'_>) -> Option<Node<'_>> {
    let is_signed = |of: Type| matches!(of, Type::Number(name) if SIGNED_TYPES.contains(&&*name));
    word.resolve().filter(|name| {
        name.has_specifier("const constexpr") && name.line() <= word.line() && is_signed(name.written_type())
    })
}

fn is_positive(value: Option<Node<'_>>) -> bool {
    value.into_iter().flat_map(Node::tokens).all(|token| {
        !token.text().starts_with(['-', '%'])
            && (!token.is("identifier") || is_positive(constant(token).and_then(Node::initializer)))
    })
}
