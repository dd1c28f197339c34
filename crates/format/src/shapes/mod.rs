//! The shapes that hurt programs, for each kind of field.
//!
//! Only integers are used here, and a fixture pins the result: a seed's output must never change.

mod attacks;
pub mod families;
mod graphs;
mod numbers;
mod words;

pub use families::families_of;
pub use graphs::{GraphShape, LISTINGS, Listing};
pub use numbers::{GROWN_BUCKETS, NumberShape};
pub use words::WordShape;

use super::graph::Edge;
use super::language::{Elements, Field, FieldId, GraphRules, Kind, Role, Span};
use super::walk::Round;
use constlab_measure::record::Rng;
use graphs::{KINDS, Line};
use numbers::Series;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Random,
    Number(NumberShape),
    Word(WordShape),
    /// One shape after another. On the lines of edges, one for each kind of edge.
    Parts {
        shapes: [NumberShape; KINDS],
        count: usize,
    },
    Graph {
        shape: GraphShape,
        listing: Listing,
    },
}

pub struct NamedShape {
    pub name: String,
    pub about: String,
    pub shape: Shape,
}

/// A shape's name, the shape, and what it is.
type Entry<S> = (&'static str, S, &'static str);

fn listed<S: Copy>(entries: &[Entry<S>], shape: impl Fn(S) -> Shape) -> impl Iterator<Item = NamedShape> {
    entries.iter().map(move |&(name, of, about)| NamedShape {
        name: name.into(),
        about: about.into(),
        shape: shape(of),
    })
}

/// Those that suit the field, with `random` first.
pub fn shapes_of(field: &Field) -> Vec<NamedShape> {
    let mut shapes: Vec<_> =
        listed(&[("random", (), "Uniformly random values")], |()| Shape::Random).collect();
    let numbers =
        |groups: &[&[Entry<NumberShape>]]| listed(&groups.concat(), Shape::Number).collect::<Vec<_>>();
    let graphs = |entries: &[Entry<GraphShape>]| {
        let in_order = listed(entries, |shape| Shape::Graph { shape, listing: Listing::default() });
        let shuffled = listed(entries, |shape| Shape::Graph { shape, listing: Listing::SHUFFLED });
        let both = in_order.zip(shuffled).flat_map(|(plain, NamedShape { name, about, shape })| {
            [
                plain,
                NamedShape {
                    name: name + "-shuffled",
                    about: about + ", with labels and edges shuffled",
                    shape,
                },
            ]
        });
        both.collect::<Vec<_>>()
    };
    use numbers::{ENDS, ORDERS, PERMUTATIONS, SIZES, VALUES};
    shapes.extend(match (&field.kind, field.role) {
        (Kind::Room | Kind::Index | Kind::Total(_), _) => Vec::new(),
        (Kind::Edges { tree: true }, _) => graphs(graphs::TREES),
        (Kind::Edges { tree: false }, _) => graphs(&[graphs::TREES, graphs::GRAPHS].concat()),
        (Kind::List(list), _) => match list.elements {
            Elements::Numbers { sorted: true, .. } => numbers(&[ENDS, VALUES]),
            Elements::Numbers { .. } => numbers(&[ENDS, ORDERS, VALUES]),
            Elements::Permutation => numbers(&[ORDERS, PERMUTATIONS]),
            Elements::Parents => {
                listed(graphs::TREES, |shape| Shape::Graph { shape, listing: Listing::default() }).collect()
            }
            Elements::Letters(_) => {
                listed(ENDS, Shape::Number).chain(listed(words::WORDS, Shape::Word)).collect()
            }
        },
        (_, Role::Cases | Role::Size) => numbers(&[ENDS, SIZES]),
        (_, Role::Single) => numbers(&[ENDS]),
        (Kind::Choice, _) => numbers(&[ENDS, ORDERS]),
        (_, Role::Many | Role::Position) => numbers(&[ENDS, ORDERS, VALUES]),
    });
    shapes
}

/// A shape by its text: a name, a family with its numbers, or several of those joined by `+`.
pub fn named(field: &Field, text: &str) -> Option<Shape> {
    let one = |term: &str| {
        let plain = shapes_of(field).into_iter().find(|shape| shape.name == term);
        plain.map(|named| named.shape).or_else(|| families::shape(field, term))
    };
    let Some((first, rest)) = text.split_once('+') else { return one(text) };
    if let (Shape::Graph { shape, listing }, Kind::Edges { .. }) = (one(first)?, &field.kind) {
        return Some(Shape::Graph { shape, listing: rest.split('+').try_fold(listing, Listing::with)? });
    }
    let part = |term| match one(term)? {
        Shape::Random if matches!(field.role, Role::Many | Role::Position) => Some(NumberShape::Uniform),
        Shape::Number(shape) if matches!(field.role, Role::Many | Role::Position) => Some(shape),
        _ => None,
    };
    let parts = text.split('+').map(part).collect::<Option<Vec<_>>>().filter(|parts| parts.len() <= KINDS)?;
    Some(Shape::Parts {
        shapes: std::array::from_fn(|at| parts[at.min(parts.len() - 1)]),
        count: parts.len(),
    })
}

/// Which of `parts` even parts a round is in, and its place in that part.
fn part_of(round: Round, parts: usize) -> (usize, Round) {
    let length = round.count.div_ceil(parts);
    let part = round.index / length;
    (part, Round { index: round.index % length, count: length.min(round.count - part * length) })
}

/// Makes the values of one input.
pub struct Shaper<'a> {
    pub rng: &'a mut Rng,
    /// Common to all fields, so that a periodic pattern occurs in a periodic text.
    salt: u64,
    /// Each repeated number's place in each part of its shape.
    series: Vec<[Option<Series>; KINDS]>,
    /// The graph whose lines are being written, and how many edges of each kind it has.
    lines: Vec<Line>,
    kinds: [usize; KINDS],
}

impl<'a> Shaper<'a> {
    pub fn new(rng: &'a mut Rng) -> Self {
        Self { salt: rng.bits(), rng, series: Vec::new(), lines: Vec::new(), kinds: [0; KINDS] }
    }

    #[inline]
    pub fn number(&mut self, id: FieldId, shape: Shape, round: Round, span: Span) -> i64 {
        let (shape, part, round) = match shape {
            Shape::Number(shape) => (shape, 0, round),
            Shape::Parts { shapes, count } => {
                let (part, round) = match self.lines.get(round.index) {
                    Some(line) => (
                        line.kind.into(),
                        Round { index: line.index as usize, count: self.kinds[usize::from(line.kind)] },
                    ),
                    None => part_of(round, count),
                };
                (shapes[part], part, round)
            }
            _ => return span.at(self.rng.bits()),
        };
        if self.series.len() <= id {
            self.series.resize_with(id + 1, Default::default);
        }
        let series = &mut self.series[id][part];
        series.take_if(|series| series.length != round.count);
        series.get_or_insert_with(|| Series::new(shape, round.count, span, self.rng)).value(
            round.index,
            span,
            self.rng,
        )
    }

    pub fn list(
        &mut self,
        shape: Shape,
        elements: &Elements,
        length: usize,
        span: Span,
        values: &mut Vec<i64>,
    ) {
        let start = values.len();
        match (shape, elements) {
            (Shape::Number(shape), _) => {
                let series = Series::new(shape, length, span, self.rng);
                values.extend((0..length).map(|index| span.nearest(series.value(index, span, self.rng))));
            }
            (Shape::Parts { shapes, count }, _) => {
                for shape in shapes {
                    let part = length.div_ceil(count).min(start + length - values.len());
                    self.list(Shape::Number(shape), elements, part, span, values);
                }
            }
            (Shape::Word(shape), _) => values.extend(shape.letters(length, span, self.salt, self.rng)),
            (_, Elements::Parents) => {
                let shape = if let Shape::Graph { shape, .. } = shape { shape } else { GraphShape::Bushy };
                values.extend(
                    (1..=length).map(|child| span.low + shape.parent(child, length + 1, self.rng) as i64),
                );
            }
            (_, Elements::Permutation) => {
                values.extend(span.low..=span.high);
                self.rng.shuffle(&mut values[start..]);
            }
            _ => values.extend((0..length).map(|_| span.at(self.rng.bits()))),
        }
    }

    /// They may break the rules, and are repaired afterwards.
    pub fn edges(
        &mut self,
        shape: Shape,
        rules: GraphRules,
        vertices: usize,
        count: usize,
    ) -> impl Iterator<Item = Edge> {
        let (shape, listing) = match shape {
            Shape::Graph { shape, listing } => (shape, listing),
            _ if rules.connected || rules.is_forest() => (GraphShape::Bushy, Listing::SHUFFLED),
            _ => (GraphShape::Scattered, Listing::SHUFFLED),
        };
        self.lines = shape.edges(rules, vertices, count, self.rng);
        self.kinds = std::array::from_fn(|kind| {
            self.lines.iter().filter(|line| usize::from(line.kind) == kind).count()
        });
        listing.apply(&mut self.lines, rules, vertices, self.rng);
        self.lines.iter().map(|line| line.edge)
    }

    pub fn end_edges(&mut self) {
        self.lines.clear();
    }
}
