//! A table gets a narrower type, so that more of it fits the cache and a vector instruction.
//!
//! Each read is cast back, so the arithmetic stays as wide as it was. The edit is proven where the values
//! have a known bound. Any other table of 64-bit numbers gets 32 bits on the condition that they fit.

use super::declaration::with_new_type;
use super::table::{Table, is_filled_at};
use super::value_bound::{self, SIGNED_TYPES};
use super::{Change, Cures, Proposal, Splice, forbid, lines_using, quoted};
use crate::tune::code::{Access, Code, Doubt, Node, Step, Trail, Type, among};
use constlab_profile::record::Cause;
use itertools::Itertools;

/// They are not spelled `int`, which may be a macro.
const BYTE: &str = "signed char";
const WORD: &str = "signed";
const WIDE_TYPES: &[&str] = &["long long", "long long int", "int64_t"];
const WIDE_CELLS_IN_A_PAGE: f64 = 4096.0 / 8.0;
/// These go by the size of a cell, whatever its type.
const UNTYPED: &str = "scanf fscanf sscanf memset memcpy memmove memcmp fread fwrite qsort bzero";

/// From one type of cell to another.
struct Narrowing<'a> {
    wide: &'a str,
    narrow: &'a str,
}

pub fn find(code: &Code) -> Vec<Proposal> {
    let is_table = |name: &Node<'_>| {
        name.declarer().is_some_and(|by| by.is("declaration"))
            && !name.is_reference()
            && !name.has_specifier("const constexpr extern")
            && !name.written_type().is_number()
            && name.written_type().cell().is_number()
    };
    let tables = code.all("identifier").filter(is_table).collect_vec();
    let (mut proposals, mut done) = (Vec::new(), Vec::new());
    for &name in &tables {
        if !done.contains(&name) {
            let group = with_partners(name, &tables);
            proposals.extend(proven(code, name).or_else(|| conditional(code, &group)));
            done.extend(group);
        }
    }
    proposals
}

fn proven(code: &Code, name: Node<'_>) -> Option<Proposal> {
    let table = Table::named(name)?;
    let (Type::Number(wide), largest) = (&table.cell, value_bound::of_cells(code, &table)?) else {
        return None;
    };
    let (narrow, words) = if largest <= f64::from(i8::MAX) && SIGNED_TYPES.contains(&wide.as_str()) {
        (BYTE, "bytes")
    } else if largest <= f64::from(i32::MAX) && WIDE_TYPES.contains(&wide.as_str()) {
        (WORD, "32-bit numbers")
    } else {
        return None;
    };
    let change = ensure_no_reference(name).and_then(|()| Narrowing { wide, narrow }.rewrite(&[name]));
    Some(proposal(&[name], words, change.into()))
}

fn conditional(code: &Code, group: &[Node<'_>]) -> Option<Proposal> {
    let Type::Number(wide) = group[0].written_type().cell() else { return None };
    // A table that is written out in the source is too small to matter.
    if group[0].initializer().is_some_and(|list| list.is("initializer_list") && list.children().count() > 1) {
        return None;
    }
    // So is one that fits a page: its line's misses are another's.
    let cells = Table::named(group[0]).and_then(|table| value_bound::of_length(code, &table));
    if cells.is_some_and(|cells| cells <= WIDE_CELLS_IN_A_PAGE) {
        return None;
    }
    if group.iter().any(|&name| value_bound::is_given_more_than(code, name, i32::MAX.into())) {
        return None;
    }
    // With no bound to go by, a table that cannot even be rewritten is worth no suggestion.
    let narrowing = WIDE_TYPES.contains(&wide.as_str()).then_some(Narrowing { wide: &wide, narrow: WORD })?;
    let splices = narrowing.rewrite(group).ok()?;
    let steps = group.iter().flat_map(|name| name.trail().ok()).flat_map(|trail| trail.steps);
    let lost = steps.filter(|step| is_lost(step, group)).map(|step| step.node.line()).min();
    let mut condition = match lost {
        None => "these values fit 32 bits".to_owned(),
        Some(line) => format!("these values fit 32 bits, as does all that line {line} works out from them"),
    };
    // `memset(a, 0x3f, sizeof a)` makes a smaller infinity of narrower cells.
    let mut uses = group.iter().flat_map(|name| name.uses().unwrap_or_default());
    if let Some(fill) = uses.find(|&one| is_filled_at(one, None) && !is_filled_at(one, Some("0 -1"))) {
        condition += &format!(", and the smaller number that line {} then fills in will do", fill.line());
    }
    let change =
        Change::Conditional { edits: splices, condition, doubt: group[0].doubt("no bound is known for {}") };
    Some(proposal(group, "32-bit numbers", change))
}

fn proposal(group: &[Node<'_>], words: &str, change: Change) -> Proposal {
    Proposal {
        title: format!("store {} as {words}", quoted(group)),
        lines: lines_using(group.iter().copied()),
        cures: Cures::Only(&[Cause::CacheMisses, Cause::PageFaults]),
        change,
    }
}

/// A table with those that it is swapped with or assigned to, which must keep one type.
fn with_partners<'a>(name: Node<'a>, tables: &[Node<'a>]) -> Vec<Node<'a>> {
    let (mut group, mut done) = (vec![name], 0);
    while let Some(member) = group.get(done).copied() {
        for partner in member.uses().unwrap_or_default().into_iter().filter_map(partner_at) {
            if tables.contains(&partner) && !group.contains(&partner) {
                group.push(partner);
            }
        }
        done += 1;
    }
    group
}

/// The other variable of `swap(a, b);`, `a.swap(b);`, `a = b;` or `a = move(b);`.
fn partner_at(mention: Node<'_>) -> Option<Node<'_>> {
    let tokens = mention.inside("expression_statement")?.tokens();
    let (one, other) =
        tokens.filter(|token| !among(token.text(), "std :: swap move = . , ( ) ;")).collect_tuple()?;
    let partner = if one == mention { other } else { one };
    partner.resolve().filter(|_| partner.value_type() == mention.value_type())
}

/// Whether values go on from here as narrow ones, into code that gets no casts.
fn is_lost(step: &Step<'_>, group: &[Node<'_>]) -> bool {
    let parent = step.node.parent();
    let callee = parent.parent().field("function").filter(|_| parent.is("argument_list"));
    let is_passed = callee.is_some_and(|callee| !callee.last_name().is_library());
    match step.of {
        _ if partner_at(step.node).is_some_and(|partner| group.contains(&partner)) => false,
        _ if step.access == Access::Escape => true,
        Type::Number(_) => is_passed && step.access == Access::Write,
        Type::Iterator(_) => is_passed,
        _ => is_passed || parent.is("init_declarator return_statement"),
    }
}

fn ensure_no_reference(name: Node<'_>) -> Result<(), Doubt> {
    let Trail { steps, aliases } = name.trail()?;
    let may_be_referred_to = |cell: &Node<'_>| {
        let callee =
            cell.inside("call_expression").and_then(|call| call.field("function")).map(Node::last_name);
        let is_bound =
            callee.is_some_and(|callee| !callee.is_library() || among(callee.text(), "emplace emplace_back"));
        !cell.parent().is("binary_expression") && (is_bound || cell.parent().is("initializer_list"))
    };
    let reads = steps.iter().filter(|step| step.of.is_number() && step.access == Access::Read);
    let referred = reads.map(|step| step.node).filter(may_be_referred_to).chain(aliases);
    forbid(referred, "a reference to {} would become one to a copy")
}

impl Narrowing<'_> {
    fn rewrite(&self, group: &[Node<'_>]) -> Result<Vec<Splice>, Doubt> {
        let mut splices = Vec::new();
        let in_order = group.iter().copied().sorted_by_key(|name| name.bytes().start).collect_vec();
        for together in in_order.chunk_by(|one, next| one.declarer() == next.declarer()) {
            splices.extend(self.declared(together)?);
        }
        for name in group {
            let uses = name.uses()?;
            forbid(uses.iter().copied().filter(|&mention| is_untyped(mention)), "{} is used as bytes")?;
            // Rows are made where it is declared, and in statements such as `a.assign(n, vector<ll>(m));`.
            let statements = uses.iter().filter_map(|mention| {
                mention.inside("expression_statement").filter(|one| one.tokens().next() == Some(*mention))
            });
            for maker in name.initializer().into_iter().chain(statements) {
                splices.extend(self.rows_in(maker)?);
            }
            let Trail { steps, aliases } = name.trail()?;
            for alias in aliases.iter().filter(|alias| !alias.has_specifier("auto")) {
                splices.extend(self.declared(&[*alias])?);
            }
            splices.extend(steps.iter().flat_map(|step| self.widened(step, &steps, &aliases)));
        }
        Ok(splices)
    }

    fn declared(&self, names: &[Node<'_>]) -> Result<Vec<Splice>, Doubt> {
        let written = names[0].declarer().and_then(|by| by.field("type")).unwrap_or(names[0]);
        let is_alone = !written.parent().parts().any(|part| part.is(","));
        let spelled = if is_alone { String::new() } else { self.spelled(written)? };
        with_new_type(names, &spelled, |written| self.respelled(written))
    }

    /// The narrow types for all vectors that are made in an expression.
    fn rows_in(&self, expression: Node<'_>) -> Result<Vec<Splice>, Doubt> {
        let callees = expression.descendants().filter(|node| node.role() == "function");
        let rows = callees.filter(|callee| callee.as_type().is("vector array"));
        let rows = rows.filter(|row| row.as_type().cell() == Type::Number(self.wide.to_owned()));
        rows.map(|row| self.respelled(row)).flatten_ok().collect()
    }

    /// As little of a type as must change.
    fn respelled(&self, written: Node<'_>) -> Result<Vec<Splice>, Doubt> {
        let argument = written.descendants().skip(1).find(|part| part.is("type_descriptor"));
        match argument.filter(|_| !written.is_a_macro()) {
            Some(argument) => self.respelled(argument),
            // As in `vector a(n, vector<ll>(m))`, where the row decides.
            None if written.as_type().cell() == Type::Unknown => Ok(Vec::new()),
            None => Ok(vec![Splice::instead(written, self.spelled(written)?)]),
        }
    }

    fn spelled(&self, written: Node<'_>) -> Result<String, Doubt> {
        let (mut of, mut text) = (written.as_type(), self.narrow.to_owned());
        while of.is("vector") {
            (of, text) = (of.element(), format!("std::vector<{text}>"));
        }
        if of.is_number() { Ok(text) } else { Err(written.doubt("{} hides the type of the cells")) }
    }

    /// What makes a value wide again, where it leaves the table.
    fn widened(&self, step: &Step<'_>, steps: &[Step<'_>], aliases: &[Node<'_>]) -> Vec<Splice> {
        let (node, parent, wide) = (step.node, step.node.parent(), self.wide);
        let declared = parent.field("declarator").and_then(Node::declared_name);
        if parent.is("for_range_loop") && step.of.element().is_number() {
            let copy = declared.filter(|name| name.has_specifier("auto") && !name.is_reference());
            return Vec::from_iter(copy.and(parent.field("type")).map(|auto| Splice::instead(auto, wide)));
        }
        let goes_on = steps
            .iter()
            .any(|next| next.node == parent && next.of.is_number() && parent.field("right") != Some(node))
            && !parent.is("subscript_expression")
            || declared.is_some_and(|name| aliases.contains(&name));
        let is_width_idle = parent
            .is("expression_statement condition_clause subscript_argument_list sizeof_expression")
            || node.role() == "index"
            || node.role() == "right" && parent.operator() == "=";
        if !step.of.is_number() || step.access != Access::Read || goes_on || is_width_idle {
            return Vec::new();
        }
        let (open, close) = if node.is("assignment_expression conditional_expression comma_expression") {
            ("(", ")")
        } else {
            ("", "")
        };
        vec![Splice::before(node, format!("(({wide}){open}")), Splice::after(node, format!("{close})"))]
    }
}

fn is_untyped(mention: Node<'_>) -> bool {
    let callee = mention.inside("call_expression").and_then(|call| call.field("function"));
    let is_in_call = callee.is_some_and(|callee| among(callee.last_name().text(), UNTYPED));
    (is_in_call || mention.inside("sizeof_expression").is_some()) && !is_filled_at(mention, None)
}
