//! Every `vector<bool>` gets a byte for each element, which needs no shift or mask to read or write.
//!
//! All change together, so that they can still be swapped, copied and passed. The byte converts to and from
//! `bool`, as a bit does. But a copy of a bit still refers to its vector, so no element may be kept.

use super::declaration::names_in;
use super::{Change, Cures, Proposal, Splice, ensure_free, forbid, lines_using, quoted};
use crate::tune::code::{Access, Code, Doubt, Node, Step, Type, among};
use constlab_profile::record::Cause;
use itertools::Itertools;

const PRELUDE: &str = "struct BoolByte {
    bool value;
    BoolByte(bool value = false) : value(value) {}
    operator bool() const { return value; }
};
";
const HOLDERS: &str = "declaration field_declaration parameter_declaration optional_parameter_declaration \
    for_range_loop function_definition lambda_expression alias_declaration type_definition call_expression";

pub fn find(code: &Code) -> Vec<Proposal> {
    let vectors = code.all("template_type template_function").filter(|one| {
        let of = one.as_type();
        of.is("vector") && of.element().is_bool()
    });
    let mut splices = vec![Splice::Prelude(PRELUDE)];
    splices.extend(vectors.flat_map(Node::arguments).map(|element| Splice::instead(element, "BoolByte")));
    let names = code.all("identifier field_identifier").filter(|name| name.names_a_variable());
    let names = names.filter(|name| name.declared_type().holds_bits()).collect_vec();
    if names.is_empty() {
        return Vec::new();
    }
    let steps = names.iter().flat_map(|name| name.trail().ok()).flat_map(|trail| trail.steps);
    for branch in steps.filter(is_a_branch) {
        splices.extend([Splice::before(branch.node, "bool("), Splice::after(branch.node, ")")]);
    }
    let change = Change::from(ensure_free(code, "BoolByte").map(|()| splices)).provided(
        "no element is kept as an `auto` or a template's argument",
        ensure_no_bit_is_kept(code, &names),
    );
    let distinct = names.iter().copied().unique_by(|name| name.text()).collect_vec();
    let title = format!("store {} in bytes, not bits", quoted(&distinct));
    vec![Proposal { title, lines: lines_using(names), cures: Cures::Only(&[Cause::PackedBits]), change }]
}

/// In `flag ? a[i] : false`, a byte and a `bool` would each convert to the other, which is ambiguous.
fn is_a_branch(step: &Step<'_>) -> bool {
    step.of.is_bool()
        && step.access == Access::Read
        && step.node.is("subscript_expression")
        && among(step.node.role(), "consequence alternative")
}

fn ensure_no_bit_is_kept(code: &Code, names: &[Node<'_>]) -> Result<(), Doubt> {
    let types = code.all("template_type template_function type_identifier");
    let is_followed = |written: &Node<'_>| match written.inside(HOLDERS) {
        Some(holder) if holder.is("alias_declaration type_definition") => true,
        // A value that is made on the spot, and goes straight into another.
        Some(call) if call.is("call_expression") => {
            call.parent().is("argument_list assignment_expression") && !goes_to_a_template(call)
        }
        Some(holder) => {
            let declared = names_in(holder);
            !declared.is_empty() && declared.iter().all(|name| names.contains(name))
        }
        None => false,
    };
    forbid(types.filter(|one| one.as_type().holds_bits() && !is_followed(one)), "this {} is not followed")?;
    for name in names {
        let is_lost = |step: &Step<'_>| {
            step.access == Access::Escape && !is_swapped(step)
                || goes_to_a_template(step.node)
                || is_copied_unseen(step, names)
        };
        forbid(name.trail()?.steps.into_iter().filter(is_lost).map(|step| step.node), "{} is not followed")?;
    }
    Ok(())
}

/// Whether whole vectors change places, as in `swap(a, b);` or `a.swap(b);`.
fn is_swapped(step: &Step<'_>) -> bool {
    let call = step.node.parent().parent();
    let callee = call.field("function").map(Node::last_name);
    step.of.is("vector")
        && callee.is_some_and(|callee| callee.text() == "swap" && callee.is_library())
        && call.parent().is("expression_statement")
}

fn goes_to_a_template(argument: Node<'_>) -> bool {
    let callee =
        argument.parent().parent().field("function").filter(|_| argument.parent().is("argument_list"));
    let functions =
        callee.into_iter().flat_map(|callee| callee.last_name().declarations()).filter_map(Node::function);
    let mut types = functions.flat_map(Node::parameters).filter_map(|parameter| parameter.field("type"));
    types.any(|written| written.as_type().cell() == Type::Deduced)
}

/// Whether bits go into a variable whose type is not known, as with `auto copy = flag ? a : b;`.
fn is_copied_unseen(step: &Step<'_>, names: &[Node<'_>]) -> bool {
    let parent = step.node.parent();
    let into =
        parent.field("declarator").filter(|_| parent.is("init_declarator")).and_then(Node::declared_name);
    step.of.holds_bits() && (parent.is("return_statement") || into.is_some_and(|name| !names.contains(&name)))
}
