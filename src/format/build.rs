//! Turns wishes into a valid input.
//!
//! Generating, mutating and shrinking only wish for values. This pass takes the nearest that the
//! format allows, so none of them needs to know its rules.

use super::graph;
use super::language::{Elements, Field, FieldId, Graph, Layout, List, Place, Span};
use super::limits::MOST_VALUES;
use super::shapes::{NumberShape, Shape, Shaper};
use super::values::Values;
use super::walk::{Scope, Visitor, walk};
use crate::record::Rng;
use anyhow::{Result, ensure};
use std::borrow::Cow;

/// Where a field's values come from.
#[derive(Clone)]
pub enum Wish<'a> {
    Shape(Shape),
    /// In order, and over again if they run out.
    Given(Cow<'a, [i64]>),
}

#[derive(Debug, thiserror::Error)]
#[error("no value of {name} fits the values before it")]
pub struct DeadEnd {
    name: String,
    pub place: Place,
}

impl DeadEnd {
    #[cold]
    fn at(field: &Field) -> Self {
        Self { name: field.name.clone(), place: field.place }
    }
}

impl Values {
    /// The wishes that build this draft again.
    pub(super) fn wishes(&self) -> Vec<Wish<'_>> {
        self.columns.iter().map(|column| Wish::Given(Cow::Borrowed(&column.values))).collect()
    }
}

/// Fails if earlier values left a field none to take.
pub fn build(layout: &Layout, wishes: &[Wish<'_>], most_size: i64, rng: &mut Rng) -> Result<Values> {
    let mut builder = Builder::new(layout, wishes, most_size, rng);
    walk(layout, &mut builder)?;
    Ok(builder.draft)
}

pub struct Builder<'a> {
    wishes: &'a [Wish<'a>],
    shaper: Shaper<'a>,
    draft: Values,
    /// Fresh sizes share a sum evenly. Given ones take what they ask for while it lasts.
    shares_evenly: bool,
    /// Values and lines so far.
    spent: usize,
}

impl<'a> Builder<'a> {
    pub fn new(layout: &Layout, wishes: &'a [Wish<'a>], most_size: i64, rng: &'a mut Rng) -> Self {
        let shares_evenly = layout
            .fields
            .iter()
            .zip(wishes)
            .any(|(field, wish)| field.role.is_size() && matches!(wish, Wish::Shape(_)));
        let draft = Values { most_size, ..Values::empty(wishes.len()) };
        Self { wishes, shaper: Shaper::new(rng), draft, shares_evenly, spent: 0 }
    }

    fn spend(&mut self, values: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(values);
        ensure!(self.spent <= 2 * MOST_VALUES, "the input would be past the lab's size limit");
        Ok(())
    }
}

/// Adds the next `count` of `given` to `values`.
fn extend_from(values: &mut Vec<i64>, given: &[i64], count: usize, span: Span) {
    let rest = &given[values.len().checked_rem(given.len()).unwrap_or(0)..];
    let endless = rest.iter().chain(given.iter().cycle()).chain(std::iter::repeat(&0));
    values.extend(endless.take(count).map(|&value| span.nearest(value)));
}

impl Visitor for Builder<'_> {
    #[inline]
    fn number(&mut self, id: FieldId, field: &Field, scope: &mut Scope) -> Result<i64> {
        let mut span = field.usable.value(&scope.values);
        ensure!(!span.is_empty(), DeadEnd::at(field));
        for need in &field.needs {
            span = span.narrowed(|value| {
                scope.values[id] = value;
                need.holds(&scope.values)
            });
        }
        let is_set = matches!(self.wishes[id], Wish::Shape(Shape::Number(NumberShape::Exactly(_))));
        if field.role.is_size() && !is_set {
            span.high = span.nearest(self.draft.most_size);
        }
        let values = self.draft.columns[id].within(span);
        let value = span.nearest(match &self.wishes[id] {
            Wish::Shape(shape) => self.shaper.number(id, *shape, scope.round, span),
            Wish::Given(given) => values.len().checked_rem(given.len()).map_or(0, |at| given[at]),
        });
        values.push(value);
        Ok(value)
    }

    fn list(&mut self, id: FieldId, field: &Field, list: &List, length: usize, span: Span) -> Result<()> {
        if length == 0 {
            return Ok(());
        }
        let distinct = matches!(list.elements, Elements::Numbers { distinct: true, .. });
        let fits = !span.is_empty() && (!distinct || length as u64 - 1 <= span.width());
        ensure!(fits, DeadEnd::at(field));
        self.spend(length)?;
        let values = self.draft.columns[id].within(span);
        let start = values.len();
        match &self.wishes[id] {
            Wish::Shape(shape) => self.shaper.list(*shape, &list.elements, length, span, values),
            // Clamping would lose the order of a permutation that has become shorter.
            Wish::Given(given) if matches!(list.elements, Elements::Permutation) => {
                extend_from(values, given, length, Span { low: i64::MIN, high: i64::MAX });
            }
            Wish::Given(given) => extend_from(values, given, length, span),
        }
        repair_list(&list.elements, span, &mut values[start..]);
        Ok(())
    }

    fn end_line(&mut self) -> Result<()> {
        self.spend(1)
    }

    fn begin_edges(&mut self, id: FieldId, graph: &Graph, vertices: usize, edges: usize) -> Result<()> {
        ensure!(vertices > 0 || edges == 0, "a graph without vertices cannot have edges");
        self.spend(edges.saturating_mul(2).max(vertices))?;
        let span = Span { low: 0, high: vertices as i64 - 1 };
        let ends = self.draft.columns[id].within(span);
        let start = ends.len();
        match &self.wishes[id] {
            Wish::Shape(shape) => {
                ends.extend(self.shaper.edges(*shape, graph.rules, vertices, edges).as_flattened())
            }
            Wish::Given(given) => extend_from(ends, given, 2 * edges, span),
        }
        let repaired = graph::repair(graph.rules, vertices, ends[start..].as_chunks_mut().0);
        ensure!(repaired, "no such graph has {vertices} vertices and {edges} edges");
        Ok(())
    }

    fn share(&self, room: i64, later: i64, least: i64) -> i64 {
        if self.shares_evenly { room / (later + 1) } else { room.saturating_sub(later.saturating_mul(least)) }
    }
}

/// Leaves a valid list as it is. Otherwise it keeps the order of the values, where it can.
fn repair_list(elements: &Elements, span: Span, values: &mut [i64]) {
    match *elements {
        Elements::Numbers { sorted, distinct } => {
            if sorted {
                values.sort_unstable();
            }
            if distinct {
                spread(values, span);
            }
        }
        // There are as many values as the span holds, so being distinct is enough.
        Elements::Permutation => spread(values, span),
        Elements::Parents => {
            values.iter_mut().zip(span.low..).for_each(|(parent, most)| *parent = most.min(*parent))
        }
        Elements::Letters(_) => {}
    }
}

/// Makes values distinct: each rises above the one below it, but leaves room for those above.
fn spread(values: &mut [i64], span: Span) {
    let mut order: Vec<(i64, usize)> = values.iter().copied().zip(0..).collect();
    order.sort_unstable_by_key(|&(value, index)| i128::from(value) << 64 | index as i128);
    let mut least = span.low;
    for (above, (value, index)) in (0..values.len() as i64).rev().zip(order) {
        values[index] = value.max(least).min(span.high - above);
        least = values[index].saturating_add(1);
    }
}
