//! A container that is passed or looped over by value becomes a `const` reference.
//!
//! The copy must only be read, and its original must not change while the copy lives.

use super::{Proposal, Splice, forbid, lines_of};
use crate::tune::code::{Access, Code, Doubt, Node, Region};

pub fn find(code: &Code) -> Vec<Proposal> {
    let names = code.all("parameter_declaration for_range_loop").filter_map(|by| by.field("declarator"));
    let copies = names.filter(|name| name.is("identifier") && name.declared_type().holds_a_container());
    let proposal = |name: Node<'_>| {
        let owner = name.scope();
        let own_name = owner
            .field("declarator")
            .filter(|_| owner.is("function_definition"))
            .or(owner.parent().field("declarator"))
            .filter(|_| !owner.is("for_range_loop"))
            .and_then(Node::declared_name);
        let callers = own_name.into_iter().flat_map(|function| code.mentions(function.text()));
        owner.field("body").map(|body| Proposal {
            title: format!("make `{}` on line {} a reference", name.text(), name.line()),
            lines: lines_of(callers.chain([name])),
            only_cures: None,
            change: rewrite(name, body, own_name),
        })
    };
    copies.filter_map(proposal).collect()
}

fn rewrite<'a>(name: Node<'a>, body: Node<'a>, function: Option<Node<'a>>) -> Result<Vec<Splice>, Doubt> {
    let (declarer, owner) = (name.parent(), name.scope());
    if !name.declared_type().is_plain() {
        return Err(name.doubt("copying {} may do more than copy"));
    }
    let changes = name.accesses()?.into_iter().filter(|(_, access)| *access != Access::Read);
    forbid(changes.map(|(node, _)| node), "the copy may be changed, through {}")?;
    forbid(
        owner.descendants().filter(|part| part.is("virtual virtual_specifier field_initializer_list")),
        "{} is not followed",
    )?;

    let mentions = function.map_or(Ok(Vec::new()), Node::uses)?;
    let calls: Vec<_> = mentions.iter().filter_map(|mention| mention.call()).collect();
    // The other arguments are worked out while the copy lives, too.
    let region =
        Region::of(std::iter::once(body).chain(calls.iter().flat_map(|call| call.arguments())).collect());
    if !region.changes_no_container() {
        let position = owner.parameters().position(|one| one == declarer);
        let originals = match (declarer.field("right"), position) {
            (Some(range), _) => vec![range],
            (_, Some(position))
                if function.is_some_and(|it| !it.declarations().any(Node::names_a_type))
                    && calls.len() == mentions.len()
                    && !calls.is_empty() =>
            {
                calls.iter().filter_map(|call| call.arguments().get(position).copied()).collect()
            }
            _ => return Err(name.doubt("what is passed as {} cannot be seen, and may change meanwhile")),
        };
        originals.into_iter().try_for_each(|original| region.ensure_it_keeps(original))?;
    }
    let written = declarer.field("type").filter(|_| !name.has_specifier("const"));
    Ok(written
        .map(|written| Splice::before(written, "const "))
        .into_iter()
        .chain([Splice::before(name, "&")])
        .collect())
}
