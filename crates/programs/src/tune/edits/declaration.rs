//! Gives some of the variables of a declaration another type.

use super::{Splice, forbid};
use crate::tune::code::{Doubt, Node};
use itertools::Itertools;

/// The first name of each of its declarators.
pub fn names_in(declaration: Node<'_>) -> Vec<Node<'_>> {
    declaration.parts().filter(|part| part.role() == "declarator").filter_map(Node::declared_name).collect()
}

/// `chosen` are of one declaration. If they begin it, `in_place` edits its type. It is split wherever they
/// meet the others, so `ll n, p, q;` may become `ll n; const ll p; ll q;`. In `new_type`, `@` is the old one.
pub fn with_new_type<'a>(
    chosen: &[Node<'a>],
    new_type: &str,
    in_place: impl FnOnce(Node<'a>) -> Result<Vec<Splice>, Doubt>,
) -> Result<Vec<Splice>, Doubt> {
    let unusual = || chosen[0].doubt("the declaration of {} cannot be split");
    let declaration = chosen[0].declarer().ok_or_else(unusual)?;
    let written = declaration.field("type").ok_or_else(unusual)?;
    let names = names_in(declaration);
    let mut splices = if chosen.contains(&names[0]) { in_place(written)? } else { Vec::new() };

    let specifiers = declaration.children().filter(|part| part.role().is_empty());
    let specifiers: String = specifiers.map(|specifier| format!("{} ", specifier.text())).collect();
    let commas = declaration.parts().filter(|part| part.is(","));
    for ((before, after), comma) in names.iter().tuple_windows().zip(commas) {
        if chosen.contains(before) != chosen.contains(after) {
            let stands_alone = declaration.parent().is("compound_statement translation_unit");
            forbid((!stands_alone).then_some(*after), "{} is not declared alone")?;
            let text = format!("; {specifiers}{} ", if chosen.contains(after) { new_type } else { "@" });
            // The author's own space follows most commas.
            let next = comma.parent().parts().skip_while(|part| *part != comma).nth(1).unwrap_or(comma);
            splices.push(Splice::Template(comma.bytes().start..next.bytes().start, text, written.bytes()));
        }
    }
    Ok(splices)
}
