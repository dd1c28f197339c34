//! A global number that never changes becomes `const`, so that dividing by it becomes multiplying.
//!
//! It must start from constants, and every use must only read it.

use super::{Proposal, Splice, forbid, lines_of};
use crate::tune::code::{Access, Code, Doubt, Node, Type};
use constlab_measure::record::profile::Cause;

pub fn find(code: &Code) -> Vec<Proposal> {
    let names = code
        .all("identifier")
        .filter(|name| name.parent().is("init_declarator") && name.role() == "declarator");
    let globals =
        names.filter(|name| name.scope() == code.root() && !name.has_specifier("const constexpr extern"));
    let proposal = |name: Node<'_>| {
        let Type::Number(spelled) = name.written_type() else { return None };
        let uses = || code.mentions(name.text()).filter(|word| *word != name);
        let may_divide = |word: Node<'_>| {
            word.parent().is("argument_list parenthesized_expression")
                || word.parent().operator().starts_with(['/', '%'])
        };
        let is_assigned = |word: Node<'_>| {
            word.resolve() == Some(name) && word.role() == "left" && word.parent().is("assignment_expression")
        };
        let change = (uses().any(may_divide) && !uses().any(is_assigned)).then(|| rewrite(name, &spelled))?;
        // It can do no harm, but only a division makes a doubt worth telling.
        let only_cures = change.is_err().then_some(&[Cause::Division][..]);
        Some(Proposal {
            title: format!("make `{}` const", name.text()),
            lines: lines_of(uses()),
            only_cures,
            change,
        })
    };
    globals.filter_map(proposal).collect()
}

fn rewrite(name: Node<'_>, spelled: &str) -> Result<Vec<Splice>, Doubt> {
    let changes = name.accesses()?.into_iter().filter(|(_, access)| *access != Access::Read);
    forbid(changes.map(|(node, _)| node), "{} may be changed")?;
    let (declarator, declaration) = (name.parent(), name.parent().parent());
    let words = name.initializer().into_iter().flat_map(Node::tokens).filter(|word| word.is("identifier"));
    let is_constant =
        |word: &Node<'_>| word.resolve().is_some_and(|other| other.has_specifier("const constexpr"));
    forbid(words.filter(|word| !is_constant(word)), "it starts from {}, which is no constant")?;

    // Of `int n, p = 7, q;` only the middle may be const.
    let storage = if name.has_specifier("static") { "static " } else { "" };
    let mut parts = declaration.parts().skip_while(|part| *part != declarator);
    let start = match declarator.token_before() {
        comma if comma.is(",") => Splice::instead(comma, format!("; {storage}const {spelled}")),
        _ => Splice::before(declaration.field("type").unwrap_or(declaration), "const "),
    };
    let end = parts
        .nth(1)
        .filter(|next| next.is(","))
        .map(|comma| Splice::instead(comma, format!("; {storage}{spelled}")));
    Ok(std::iter::once(start).chain(end).collect())
}
