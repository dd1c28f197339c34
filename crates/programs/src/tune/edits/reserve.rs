//! A vector that a counting loop fills gets its room first.
//!
//! The loop must be sure to push that many, and nothing may look at the vector's capacity.

use super::{Cures, Proposal, Splice, forbid, lines_of};
use crate::tune::code::{Access, Code, Doubt, Node, among};
use constlab_profile::record::Cause;

pub fn find(code: &Code) -> Vec<Proposal> {
    let proposal = |push: Node<'_>| {
        let (vector, statement) = (push.parent().field("argument")?, push.call()?.parent());
        let (name, around) = (vector.resolve()?, statement.inside("for_statement")?);
        let body = around.field("body").filter(|body| {
            *body == statement || *body == statement.parent() && body.is("compound_statement")
        })?;
        let is_fresh = name.parent().is("declaration")
            && name.scope() == around.parent()
            && name.written_type().is("vector");
        let count = rounds(around).filter(|_| is_fresh && statement.is("expression_statement"))?;
        let text = format!("if ({1} > 0) {0}.reserve({1}); ", vector.text(), count.text());
        Some(Proposal {
            title: format!("reserve room in `{}`", vector.text()),
            lines: lines_of([push]),
            cures: Cures::Only(&[Cause::Allocation, Cause::Copying, Cause::PageFaults]),
            change: ensure_safe(code, name, around, body).map(|()| vec![Splice::before(around, text)]).into(),
        })
    };
    code.mentions("push_back emplace_back").filter_map(proposal).collect()
}

/// The `n` of `for (int i = 0; i < n; i++)`, or of the same from 1.
fn rounds(around: Node<'_>) -> Option<Node<'_>> {
    let (start, test, step) =
        (around.field("initializer")?, around.field("condition")?, around.field("update")?);
    let counter = start.field("declarator")?.declared_name()?;
    let counts = [("0", "<"), ("1", "<=")].contains(&(counter.initializer()?.text(), test.operator()))
        && [test.field("left")?, step.field("argument")?].iter().all(|word| word.text() == counter.text())
        && step.operator() == "++";
    test.field("right").filter(|count| counts && count.is("identifier") && count.value_type().is_integer())
}

fn ensure_safe(code: &Code, name: Node<'_>, around: Node<'_>, body: Node<'_>) -> Result<(), Doubt> {
    forbid(
        code.mentions("capacity data").filter(|word| word.call().is_some()),
        "{} may show where the elements lie",
    )?;
    forbid(
        name.uses()?.into_iter().filter(|mention| mention.bytes().start < around.bytes().start),
        "{} is in use before the loop",
    )?;
    let is_way_out = |word: &Node<'_>| {
        among(word.text(), "break continue return goto throw exit")
            || word.call().is_some() && !word.is_library()
    };
    forbid(body.tokens().filter(is_way_out), "{} may end the loop early, so the count may be far too large")?;
    for variable in around.field("condition").into_iter().flat_map(Node::children).filter_map(Node::resolve) {
        let changes = variable.accesses()?.into_iter().filter(|&(node, access)| {
            access == Access::Escape || access == Access::Write && body.contains(node)
        });
        forbid(changes.map(|(node, _)| node), "{} may change in the loop")?;
    }
    Ok(())
}
