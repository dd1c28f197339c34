//! `cout << endl` becomes `cout << '\n'`, which does not flush.
//!
//! Nobody may be waiting for the output, and nothing else may write to the same place out of turn.

use super::streams::{ensure_absent, ensure_no_stdio, with_waiting_output};
use super::{Cures, Proposal, Splice, forbid, lines_of};
use crate::tune::code::{Code, Doubt, Node, Type};
use constlab_profile::record::Cause;

pub fn find(code: &Code) -> Vec<Proposal> {
    let whole = |word: Node<'_>| word.parent().is("qualified_identifier");
    let ends = code
        .mentions("endl")
        .filter(|word| word.is_library())
        .map(|word| if whole(word) { word.parent() } else { word });
    let ends: Vec<_> = ends.filter(|end| end.role() == "right" && is_cout(end.parent())).collect();
    let proposal = || {
        let splices = ensure_printed_alike(code)
            .map(|()| ends.iter().map(|&end| Splice::instead(end, "'\\n'")).collect());
        let is_synchronised = code.mentions("sync_with_stdio").next().is_none();
        let apart = ensure_no_stdio(code, "{} has a buffer of its own, and endl may keep the two in order");
        Proposal {
            title: "write '\\n' for endl".to_owned(),
            lines: lines_of(ends.iter().flat_map(|end| end.parent().tokens())),
            cures: Cures::Harmlessly(&[Cause::Flushing]),
            change: with_waiting_output(code, splices.into())
                .provided("C's stdio prints nothing", if is_synchronised { Ok(()) } else { apart }),
        }
    };
    Vec::from_iter((!ends.is_empty()).then(proposal))
}

fn is_cout(mut chain: Node<'_>) -> bool {
    while let Some(left) = chain.field("left").filter(|_| chain.operator() == "<<") {
        chain = left;
    }
    chain.is("identifier qualified_identifier")
        && chain.last_name().text() == "cout"
        && chain.last_name().is_library()
}

fn ensure_printed_alike(code: &Code) -> Result<(), Doubt> {
    ensure_absent(code, "setw width", "{} would pad a '\\n', which it does not do to endl")?;
    let printers = code.all("operator_name").filter(|name| name.text().ends_with("<<"));
    let printed = printers.filter_map(|name| name.inside("function_definition")?.parameters().last());
    let takes_a_char = |taken: &Node<'_>| {
        taken.field("type").is_none_or(|of| {
            matches!(of.as_type(), Type::Deduced) || of.as_type() == Type::Number("char".to_owned())
        })
    };
    forbid(printed.filter(takes_a_char), "the program's own operator might print the '\\n'")
}
