//! Works out how large an input would be, without making it.

use super::build::{Builder, Scale, Wish};
use super::language::{Elements, Field, FieldId, Graph, Kind, Known, Layout, List, Place, Repeat, Span};
use super::walk::{MOST_ROUNDS, Result, Round, Scope, Visitor, walk};
use crate::LARGEST_FILE_BYTES;
use constlab_measure::record::Rng;

/// A number or a letter takes 8 bytes of memory.
pub const MOST_VALUES: usize = 100_000_000;

#[derive(Default)]
pub struct Extent {
    /// The value that each number took.
    pub numbers: Known,
    values: f64,
    bytes: f64,
    /// The field with the most values, and their number.
    largest: (FieldId, f64),
    /// Of all repeats. Each takes time, even if it prints nothing.
    rounds: f64,
    /// The repeat whose rounds passed the limit.
    endless: Option<Place>,
}

impl Extent {
    /// Walks one round of each repeat, and takes the others to be like it.
    pub fn of(layout: &Layout, wishes: &[Wish<'_>], rng: &mut Rng) -> Result<Self> {
        let builder = Builder::new(layout, wishes, Scale::FULL, rng);
        let extent = Self { numbers: Known::new(layout.fields.len()), ..Self::default() };
        let mut gauge = Gauge { builder, rounds: Vec::new(), element: 0, extent };
        walk(layout, &mut gauge)?;
        Ok(gauge.extent)
    }

    /// If a limit is passed: the place most to blame, and what was passed.
    pub fn excess(&self, layout: &Layout) -> Option<(Place, String)> {
        let cause = if self.values > MOST_VALUES as f64 {
            format!("{:.1e} numbers and letters, but the lab's limit is {MOST_VALUES:.0e}", self.values)
        } else if self.bytes > LARGEST_FILE_BYTES as f64 {
            format!("{:.1e} bytes, but the lab's limit is {} MiB", self.bytes, LARGEST_FILE_BYTES >> 20)
        } else {
            let cause =
                format!("{:.1e} rounds of repeats, but the lab's limit is {MOST_ROUNDS:.0e}", self.rounds);
            return Some((self.endless?, cause));
        };
        Some((layout.fields.get(self.largest.0).map_or(Place::START, |field| field.place), cause))
    }
}

struct Gauge<'a> {
    builder: Builder<'a>,
    /// The count of each repeat that the walk is in.
    rounds: Vec<f64>,
    /// Stands for all the values of the last list.
    element: i64,
    extent: Extent,
}

impl Gauge<'_> {
    /// How often an input comes to this point. It stays finite, so that none times it is none.
    fn visits(&self) -> f64 {
        self.rounds.iter().product::<f64>().min(1e100)
    }

    fn add(&mut self, id: Option<FieldId>, values: usize, bytes_each: usize) {
        let values = values as f64 * self.visits();
        self.extent.bytes += values * bytes_each as f64;
        if let Some(id) = id {
            self.extent.values += values;
            if values >= self.extent.largest.1 {
                self.extent.largest = (id, values);
            }
        }
    }
}

/// With the space after it.
fn widest(field: &Field, span: Span) -> usize {
    1 + field.shown(span.low).to_string().len().max(field.shown(span.high).to_string().len())
}

impl Visitor for Gauge<'_> {
    fn number(&mut self, id: FieldId, field: &Field, scope: &mut Scope) -> Result<i64> {
        let is_written = matches!(field.kind, Kind::Number);
        self.add(Some(id), 1, if is_written { widest(field, field.bounds.value(&scope.values)) } else { 0 });
        self.extent.numbers[id] = self.builder.number(id, field, scope)?;
        Ok(self.extent.numbers[id])
    }

    fn list(
        &mut self,
        id: FieldId,
        field: &Field,
        list: &List,
        length: usize,
        span: Span,
        _: &mut Scope,
    ) -> Result<&[i64]> {
        self.add(
            Some(id),
            length,
            if matches!(list.elements, Elements::Letters(_)) { 1 } else { widest(field, span) },
        );
        self.add(None, 1, 1);
        self.element = span.high;
        Ok(std::slice::from_ref(&self.element))
    }

    fn total(&self, id: FieldId, field: &Field, scope: &mut Scope) -> i64 {
        field.allowed(id, &mut scope.values).high
    }

    fn word(&mut self, word: &str) -> Result<()> {
        self.add(None, 1, word.len() + 1);
        Ok(())
    }

    fn begin_edges(&mut self, id: FieldId, _: &Graph, vertices: usize, edges: usize) -> Result<()> {
        let ends = edges.saturating_mul(2);
        self.add(Some(id), ends, 1 + vertices.to_string().len());
        // Checking a graph takes memory for each vertex, even one without edges.
        self.add(Some(id), vertices.saturating_sub(ends), 0);
        Ok(())
    }

    fn begin_rounds(&mut self, count: usize) -> usize {
        self.rounds.push(count as f64);
        count.min(1)
    }

    fn begin_round(&mut self, repeat: &Repeat, _: Round) {
        self.extent.rounds += self.visits();
        if self.extent.rounds > MOST_ROUNDS as f64 {
            self.extent.endless.get_or_insert(repeat.place);
        }
    }

    fn end_rounds(&mut self) {
        self.rounds.pop();
    }

    fn share(&self, room: i64, later: i64, least: i64) -> i64 {
        self.builder.share(room, later, least)
    }
}
