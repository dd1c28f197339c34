//! Turns wishes into a valid input.
//!
//! Generating, mutating and shrinking only wish for values. This pass takes the nearest that the
//! format allows, so none of them needs to know its rules.

use super::fit::{self, Fitter};
use super::graph;
use super::language::{Elements, Field, FieldId, Graph, Known, Layout, List, Repeat, Span, Unknown};
use super::limits::MOST_VALUES;
use super::retry::{self, Retries};
use super::shapes::{NumberShape, Shape, Shaper};
use super::values::Values;
use super::walk::{Error, Result, Scope, Visitor, Walk, walk};
use constlab_measure::record::Rng;
use std::borrow::Cow;

/// Where a field's values come from.
#[derive(Clone)]
pub enum Wish<'a> {
    Shape(Shape),
    /// In order, and over again if they run out.
    Given(Cow<'a, [i64]>),
}

/// Fails if earlier values have left this field none.
#[inline]
fn has_value(fits: bool, field: &Field) -> Result<()> {
    let cause = || format!("no value of {} fits the values before it", field.name);
    if fits { Ok(()) } else { Err(Error { cause: cause(), place: Some(field.place) }) }
}

impl Values {
    /// The wishes that build this draft again.
    pub(super) fn wishes(&self) -> Vec<Wish<'_>> {
        self.columns.iter().map(|column| Wish::Given(Cow::Borrowed(&column.values))).collect()
    }
}

/// How far sizes stay below their most, where their bounds and conditions let them.
#[derive(Clone, Copy)]
pub struct Scale {
    pub most_size: i64,
    /// Divides every large size and sum, which keeps their proportions.
    pub divisor: i64,
}

impl Scale {
    pub const FULL: Self = Self::at_most(i64::MAX);
    /// Smaller sizes cost little, and may be the very point of a problem.
    const LEAST_DIVIDED: i64 = 256;

    pub const fn at_most(most_size: i64) -> Self {
        Self { most_size, divisor: 1 }
    }

    fn divided(self, amount: i64) -> i64 {
        (amount / self.divisor).max(amount.min(Self::LEAST_DIVIDED))
    }
}

/// Fails if earlier values left a field none to take.
pub fn build(layout: &Layout, wishes: &[Wish<'_>], scale: Scale, rng: &mut Rng) -> Result<Values> {
    let mut builder = Builder::new(layout, wishes, scale, rng);
    walk(layout, &mut builder)?;
    Ok(builder.draft)
}

pub struct Builder<'a> {
    layout: &'a Layout,
    wishes: &'a [Wish<'a>],
    scale: Scale,
    shaper: Shaper<'a>,
    draft: Values,
    /// Fresh sizes share a sum evenly. Given ones take what they ask for while it lasts.
    shares_evenly: bool,
    /// Values and lines so far.
    spent: usize,
    pub retries: Retries,
}

impl<'a> Builder<'a> {
    pub fn new(layout: &'a Layout, wishes: &'a [Wish<'a>], scale: Scale, rng: &'a mut Rng) -> Self {
        let shares_evenly = layout
            .fields
            .iter()
            .zip(wishes)
            .any(|(field, wish)| field.role.is_size() && matches!(wish, Wish::Shape(_)));
        let draft = Values { most_size: scale.most_size, ..Values::empty(wishes.len()) };
        Self {
            layout,
            wishes,
            scale,
            shaper: Shaper::new(rng),
            draft,
            shares_evenly,
            spent: 0,
            retries: Retries::default(),
        }
    }

    /// Whether it generates an input, and does not change one.
    pub fn is_fresh(&self) -> bool {
        self.wishes.iter().all(|wish| matches!(wish, Wish::Shape(_)))
    }

    /// The length of each column.
    pub fn mark(&self) -> Vec<usize> {
        self.draft.columns.iter().map(|column| column.values.len()).collect()
    }

    /// Returns how many values are kept.
    pub fn take_back(&mut self, mark: &[usize]) -> usize {
        let kept = mark.iter().sum::<usize>();
        self.retries.effort += 1 + self.draft.count() - kept;
        self.draft.columns.iter_mut().zip(mark).for_each(|(column, &length)| column.values.truncate(length));
        kept
    }

    fn spend(&mut self, values: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(values);
        if self.spent > 2 * MOST_VALUES {
            return Err("the input would be past the lab's size limit".to_owned().into());
        }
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
    const CHECKS: bool = true;

    #[inline]
    fn number(&mut self, id: FieldId, field: &Field, scope: &mut Scope) -> Result<i64> {
        let mut allowed = field.allowed(id, &mut scope.values);
        has_value(!allowed.is_empty(), field)?;
        if let Some((_, cap)) = self.retries.cap.take_if(|(capped, _)| *capped == id) {
            allowed.high = allowed.nearest(cap);
        }
        let mut span = allowed;
        let is_set = matches!(self.wishes[id], Wish::Shape(Shape::Number(NumberShape::Exactly(_))));
        if field.role.is_size() && !is_set {
            span.high = span.nearest(self.scale.divided(self.scale.most_size.min(field.span.high)));
        }
        let values = self.draft.columns[id].within(span);
        let wish = span.nearest(match &self.wishes[id] {
            Wish::Shape(shape) => self.shaper.number(id, *shape, scope.round, span),
            Wish::Given(given) => values.len().checked_rem(given.len()).map_or(0, |at| given[at]),
        });
        let mut value = self.retries.number(wish, allowed, self.shaper.rng);
        if !field.conditions.is_empty() {
            let (conditions, known) = (&Vec::from_iter(&field.conditions), &mut scope.values);
            let (put, effort) = (|known: &mut Known, value| known[id] = value, &mut self.retries.effort);
            let mut unknown = Unknown { conditions, span: allowed, known, put, effort };
            value = unknown.solve(value, value, |_| true).unwrap_or(value);
        }
        values.push(value);
        Ok(value)
    }

    fn list(
        &mut self,
        id: FieldId,
        field: &Field,
        list: &List,
        length: usize,
        mut span: Span,
        scope: &mut Scope,
    ) -> Result<&[i64]> {
        if length == 0 {
            return Ok(&[]);
        }
        self.spend(length)?;
        let places = 0..if list.is_named { length } else { 0 };
        let spans: Vec<_> = places.map(|at| list.span_at(field, at, span, &mut scope.values)).collect();
        let is_uneven = list.is_uneven(field);
        span = if is_uneven { Span::around(&spans) } else { span };
        let fits = !span.is_empty() && (!list.elements.is_distinct() || length as u64 - 1 <= span.width());
        has_value(fits, field)?;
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
        let values = &mut values[start..];
        if is_uneven && matches!(self.wishes[id], Wish::Shape(_)) {
            values.iter_mut().zip(&spans).for_each(|(value, own)| *value = own.like(*value, span));
        }
        self.retries.list(values, span, self.shaper.rng);
        fit::arrange(&list.elements, span, values);
        if list.is_named {
            let (fields, known, retries) = (&self.layout.fields, &mut scope.values, &mut self.retries);
            let is_shaped = matches!(self.wishes[id], Wish::Shape(_));
            values.clone_into(&mut known.lists[id]);
            let is_valid = Fitter { id, fields, list, spans, is_shaped, known, retries }.fit();
            values.copy_from_slice(&scope.values.lists[id]);
            has_value(is_valid, field)?;
        }
        Ok(values)
    }

    fn attempt(
        walk: &mut Walk<'_, Self>,
        distinct: Option<&Repeat>,
        mut part: impl FnMut(&mut Walk<'_, Self>) -> Result<()>,
    ) -> Result<()> {
        if walk.visitor.layout.has_conditions { retry::attempt(walk, distinct, part) } else { part(walk) }
    }

    fn end_line(&mut self) -> Result<()> {
        self.spend(1)
    }

    fn begin_edges(&mut self, id: FieldId, graph: &Graph, vertices: usize, edges: usize) -> Result<()> {
        has_value(vertices > 0 || edges == 0, &self.layout.fields[id])?;
        self.spend(edges.saturating_mul(2).max(vertices))?;
        let span = Span { low: 0, high: vertices as i64 - 1 };
        let ends = self.draft.columns[id].within(span);
        let start = ends.len();
        match &self.wishes[id] {
            Wish::Shape(shape) => {
                ends.extend(self.shaper.edges(*shape, graph.rules, vertices, edges).flatten())
            }
            Wish::Given(given) => extend_from(ends, given, 2 * edges, span),
        }
        let repaired = graph::repair(graph.rules, vertices, ends[start..].as_chunks_mut().0);
        has_value(repaired, &self.layout.fields[id])
    }

    fn end_edges(&mut self, _: FieldId, _: &Graph, _: &Scope) -> Result<()> {
        self.shaper.end_edges();
        Ok(())
    }

    fn room(&self, limit: i64) -> i64 {
        self.scale.divided(limit)
    }

    fn share(&self, room: i64, later: i64, least: i64) -> i64 {
        if self.shares_evenly { room / (later + 1) } else { room.saturating_sub(later.saturating_mul(least)) }
    }
}
