//! A `map` or `set` becomes a hash table, whose hash has a random seed.
//!
//! Its keys must be whole numbers or strings, and no use may see their order or hold an iterator
//! while the table grows.

use super::declaration::names_in;
use super::open_addressing;
use super::{Change, Cures, Proposal, Splice, ensure_free, forbid, lines_using, quoted};
use crate::tune::code::{Code, Doubt, Node, Region, Type, among};
use constlab_profile::record::Cause;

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
    std::size_t operator()(const std::string &key) const { return (*this)(std::hash<std::string>()(key)); }
};
";

pub fn find(code: &Code) -> Vec<Proposal> {
    let proposal = |declaration: Node<'_>| {
        let written = declaration.field("type")?;
        let of = written.as_type();
        let Type::Library(kind, arguments) = &of else { return None };
        let key =
            arguments.first().filter(|_| [("map", 2), ("set", 1)].contains(&(kind, arguments.len())))?;
        let is_hashable = key.is("string")
            || key.is_integer() && !matches!(key, Type::Number(name) if name.contains("128"));
        let names = names_in(declaration);
        if !is_hashable
            || !of.is_plain()
            || names.iter().any(|name| name.is_reference() || name.written_type() != of)
        {
            return None;
        }
        let loops =
            names.iter().flat_map(|name| name.uses().unwrap_or_default()).filter(|&one| is_looped_over(one));
        let change = Change::from(rewrite(code, written, &names))
            .provided(
                "the order of the keys does not matter",
                forbid(loops, "a loop goes through {} in order"),
            )
            // A tree can tell two long strings apart by their first letters.
            .provided(
                "the keys are short",
                forbid(key.is("string").then_some(written), "a hash reads all of a key"),
            );
        Some(Proposal {
            title: format!(
                "make {} {}",
                quoted(&names),
                if names.len() == 1 { "a hash table" } else { "hash tables" }
            ),
            lines: lines_using(names),
            cures: Cures::Only(&[Cause::TreeContainer]),
            change,
        })
    };
    code.all("declaration").filter_map(proposal).collect()
}

fn rewrite(code: &Code, written: Node<'_>, names: &[Node<'_>]) -> Result<Vec<Splice>, Doubt> {
    ensure_free(code, "MixedHash")?;
    forbid(
        code.mentions("unordered_map unordered_set").filter(|word| !word.is_library()),
        "the name {} is taken",
    )?;
    let template = written.descendants().find(|part| part.is("template_type"));
    let (kind, close) = template
        .and_then(|template| Some((template.last_name(), template.tokens().next_back()?)))
        .ok_or(written.doubt("the alias {} hides the type"))?;
    let mut splices = vec![Splice::Prelude(PRELUDE)];
    splices.extend(
        open_addressing::rewrite(code, written, kind, names).unwrap_or_else(|| {
            vec![Splice::before(kind, "unordered_"), Splice::before(close, ", MixedHash")]
        }),
    );
    for name in names {
        forbid(name.initializer().filter(|value| !value.is("initializer_list")), "it starts from {}")?;
        let uses = name.uses()?;
        forbid(
            uses.iter().copied().filter(|&mention| !ignores_order(mention) && !is_looped_over(mention)),
            "this use of {} may depend on the order, or on an iterator",
        )?;
        if !name.is_local() && uses.iter().any(|mention| mention.parent().last_name().text() == "find") {
            let implicit = Region::of(vec![*name]);
            let changes = implicit.tokens().filter(|word| uses.contains(word) && !only_looks(*word, *name));
            forbid(changes, "a constructor or an operator may change {} while an iterator is held")?;
        }
        // `clear` keeps the buckets and wipes them all, so one large case would slow every later one.
        for mention in uses.into_iter().filter(|mention| mention.parent().last_name().text() == "clear") {
            let (call, name) = (mention.parent().parent(), name.text());
            splices.push(Splice::instead(call, format!("decltype({name})().swap({name})")));
        }
    }
    Ok(splices)
}

/// Whether it is the range of a loop that leaves its keys alone.
pub fn is_looped_over(mention: Node<'_>) -> bool {
    let body = mention.parent().field("body").filter(|_| mention.parent().is("for_range_loop"));
    let is_untouched = |word: Node<'_>| word.text() != mention.text() || only_looks(word, mention);
    body.is_some_and(|body| Region::of(vec![body]).tokens().all(is_untouched))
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
        false => {
            word.is_library()
                || word.call().is_none() && word.declarations().all(|name| name.function().is_none())
        }
    }
}
