//! A container that is passed or looped over by value becomes a `const` reference.
//!
//! The copy must only be read, and its original must not change while the copy lives.

use super::{Change, Cures, Proposal, Splice, forbid, lines_of};
use crate::tune::code::{Access, CALLED_UNSEEN, Code, Doubt, Node, Region, among};
use constlab_profile::record::Cause;

pub fn find(code: &Code) -> Vec<Proposal> {
    let names = code.all("parameter_declaration for_range_loop").filter_map(|by| by.field("declarator"));
    let copies = names.filter(|name| name.is("identifier") && name.declared_type().holds_a_container());
    let proposal = |name: Node<'_>| {
        let owner = name.scope();
        let function = own_name(owner);
        let callers = function.into_iter().flat_map(Node::namesakes);
        let condition = format!("what `{}` is copied from does not change while it is in use", name.text());
        owner.field("body").map(|body| Proposal {
            title: format!("make `{}` on line {} a reference", name.text(), name.line()),
            lines: lines_of(callers.chain([name])),
            cures: Cures::Harmlessly(&[Cause::Copying, Cause::Allocation, Cause::PageFaults]),
            change: Change::from(rewrite(name))
                .provided(&condition, ensure_original_stays(name, body, function)),
        })
    };
    copies.filter_map(proposal).collect()
}

/// The name by which a function or lambda is called with just its own arguments.
fn own_name(owner: Node<'_>) -> Option<Node<'_>> {
    match owner.kind() {
        "function_definition" => owner.field("declarator")?.declared_name(),
        "lambda_expression" => {
            let name = owner.parent().field("declarator")?.declared_name()?;
            (name.has_specifier("auto") || name.written_type().is("function")).then_some(name)
        }
        _ => None,
    }
}

fn rewrite(name: Node<'_>) -> Result<Vec<Splice>, Doubt> {
    let (declarer, owner, of) = (name.parent(), name.scope(), name.declared_type());
    if !of.is_plain() {
        return Err(name.doubt("copying {} may do more than copy"));
    }
    let changes = name.accesses()?.into_iter().filter(|(_, access)| *access != Access::Read);
    forbid(changes.map(|(node, _)| node), "the copy may be changed, through {}")?;
    forbid(
        owner.descendants().filter(|part| part.is("virtual virtual_specifier field_initializer_list")),
        "{} is not followed",
    )?;
    // A `const` map has no `[]`.
    if of.is("map") {
        name.ensure_not_shown(None)?;
    }
    // An overload that takes a mutable reference would be chosen over a `const` one.
    if let Some(function) = own_name(owner) {
        function.uses()?;
    }
    let operators = owner.field("declarator").into_iter().flat_map(Node::descendants);
    let symbol = |operator: &Node<'_>| operator.tokens().skip(1).map(Node::text).collect::<String>();
    forbid(
        operators.filter(|part| part.is("operator_name") && name.may_be_bound(&of, &symbol(part))),
        "another {} might be called instead",
    )?;
    let written = declarer.field("type").filter(|_| !name.has_specifier("const"));
    let constness = written.map(|written| Splice::before(written, "const "));
    Ok(constness.into_iter().chain([Splice::before(name, "&")]).collect())
}

fn ensure_original_stays<'a>(
    name: Node<'a>,
    body: Node<'a>,
    function: Option<Node<'a>>,
) -> Result<(), Doubt> {
    let mentions = function.map_or(Ok(Vec::new()), Node::uses)?;
    let calls: Vec<_> = mentions.iter().filter_map(|mention| mention.call()).collect();
    // The other arguments are worked out while the copy lives, too.
    let region =
        Region::of(std::iter::once(body).chain(calls.iter().flat_map(|call| call.arguments())).collect());
    if region.changes_no_container() {
        return Ok(());
    } else if let Some(range) = name.parent().field("right") {
        return region.ensure_it_keeps(range);
    }
    let is_called_by_name = |function: Node<'_>| {
        !function.declarations().any(Node::names_a_type) && !among(function.text(), CALLED_UNSEEN)
    };
    let are_all_seen =
        function.is_some_and(is_called_by_name) && !calls.is_empty() && calls.len() == mentions.len();
    let position = name.scope().parameters().position(|one| one == name.parent()).filter(|_| are_all_seen);
    let originals: Option<Vec<_>> = position
        .and_then(|position| calls.iter().map(|call| call.arguments().get(position).copied()).collect());
    let originals =
        originals.ok_or(name.doubt("what is passed as {} cannot be seen, and may change meanwhile"))?;
    originals.into_iter().try_for_each(|original| region.ensure_it_keeps(original))
}
