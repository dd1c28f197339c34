//! A global number that never changes becomes `const`, so that dividing by it becomes multiplying.
//!
//! It must start from constants, and every use must only read it.

use super::declaration::with_new_type;
use super::{Change, Cures, Proposal, Splice, forbid, lines_of};
use crate::tune::code::{Access, Code, Doubt, Node};
use constlab_profile::record::Cause;

pub fn find(code: &Code) -> Vec<Proposal> {
    let names = code
        .all("identifier")
        .filter(|name| name.parent().is("init_declarator") && name.role() == "declarator");
    let globals =
        names.filter(|name| name.scope() == code.root() && !name.has_specifier("const constexpr extern"));
    let proposal = |name: Node<'_>| {
        let uses = || code.mentions(name.text()).filter(|word| *word != name);
        let may_divide = |word: Node<'_>| {
            word.parent().is("argument_list parenthesized_expression")
                || word.parent().operator().starts_with(['/', '%'])
        };
        let is_assigned = |word: Node<'_>| {
            word.resolve() == Some(name) && word.role() == "left" && word.parent().is("assignment_expression")
        };
        if !uses().any(may_divide) || uses().any(is_assigned) {
            return None;
        }
        let change = Change::from(rewrite(name)).provided("nothing changes it", ensure_unchanged(name));
        // It can do no harm, but only a division makes a doubt worth telling.
        let causes = &[Cause::Division];
        let cures = if change.is_proven() { Cures::Harmlessly(causes) } else { Cures::Only(causes) };
        Some(Proposal {
            title: format!("make `{}` const", name.text()),
            lines: lines_of(uses()),
            cures,
            change,
        })
    };
    globals.filter(|name| name.written_type().is_number()).filter_map(proposal).collect()
}

fn ensure_unchanged(name: Node<'_>) -> Result<(), Doubt> {
    let changes = name.accesses()?.into_iter().filter(|(_, access)| *access != Access::Read);
    forbid(changes.map(|(node, _)| node), "{} may be changed")
}

fn rewrite(name: Node<'_>) -> Result<Vec<Splice>, Doubt> {
    let words = name.initializer().into_iter().flat_map(Node::tokens).filter(|word| word.is("identifier"));
    let is_constant =
        |word: &Node<'_>| word.resolve().is_some_and(|other| other.has_specifier("const constexpr"));
    forbid(words.filter(|word| !is_constant(word)), "it starts from {}, which is no constant")?;
    with_new_type(&[name], "const @", |written| Ok(vec![Splice::before(written, "const ")]))
}
