//! What the edits of a table's layout share: a table that is only ever used one cell at a time.

use super::{Change, Cures, Proposal, Splice, forbid, lines_using};
use crate::tune::code::{Access, Code, Doubt, Node, Type, among};
use constlab_profile::record::Cause;
use std::ops::Range;

/// An array, or a `vector` that is given all its lengths where it is declared.
pub struct Table<'a> {
    pub name: Node<'a>,
    pub declaration: Node<'a>,
    /// The length of each dimension, outermost first.
    pub dimensions: Vec<Node<'a>>,
    pub cell: Type,
    /// What a vector's cells start from.
    pub fill: Option<Node<'a>>,
}

/// A use of a cell: its subscripts, outermost dimension first.
pub type Cell<'a> = Vec<Node<'a>>;

impl<'a> Table<'a> {
    pub fn all(code: &'a Code) -> impl Iterator<Item = Self> {
        code.all("identifier").filter_map(Self::named)
    }

    pub fn named(name: Node<'a>) -> Option<Self> {
        let declaration = name.declarer().filter(|by| by.is("declaration") && !name.is_reference())?;
        let (mut cell, mut dimensions, mut fill) = (name.written_type(), Vec::new(), None);
        let (mut brackets, mut list) = (name.parent(), name.initializer());
        while brackets.is("array_declarator") {
            dimensions.push(brackets.field("size")?);
            (cell, brackets, list) = (cell.element(), brackets.parent(), None);
        }
        while let Some(arguments) = list.filter(|list| list.is("argument_list") && cell.is("vector")) {
            dimensions.push(arguments.children().next().filter(|length| {
                !matches!(length.value_type(), Type::Library(..) | Type::Array(_))
                    && !length.tokens().any(|word| among(word.text(), "begin end"))
            })?);
            (cell, fill) = (cell.element(), arguments.children().nth(1));
            let makes_a_row = |row: &Node<'_>| {
                row.field("function").map(Node::last_name).is_some_and(|made| {
                    made.text() == "vector" || made.resolve().is_some_and(Node::names_a_type)
                })
            };
            list = fill.filter(makes_a_row).and_then(|row| row.field("arguments"));
        }
        let is_own = name.is_local() || name.scope().is("translation_unit") && !name.has_specifier("extern");
        (is_own && !dimensions.is_empty() && cell.is_plain() && !cell.holds_a_container()).then_some(Self {
            name,
            declaration,
            dimensions,
            cell,
            fill,
        })
    }

    pub fn is_array(&self) -> bool {
        self.name.parent().is("array_declarator")
    }

    /// Every use of a cell. Besides, `memset` may fill the whole table with one of `bytes`, or with any for None.
    pub fn cells(&self, bytes: Option<&str>) -> Result<Vec<Cell<'a>>, Doubt> {
        let is_zeros = |value: &Node<'_>| value.tokens().all(|token| among(token.text(), "{ } 0"));
        forbid(
            self.name.initializer().filter(|value| self.is_array() && !is_zeros(value)),
            "it starts from {}",
        )?;
        let mut cells = Vec::new();
        for mention in self.name.uses()?.into_iter().filter(|&mention| !is_filled_at(mention, bytes)) {
            let outwards = |node: &Node<'a>| {
                Some(node.parent()).filter(|up| up.is("subscript_expression") && node.role() == "argument")
            };
            let cell: Cell<'a> =
                std::iter::successors(outwards(&mention), outwards).take(self.dimensions.len()).collect();
            if cell.len() < self.dimensions.len() {
                return Err(mention.doubt("{} is used other than one cell at a time"));
            }
            let escapes = cell[cell.len() - 1]
                .accesses_from(self.cell.clone())
                .into_iter()
                .filter(|(_, access)| *access == Access::Escape);
            let lists = cell.iter().filter_map(|subscript| subscript.field("indices"));
            forbid(lists.filter(|list| list.children().count() != 1), "{} is no single index")?;
            forbid(escapes.map(|(node, _)| node), "the address of {} may be used")?;
            cells.push(cell);
        }
        Ok(cells)
    }
}

/// An edit of the layout of some tables. That pays only where memory is what takes the time. A debug macro's
/// arguments are not edited, so they stay right only if they have `lasting_subscripts`.
pub fn new_layout(
    tables: &[Table<'_>],
    title: String,
    written: Result<Vec<Splice>, Doubt>,
    lasting_subscripts: Option<usize>,
) -> Proposal {
    let unshown = tables.iter().try_for_each(|table| table.name.ensure_not_shown(lasting_subscripts));
    Proposal {
        title,
        lines: lines_using(tables.iter().map(|table| table.name)),
        cures: Cures::Only(&[Cause::CacheMisses]),
        change: Change::from(written).provided("you edit the debug output to match", unshown),
    }
}

/// Whether a mention of an array is in `memset(a, byte, sizeof a)`, with one of `bytes`, or any for None.
pub fn is_filled_at(mention: Node<'_>, bytes: Option<&str>) -> bool {
    let is_array = |_: &Node<'_>| matches!(mention.value_type(), Type::Array(_));
    let Some(call) = mention.inside("call_expression").filter(is_array) else { return false };
    let spelled = |node: Node<'_>| {
        node.tokens().map(Node::text).filter(|token| !among(token, "( )")).collect::<String>()
    };
    let (callee, name) = (call.field("function").map(Node::last_name), mention.text());
    callee.is_some_and(|callee| callee.text() == "memset" && callee.is_library())
        && call.parent().is("expression_statement")
        && matches!(call.arguments()[..], [table, byte, size] if spelled(table) == name
            && spelled(size) == format!("sizeof{name}")
            && !byte.contains(mention)
            && bytes.is_none_or(|bytes| among(&spelled(byte), bytes)))
}

/// What is in the brackets of a subscript.
pub fn index(subscript: Node<'_>) -> Node<'_> {
    subscript.field("indices").unwrap_or(subscript).children().last().unwrap_or(subscript)
}

/// The bytes between the tokens on either side of an expression, which no macro in it can blur.
pub fn surroundings(expression: Node<'_>) -> Range<usize> {
    let next = expression.parent().parts().skip_while(|part| *part != expression).nth(1);
    expression.token_before().bytes().end..next.map_or(expression.bytes().end, |next| next.bytes().start)
}

/// Shows that it does not matter when, or how often, an expression is worked out.
pub fn ensure_pure(expression: Node<'_>) -> Result<(), Doubt> {
    let has_operators = |node: Node<'_>| {
        node.inside("translation_unit").is_some_and(|root| {
            root.descendants().any(|part| {
                part.is("operator_cast")
                    || part.is("operator_name")
                        && part.tokens().nth(1).is_some_and(|symbol| !among(symbol.text(), "<< >> < > == ()"))
            })
        })
    };
    let is_impure = |part: &Node<'_>| match part.kind() {
        "update_expression" | "assignment_expression" | "lambda_expression" | "new_expression" => true,
        "call_expression" => !part.field("function").map(Node::last_name).is_some_and(|callee| {
            callee.is("primitive_type")
                || among(callee.text(), "size length front back top min max abs") && callee.is_library()
        }),
        "subscript_expression" => {
            part.field("argument").map(Node::value_type).is_none_or(|of| !of.is_plain() || of.is("map"))
        }
        "binary_expression" if among(part.operator(), "<< >>") => {
            part.field("left").is_none_or(|left| !left.value_type().is_number())
        }
        "identifier" => {
            part.role() != "function"
                && !part.value_type().is_number()
                && part.role() != "argument"
                && has_operators(*part)
        }
        _ => false,
    };
    forbid(expression.descendants().filter(is_impure), "it may matter when {} is worked out")
}
