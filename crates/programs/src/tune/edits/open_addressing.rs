//! The faster form of a hash table, which keeps its values in one array and so moves them as it grows.
//!
//! It is for a `map` from whole numbers to numbers, of which no reference to a value outlives another subscript.

use super::hash_table::is_looped_over;
use super::{Splice, ensure_free};
use crate::tune::code::{Code, Node, Region, Type, among};

const PRELUDE: &str = "#include <ext/pb_ds/assoc_container.hpp>
template <class Key, class Value> struct FlatMap : __gnu_pbds::gp_hash_table<Key, Value, MixedHash> {
    std::size_t count(Key key) const { return this->find(key) != this->end(); }
};
";
/// The methods that add no key.
const LOOKING: &str = "count size empty";
/// The library's functions that may stand beside a subscript, since they keep nothing and call nothing.
const PLAIN_FUNCTIONS: &str = "min max abs printf";

/// `kind` is the word `map` in the type that is `written`. None if these maps must keep their values in place.
pub fn rewrite(code: &Code, written: Node<'_>, kind: Node<'_>, names: &[Node<'_>]) -> Option<Vec<Splice>> {
    let of = written.as_type();
    let is_of_numbers = of.is("map") && of.element().members().iter().all(|(_, part)| part.is_number());
    let may_move = |name: &Node<'_>| {
        name.initializer().is_none() && name.uses().is_ok_and(|uses| uses.into_iter().all(holds_no_value))
    };
    // An operator or a constructor of the program's could keep the address of any number that it is given.

    let takes_references = code.all("reference_declarator").any(|reference| {
        let Some(parameter) = reference.inside("parameter_declaration") else { return false };
        let function = parameter.parent().parent().field("declarator").map(Node::last_name);
        let is_implicit = function
            .is_some_and(|name| name.is("operator_name") || name.declarations().any(Node::names_a_type));
        let taken = parameter.field("type").map_or(Type::Unknown, Node::as_type);
        is_implicit && matches!(taken, Type::Number(_) | Type::Deduced | Type::Unknown)
    });
    (is_of_numbers && !takes_references && names.iter().all(may_move) && ensure_free(code, "FlatMap").is_ok())
        .then(|| {
            vec![
                Splice::Prelude(PRELUDE),
                Splice::Text(written.bytes().start..kind.bytes().end, "FlatMap".to_owned()),
            ]
        })
}

fn calls_a_method(mention: Node<'_>, methods: &str) -> bool {
    mention.parent().is("field_expression") && among(mention.parent().last_name().text(), methods)
}

fn holds_no_value(mention: Node<'_>) -> bool {
    if !mention.parent().is("subscript_expression") {
        return calls_a_method(mention, LOOKING)
            || calls_a_method(mention, "clear")
            || is_looped_over(mention);
    }
    let whole = mention.inside(
        "expression_statement declaration condition_clause compound_statement for_statement for_range_loop",
    );
    let Some(whole) = whole.filter(|whole| whole.is("expression_statement declaration condition_clause"))
    else {
        return false;
    };
    // A function that comes back to this very subscript has it a second time.
    let may_grow = |word: &Node<'_>| word.text() == mention.text() && !calls_a_method(*word, LOOKING);
    whole.descendants().all(keeps_no_reference)
        && Region::of(vec![whole]).tokens().filter(may_grow).count() == 1
}

fn keeps_no_reference(node: Node<'_>) -> bool {
    match node.kind() {
        "lambda_expression" | "new_expression" | "initializer_list" | "decltype" => false,
        "pointer_expression" => node.operator() != "&",
        "call_expression" => node.field("function").map(Node::last_name).is_some_and(|callee| {
            callee.is_library() && (among(callee.text(), PLAIN_FUNCTIONS) || among(callee.text(), LOOKING))
        }),
        "identifier" if node.declarer().is_some() => {
            !node.is_reference() && matches!(node.written_type(), Type::Number(_) | Type::Deduced)
        }
        _ => true,
    }
}
