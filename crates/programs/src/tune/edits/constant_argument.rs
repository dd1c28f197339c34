//! A function that divides by a parameter, for which every call gives the same constant, becomes `static`.
//!
//! The compiler then knows all its callers, takes the constant in, and multiplies instead. `static` changes
//! no answer, as long as no other file calls the function.

use super::{Change, Cures, Proposal, Splice, lines_of};
use crate::tune::code::{Code, Node};
use constlab_profile::record::Cause;
use itertools::Itertools;

pub fn find(code: &Code) -> Vec<Proposal> {
    let proposal = |function: Node<'_>| {
        let name = function.field("declarator")?.declared_name()?;
        let calls: Vec<_> = name.uses().ok()?.into_iter().map(Node::call).collect::<Option<_>>()?;
        let (divisor, divisions) = function.parameters().enumerate().find_map(|(position, parameter)| {
            let divisor = parameter.field("declarator").filter(|name| name.written_type().is_integer())?;
            let divisions =
                divisor.uses().ok()?.into_iter().filter(|&mention| divides(mention)).collect_vec();
            (!divisions.is_empty() && is_always_one_constant(divisor, position, &calls))
                .then_some((divisor, divisions))
        })?;
        let is_plain = name.parent().is("function_declarator") && !name.has_specifier("static extern");
        is_plain.then(|| Proposal {
            title: format!("make `{}` static, so that `{}` is a constant", name.text(), divisor.text()),
            lines: lines_of(divisions),
            cures: Cures::Harmlessly(&[Cause::Division]),
            change: Change::Proven(vec![Splice::before(function, "static ")]),
        })
    };
    let functions =
        code.root().children().filter(|one| one.is("function_definition") && code.main().is_some());
    functions.filter_map(proposal).collect()
}

fn divides(mention: Node<'_>) -> bool {
    mention.role() == "right" && mention.parent().operator().starts_with(['/', '%'])
}

/// A recursive call may pass the parameter on.
fn is_always_one_constant(parameter: Node<'_>, position: usize, calls: &[Node<'_>]) -> bool {
    let is_constant =
        |word: Node<'_>| word.resolve().is_some_and(|name| name.has_specifier("const constexpr"));
    let arguments = calls.iter().filter_map(|call| call.arguments().get(position).copied());
    let given =
        arguments.filter(|argument| argument.resolve() != Some(parameter)).unique_by(|one| one.text());
    given.exactly_one().is_ok_and(|only| only.tokens().filter(|word| word.is("identifier")).all(is_constant))
}
