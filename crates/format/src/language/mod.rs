//! What a `.format` file says, and how it is parsed.

mod condition;
mod endings;
mod expr;
mod links;
mod needs;
mod parse;
mod parse_expr;
mod parse_item;
mod roles;
mod tokens;

pub use condition::{Condition, Unknown};
pub use endings::Ending;
pub use expr::{Bounds, Expr, Known, Span, saturated};
pub use links::Link;
pub use needs::Need;
pub use roles::Role;

use super::decimal::Decimal;

/// An index into [`Layout::fields`]. A field can name only fields with lower ones.
pub type FieldId = usize;

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub line: usize,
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
    /// Whether it has rules that bounds cannot foresee, so that a part may have to be built again.
    pub has_conditions: bool,
    pub has_distinct_rounds: bool,
}

impl Layout {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let mut layout = parse::layout(text)?;
        needs::derive(&mut layout)?;
        links::derive(&mut layout.fields);
        roles::assign(&mut layout);
        Ok(layout)
    }

    /// Outer ones first.
    pub fn each_statement<'a>(&'a self, mut visit: impl FnMut(&'a Statement)) {
        each_statement(&self.statements, &mut visit);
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

impl Item {
    fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }
}

pub struct Repeat {
    pub place: Place,
    pub count: Expr,
    /// There is one if the count is free.
    pub ending: Option<Ending>,
    /// No two rounds are equal.
    pub distinct: bool,
    pub index: Option<FieldId>,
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
    /// After the point. Its values and bounds count units of the last of them.
    pub digits: u32,
    /// They are checked as soon as its value is known.
    pub conditions: Vec<Condition>,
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
    /// The free count of a repeat. It is not written.
    Count,
    /// Which line of a `one of`, from 1. It is not written.
    Choice,
    /// What is left of a sum's limit. It is not written.
    Room,
    /// The place in a list, or the round of a repeat or graph, from 1. It is not written.
    Index,
    /// Of the list before it. It is not written.
    Total(Total),
    List(List),
    /// Both ends of every edge, counted from 0 however they are written.
    Edges {
        tree: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Total {
    Sum,
    Max,
    Min,
}

pub struct List {
    pub length: Expr,
    pub elements: Elements,
    /// There is one if its bounds or conditions may differ from place to place.
    pub index: Option<FieldId>,
    /// Those of its totals that the format names.
    pub totals: Vec<FieldId>,
    /// Whether expressions may name its values, which must then be kept at hand.
    pub is_named: bool,
    /// What its own conditions and later fields ask of each element, as far as that is linear.
    pub links: Vec<Link>,
}

impl List {
    /// Makes `index` stand for this place, which counts from 0.
    pub fn point_at(&self, at: usize, known: &mut Known) {
        self.index.iter().for_each(|&index| known[index] = at as i64 + 1);
    }

    /// Whether its bounds differ from place to place.
    pub fn is_uneven(&self, field: &Field) -> bool {
        let Bounds { low, high } = &field.bounds;
        self.index.is_some_and(|index| low.fields().contains(&index) || high.fields().contains(&index))
    }

    /// The bounds of the value at this place.
    #[inline]
    pub fn span_at(&self, field: &Field, at: usize, whole: Span, known: &mut Known) -> Span {
        self.point_at(at, known);
        match self.elements {
            Elements::Parents => Span { high: whole.low + at as i64, ..whole },
            _ if self.index.is_some() => field.bounds.value(known),
            _ => whole,
        }
    }

    /// Whether a condition must hold at every place.
    pub fn is_of_each(&self, condition: &Condition) -> bool {
        self.index.is_some_and(|index| condition.fields().contains(&index))
    }

    /// Works out the totals of the list `id`. Those of an empty one are 0.
    pub fn add_up(&self, fields: &[Field], id: FieldId, known: &mut Known) {
        for &total in &self.totals {
            let values = known.lists[id].iter().map(|&value| i128::from(value));
            let value = match fields[total].kind {
                Kind::Total(Total::Max) => values.max(),
                Kind::Total(Total::Min) => values.min(),
                _ => Some(values.sum()),
            };
            known[total] = saturated(value.unwrap_or(0));
        }
    }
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

impl Elements {
    pub fn is_sorted(&self) -> bool {
        matches!(self, Self::Numbers { sorted: true, .. })
    }

    pub fn is_distinct(&self) -> bool {
        matches!(self, Self::Numbers { distinct: true, .. } | Self::Permutation)
    }

    /// How the values fail to be sorted or distinct, if they must be.
    pub fn flaw(&self, field: &Field, values: &[i64]) -> Option<String> {
        let name = &field.name;
        if let Some(at) =
            self.is_sorted().then(|| values.windows(2).position(|pair| pair[0] > pair[1])).flatten()
        {
            let (value, before) = (field.shown(values[at + 1]), field.shown(values[at]));
            return Some(format!("{name} must be sorted, but value {} is {value}, after {before}", at + 2));
        }
        let mut sorted = self.is_distinct().then(|| values.to_vec())?;
        sorted.sort_unstable();
        let twice = field.shown(sorted.windows(2).find(|pair| pair[0] == pair[1])?[0]);
        Some(format!("the values of {name} must be distinct, but {twice} is repeated"))
    }
}

pub struct Graph {
    pub vertices: Expr,
    pub edges: Expr,
    pub first_vertex: i64,
    pub index: Option<FieldId>,
    pub rules: GraphRules,
}

#[derive(Clone, Copy, Default)]
pub struct GraphRules {
    pub simple: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    pub loopless: bool,
    /// The first vertex reaches all. Such a graph is `connected` too.
    pub rooted: bool,
}

impl GraphRules {
    pub fn is_forest(self) -> bool {
        self.acyclic && !self.directed
    }
}

impl Field {
    /// Whether its value follows from others, so that it takes no shape.
    pub fn is_derived(&self) -> bool {
        matches!(self.kind, Kind::Room | Kind::Index | Kind::Total(_))
    }

    pub fn shown(&self, units: i64) -> Decimal {
        Decimal { units, digits: self.digits }
    }

    /// The values that leave later fields one. It tries some in its own slot, `id`, of `known`.
    #[inline]
    pub fn allowed(&self, id: FieldId, known: &mut Known) -> Span {
        let usable = self.usable.value(known);
        self.needs.iter().filter(|_| !usable.is_empty()).fold(usable, |span, need| {
            span.narrowed(|value| {
                known[id] = value;
                need.holds(known)
            })
        })
    }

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

pub fn fields_of(items: &[Item]) -> impl Iterator<Item = FieldId> {
    items.iter().filter_map(|item| if let Item::Field(id) = item { Some(*id) } else { None })
}
