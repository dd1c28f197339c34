//! A table gets the narrowest type that holds its values, so that more of it fits the cache.
//!
//! Every value that is stored must be a small constant, or a remainder by a constant. Each read is
//! cast back, so the arithmetic stays as wide as it was.

use super::table::Table;
use super::{Proposal, Splice, forbid};
use crate::tune::code::{Access, Code, Doubt, Node, Type, among};
use constlab_measure::record::profile::Cause;

/// Narrow types, each with its largest value and the types that are wider.
const TYPES: [(&str, f64, &[&str]); 2] = [
    ("signed char", 127.0, &["int", "signed", "long", "long int", "long long", "long long int", "int64_t"]),
    ("signed", i32::MAX as f64, &["long long", "long long int", "int64_t"]),
];

pub fn find(code: &Code) -> Vec<Proposal> {
    let proposal = |table: Table<'_>| {
        let Type::Number(wide) = &table.cell else { return None };
        // Most tables hold what nobody can bound, which is worth no suggestion.
        let cells: Vec<_> =
            table.cells(Some("0 -1")).ok()?.into_iter().filter_map(|cell| cell.last().copied()).collect();
        let is_read = |cell: &Node<'_>| {
            cell.accesses_from(table.cell.clone()).iter().all(|(_, access)| *access == Access::Read)
        };
        let (reads, writes): (Vec<_>, Vec<_>) = cells.into_iter().partition(is_read);
        let is_store = |cell: &Node<'_>| {
            cell.parent().operator() == "=" && cell.parent().parent().is("expression_statement")
        };
        let stored = writes.iter().map(|cell| cell.parent().field("right").filter(|_| is_store(cell)));
        let largest = stored
            .chain(table.fill.map(Some))
            .try_fold(0.0, |largest, value| Some(bound(code, value?)?.max(largest)))?;
        let (narrow, ..) =
            TYPES.iter().find(|(_, most, wider)| largest <= *most && wider.contains(&&**wide))?;
        let title = format!(
            "store `{}` as {}",
            table.name.text(),
            if *narrow == "signed" { "32-bit numbers" } else { "bytes" }
        );
        let only_cures = Some(&[Cause::CacheMisses, Cause::PageFaults][..]);
        Some(Proposal { only_cures, ..table.proposal(code, title, rewrite(&table, &reads, wide, narrow)) })
    };
    Table::all(code).filter_map(proposal).collect()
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
    let is_signed = |of: Type| matches!(of, Type::Number(name) if TYPES[0].2.contains(&&*name));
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

fn rewrite(table: &Table<'_>, reads: &[Node<'_>], wide: &str, narrow: &str) -> Result<Vec<Splice>, Doubt> {
    let declaration = table.declaration;
    forbid((declaration.parts().any(|part| part.is(","))).then_some(table.name), "{} is not declared alone")?;
    let may_be_referred_to = |cell: &&Node<'_>| {
        let callee =
            cell.inside("call_expression").and_then(|call| call.field("function")).map(Node::last_name);
        let declarator = cell.inside("init_declarator").and_then(|it| it.field("declarator"));
        let is_operand = cell.parent().is("binary_expression");
        !is_operand
            && (callee
                .is_some_and(|callee| !callee.is_library() || among(callee.text(), "emplace emplace_back"))
                || declarator.is_some_and(|it| it.is("reference_declarator"))
                || cell.parent().is("initializer_list"))
    };
    forbid(reads.iter().filter(may_be_referred_to).copied(), "a reference to {} would become one to a copy")?;

    let written = declaration.field("type").filter(|_| table.is_array());
    let arguments = declaration.descendants().filter(|node| {
        node.is("type_descriptor")
            && node.parent().is("template_argument_list")
            && node.as_type() == table.cell
    });
    let types: Vec<_> = written.into_iter().chain(arguments).collect();
    if types.len() != if table.is_array() { 1 } else { table.dimensions.len() }
        || written.is_some_and(|it| !it.as_type().is_number())
    {
        return Err(table.name.doubt("an alias hides the type of {}"));
    }
    let casts =
        reads.iter().flat_map(|&cell| [Splice::before(cell, format!("(({wide})")), Splice::after(cell, ")")]);
    Ok(types.into_iter().map(|written| Splice::instead(written, narrow)).chain(casts).collect())
}
