//! The shapes that hurt programs, for each kind of field.
//!
//! Only integers are used here, and a fixture pins the result: a seed's output must never change.

mod graphs;
mod numbers;
mod words;

pub use graphs::GraphShape;
pub use numbers::{GROWN_BUCKETS, NumberShape};
pub use words::WordShape;

use super::graph::Edge;
use super::language::{Elements, Field, FieldId, GraphRules, Kind, Role, Span};
use super::walk::Round;
use crate::record::Rng;
use numbers::Series;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Random,
    Number(NumberShape),
    Word(WordShape),
    Graph { shape: GraphShape, shuffled: bool },
}

pub struct NamedShape {
    pub name: String,
    pub about: String,
    pub shape: Shape,
}

/// A shape's name, the shape, and what it is.
type Entry<S> = (&'static str, S, &'static str);

fn named<S: Copy>(entries: &[Entry<S>], shape: impl Fn(S) -> Shape) -> impl Iterator<Item = NamedShape> {
    entries.iter().map(move |&(name, of, about)| NamedShape {
        name: name.into(),
        about: about.into(),
        shape: shape(of),
    })
}

/// Those that suit the field, with `random` first.
pub fn shapes_of(field: &Field) -> Vec<NamedShape> {
    let mut shapes: Vec<_> =
        named(&[("random", (), "Uniformly random values")], |()| Shape::Random).collect();
    let numbers =
        |groups: &[&[Entry<NumberShape>]]| named(&groups.concat(), Shape::Number).collect::<Vec<_>>();
    let graphs = |entries: &[Entry<GraphShape>]| {
        let in_order = named(entries, |shape| Shape::Graph { shape, shuffled: false });
        let shuffled = named(entries, |shape| Shape::Graph { shape, shuffled: true });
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
        (Kind::Room, _) => Vec::new(),
        (Kind::Edges { tree: true }, _) => graphs(graphs::TREES),
        (Kind::Edges { tree: false }, _) => graphs(&[graphs::TREES, graphs::GRAPHS].concat()),
        (Kind::List(list), _) => match list.elements {
            Elements::Numbers { sorted: true, .. } => numbers(&[ENDS, VALUES]),
            Elements::Numbers { .. } => numbers(&[ENDS, ORDERS, VALUES]),
            Elements::Permutation => numbers(&[ORDERS, PERMUTATIONS]),
            Elements::Parents => {
                named(graphs::TREES, |shape| Shape::Graph { shape, shuffled: false }).collect()
            }
            Elements::Letters(_) => {
                named(ENDS, Shape::Number).chain(named(words::WORDS, Shape::Word)).collect()
            }
        },
        (_, Role::Cases | Role::Size) => numbers(&[ENDS, SIZES]),
        (_, Role::Single) => numbers(&[ENDS]),
        (Kind::Choice, _) => numbers(&[ENDS, ORDERS]),
        (_, Role::Many | Role::Position) => numbers(&[ENDS, ORDERS, VALUES]),
    });
    shapes
}

/// Makes the values of one input.
pub struct Shaper<'a> {
    rng: &'a mut Rng,
    /// Common to all fields, so that a periodic pattern occurs in a periodic text.
    salt: u64,
    /// Each repeated number's place in its shape.
    series: Vec<Option<Series>>,
}

impl<'a> Shaper<'a> {
    pub fn new(rng: &'a mut Rng) -> Self {
        Self { salt: rng.bits(), rng, series: Vec::new() }
    }

    #[inline]
    pub fn number(&mut self, id: FieldId, shape: Shape, round: Round, span: Span) -> i64 {
        let Shape::Number(shape) = shape else { return span.at(self.rng.bits()) };
        if self.series.len() <= id {
            self.series.resize_with(id + 1, || None);
        }
        let series = &mut self.series[id];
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
    pub fn edges(&mut self, shape: Shape, rules: GraphRules, vertices: usize, count: usize) -> Vec<Edge> {
        let (shape, shuffled) = match shape {
            Shape::Graph { shape, shuffled } => (shape, shuffled),
            _ if rules.connected || rules.is_forest() => (GraphShape::Bushy, true),
            _ => (GraphShape::Scattered, true),
        };
        let mut edges = shape.edges(rules, vertices, count, self.rng);
        if shuffled {
            graphs::shuffle(&mut edges, rules, vertices, self.rng);
        }
        edges
    }
}
