//! A `map` or `set` becomes a hash table, whose hash of a number has a random seed.
//!
//! Its keys must be whole numbers or strings, and no use may see their order or hold an iterator
//! while the table grows.

use super::{Proposal, Splice, forbid, lines_of};
use crate::tune::code::{Code, Doubt, Node, Type, among};
use constlab_measure::record::profile::Cause;

const PRELUDE: &str = "#include <chrono>
#include <string>
#include <unordered_map>
#include <unordered_set>
struct MixedHash {
    std::size_t operator()(unsigned long long key) const noexcept {
        static const unsigned long long seed = std::chrono::steady_clock::now().time_since_epoch().count();
        key = (key ^ seed) * 0x9e3779b97f4a7c15;
        return (key ^ key >> 32) * 0xbf58476d1ce4e5b9 >> 16;
    }
    std::size_t operator()(const std::string &key) const { return std::hash<std::string>()(key); }
};
";

pub fn find(code: &Code) -> Vec<Proposal> {
    let names = code
        .all("identifier")
        .filter(|name| name.declarer().is_some_and(|by| by.is("declaration")) && !name.is_reference());
    let proposal = |name: Node<'_>| {
        let of = name.written_type();
        let Type::Library(kind, arguments) = &of else { return None };
        let key =
            arguments.first().filter(|_| [("map", 2), ("set", 1)].contains(&(kind, arguments.len())))?;
        let is_hashable = key.is("string")
            || key.is_integer() && !matches!(key, Type::Number(name) if name.contains("128"));
        (is_hashable && of.is_plain()).then(|| Proposal {
            title: format!("make `{}` a hash table", name.text()),
            lines: lines_of(code.mentions(name.text())),
            only_cures: Some(&[Cause::TreeContainer]),
            change: rewrite(code, name),
        })
    };
    names.filter_map(proposal).collect()
}

fn rewrite(code: &Code, name: Node<'_>) -> Result<Vec<Splice>, Doubt> {
    forbid(
        code.mentions("MixedHash unordered_map unordered_set").filter(|word| !word.is_library()),
        "the name {} is taken",
    )?;
    let declaration = name.declarer().unwrap_or(name);
    let names = declaration.parts().filter(|part| part.role() == "declarator");
    forbid(names.filter(|other| *other != name), "it is declared with {}")?;
    forbid(
        name.uses()?.into_iter().filter(|&mention| !ignores_order(mention)),
        "this use of {} may depend on the order, or on an iterator",
    )?;
    let written = declaration
        .field("type")
        .and_then(|written| written.descendants().find(|part| part.is("template_type")));
    let (kind, close) = written
        .and_then(|written| Some((written.last_name(), written.tokens().next_back()?)))
        .ok_or(name.doubt("an alias hides the type of {}"))?;
    Ok(vec![
        Splice::Prelude(PRELUDE),
        Splice::before(kind, "unordered_"),
        Splice::before(close, ", MixedHash"),
    ])
}

fn ignores_order(mention: Node<'_>) -> bool {
    let (parent, call) = (mention.parent(), mention.parent().parent());
    let around = call.parent();
    match parent.last_name().text() {
        _ if parent.is("subscript_expression") => mention.role() == "argument",
        _ if !parent.is("field_expression") || parent.role() != "function" => false,
        "find" if around.is("init_declarator") => is_kept_briefly(around, mention),
        "find" => is_only_looked_at(call, mention),
        // An insertion on the other side would end its life.
        "end" => among(around.operator(), "== !=") && around.tokens().all(|word| only_looks(word, mention)),
        "insert" | "emplace" | "erase" => {
            around.is("expression_statement")
                || around.operator() == "." && around.last_name().text() == "second"
        }
        method => among(method, "count contains at size empty clear"),
    }
}

/// Whether an iterator is only compared with the end, or followed.
fn is_only_looked_at(iterator: Node<'_>, map: Node<'_>) -> bool {
    let around = iterator.parent();
    let is_end = |side: Node<'_>| side.tokens().map(Node::text).eq([map.text(), ".", "end", "(", ")"]);
    match around.operator() {
        _ if around.is("parenthesized_expression") => is_only_looked_at(around, map),
        "==" | "!=" => around.children().any(is_end),
        operator => operator == "->" || operator == "*",
    }
}

/// Whether `auto it = map.find(key)` is only looked at, and only until the map may change.
fn is_kept_briefly(declarator: Node<'_>, map: Node<'_>) -> bool {
    let name =
        declarator.field("declarator").filter(|name| name.written_type() == Type::Deduced && name.is_local());
    let Some((name, Ok(uses))) = name.map(|name| (name, name.uses())) else { return false };
    let statement = uses
        .last()
        .and_then(|last| last.inside("expression_statement declaration return_statement condition_clause"));
    let span = declarator.bytes().end..statement.map_or(usize::MAX, |last| last.bytes().end);
    let mut meanwhile = name.scope().descendants().filter(|node| span.contains(&node.bytes().start));
    !name.has_specifier("static")
        && name.scope().is("compound_statement if_statement")
        && uses.iter().all(|&one| is_only_looked_at(one, map))
        && meanwhile.all(|node| {
            !node.is("for while do statement_identifier lambda_expression") && only_looks(node, map)
        })
}

/// False for a token through which the map may change.
fn only_looks(word: Node<'_>, map: Node<'_>) -> bool {
    match word.text() == map.text() {
        true => {
            word.parent().is("field_expression") && among(word.parent().last_name().text(), "find end count")
        }
        false => word.call().is_none() || word.is_library(),
    }
}
