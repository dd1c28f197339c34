//! What a `.format` file says, and how it is parsed.

mod expr;
mod needs;
mod parse;
mod parse_expr;
mod parse_item;
mod roles;
mod tokens;

pub use expr::{Bounds, Expr, Span};
pub use needs::Need;
pub use roles::Role;

/// An index into [`Layout::fields`]. A field can name only fields with lower ones.
pub type FieldId = usize;

#[derive(Clone, Copy, Debug)]
pub struct Place {
    line: usize,
    column: usize,
}

/// A mistake in a format.
#[derive(Debug, thiserror::Error)]
#[error("line {}, column {}: {cause}", place.line, place.column)]
pub struct Mistake {
    place: Place,
    cause: String,
}

impl Place {
    pub const START: Self = Self { line: 1, column: 1 };

    pub fn mistake(self, cause: impl Into<String>) -> Mistake {
        Mistake { place: self, cause: cause.into() }
    }
}

pub struct Layout {
    pub fields: Vec<Field>,
    pub statements: Vec<Statement>,
}

impl Layout {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let mut layout = parse::layout(text)?;
        needs::derive(&mut layout)?;
        roles::assign(&mut layout);
        Ok(layout)
    }
}

pub enum Statement {
    Line(Vec<Item>),
    /// One line for each edge, which goes on with `rest`.
    Edges {
        field: FieldId,
        graph: Graph,
        rest: Vec<Item>,
    },
    Repeat(Repeat),
    OneOf {
        choice: FieldId,
        lines: Vec<Vec<Item>>,
    },
}

pub enum Item {
    Word(String),
    Field(FieldId),
}

pub struct Repeat {
    pub place: Place,
    pub count: Expr,
    pub body: Vec<Statement>,
    /// The fields of kind [`Kind::Room`] that start afresh here.
    pub sums: Vec<FieldId>,
    /// Each sum that the body adds to, its own or an outer one, and the least that a round adds.
    pub shares: Vec<(FieldId, i64)>,
}

pub struct Field {
    pub name: String,
    pub place: Place,
    pub kind: Kind,
    /// Of a number, or of each element of a list, as written.
    pub bounds: Bounds,
    /// Holds `bounds`, whatever the earlier fields are.
    pub span: Span,
    /// The part of `bounds` that leaves later fields a value.
    pub usable: Bounds,
    /// What else later fields ask of this one.
    pub needs: Vec<Need>,
    /// Sums whose term is known once this field is.
    pub terms: Vec<(FieldId, Expr)>,
    pub role: Role,
    /// The latest field whose name is known here.
    previous: Option<FieldId>,
}

pub enum Kind {
    Number,
    /// The free length of the next field. It is not written.
    Length,
    /// Which line of a `one of`, from 1. It is not written.
    Choice,
    /// What is left of a sum's limit. It is not written.
    Room,
    List(List),
    /// Both ends of every edge, counted from 0 however they are written.
    Edges {
        tree: bool,
    },
}

pub struct List {
    pub length: Expr,
    pub elements: Elements,
}

pub enum Elements {
    Numbers {
        sorted: bool,
        distinct: bool,
    },
    Permutation,
    /// Of every vertex but the first. A parent comes before its child.
    Parents,
    /// Values are indices into this alphabet.
    Letters(Vec<u8>),
}

pub struct Graph {
    pub vertices: Expr,
    pub edges: Expr,
    pub first_vertex: i64,
    pub rules: GraphRules,
}

#[derive(Clone, Copy, Default)]
pub struct GraphRules {
    pub simple: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
}

impl GraphRules {
    pub fn is_forest(self) -> bool {
        self.acyclic && !self.directed
    }
}

impl Field {
    pub fn elements(&self) -> Option<&Elements> {
        match &self.kind {
            Kind::List(list) => Some(&list.elements),
            _ => None,
        }
    }

    pub fn is_word(&self) -> bool {
        matches!(self.elements(), Some(Elements::Letters(_)))
    }
}

/// Calls `visit` on every statement, outer ones first.
fn each_statement<'a>(statements: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in statements {
        visit(statement);
        if let Statement::Repeat(repeat) = statement {
            each_statement(&repeat.body, visit);
        }
    }
}

fn fields_of(items: &[Item]) -> impl Iterator<Item = FieldId> {
    items.iter().filter_map(|item| if let Item::Field(id) = item { Some(*id) } else { None })
}
