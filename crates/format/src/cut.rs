//! Lowers a size by taking out some of what it counts.
//!
//! Cutting positions 3 and 4 of `n` drops them from every array of length `n`, drops those rounds
//! of `repeat n`, merges those vertices into their neighbours, and renumbers every `i: 1..n`.

use super::build::Wish;
use super::graph::{Edge, Parts};
use super::language::{Elements, Expr, Field, FieldId, Graph, Layout, List, Repeat, Span};
use super::values::{Replay, Values};
use super::walk::{Result, Round, Scope, Visitor, walk};
use std::ops::Range;

#[derive(Clone)]
pub struct Cut {
    pub size: FieldId,
    /// Which of the size's values, as a file of several cases has one for each.
    pub occurrence: usize,
    /// Counted from 0. Not empty.
    pub positions: Range<usize>,
    /// Adds the dropped numbers to the one before them. That keeps the other sums, and so keeps
    /// a tie or an overflow that a failure depends on.
    pub keeps_sums: bool,
}

impl Cut {
    pub fn wishes(&self, layout: &Layout, draft: &Values) -> Vec<Wish<'static>> {
        let mut cutter = Cutter {
            cut: self,
            fields: &layout.fields,
            replay: draft.replay(),
            kept: vec![Vec::new(); layout.fields.len()],
            passed: 0,
            dropping: Vec::new(),
            edges: Vec::new(),
        };
        walk(layout, &mut cutter).expect("a draft fits its format");
        cutter.kept.into_iter().map(|values| Wish::Given(values.into())).collect()
    }
}

struct Cutter<'a> {
    cut: &'a Cut,
    fields: &'a [Field],
    replay: Replay<'a>,
    kept: Vec<Vec<i64>>,
    /// Values of the size so far.
    passed: usize,
    /// For each repeat that the walk is in, whether its round is dropped.
    dropping: Vec<bool>,
    /// What becomes of each edge of the graph being walked.
    edges: Vec<Option<Edge>>,
}

impl Cutter<'_> {
    fn is_dropping(&self) -> bool {
        self.dropping.contains(&true)
    }

    fn drop_round(&mut self, dropped: bool) {
        self.dropping.pop();
        self.dropping.push(dropped);
    }

    fn is_in_the_case(&self) -> bool {
        self.passed == self.cut.occurrence + 1
    }

    /// Which of `length` things go, if their count is the size plus a constant.
    fn dropped(&self, count: &Expr, length: usize) -> Range<usize> {
        match count.as_offset() {
            Some((id, offset)) if id == self.cut.size && self.is_in_the_case() => {
                let width = self.cut.positions.len().min(length);
                let start = self
                    .cut
                    .positions
                    .start
                    .saturating_add_signed(offset.min(0) as isize)
                    .min(length - width);
                start..start + width
            }
            _ => 0..0,
        }
    }

    fn points_into_the_size(&self, field: &Field) -> bool {
        let high = &field.bounds.high;
        self.is_in_the_case()
            && !field.role.is_size()
            && high
                .as_offset()
                .is_some_and(|(id, _)| id == self.cut.size || self.points_into_the_size(&self.fields[id]))
    }

    /// A position that is dropped moves to the next one, or to the one before if it ends a range.
    fn renumbered(&self, field: &Field, value: i64) -> i64 {
        let start = self.cut.positions.start as i64 + field.span.low.clamp(0, 1);
        let width = self.cut.positions.len() as i64;
        match value.saturating_sub(start) {
            ..0 => value,
            past if past >= width => value - width,
            _ => start - i64::from(!matches!(field.bounds.low, Expr::Constant(_))),
        }
    }
}

impl Visitor for Cutter<'_> {
    fn number(&mut self, id: FieldId, field: &Field, _: &mut Scope) -> Result<i64> {
        let value = self.replay.take(id, 1)[0];
        self.passed += usize::from(id == self.cut.size);
        let kept = if id == self.cut.size && self.is_in_the_case() {
            value - self.cut.positions.len() as i64
        } else if self.points_into_the_size(field) {
            self.renumbered(field, value)
        } else {
            value
        };
        if !self.is_dropping() {
            self.kept[id].push(kept);
        }
        Ok(value)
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
        let original = self.replay.take(id, length);
        if self.is_dropping() {
            return Ok(original);
        }
        let (mut values, dropped) = (original.to_vec(), self.dropped(&list.length, length));
        match list.elements {
            Elements::Parents => adopt(&mut values, span.low, &dropped),
            Elements::Numbers { .. } if self.cut.keeps_sums && dropped.start > 0 => {
                let sum = values[dropped.start - 1..dropped.end].iter().copied().fold(0, i64::saturating_add);
                values[dropped.start - 1] = sum;
            }
            Elements::Numbers { .. } if self.points_into_the_size(field) => {
                values.iter_mut().for_each(|value| *value = self.renumbered(field, *value));
            }
            _ => {}
        }
        values.drain(dropped);
        self.kept[id].extend(values);
        Ok(original)
    }

    fn begin_edges(&mut self, id: FieldId, graph: &Graph, vertices: usize, count: usize) -> Result<()> {
        let edges: &[Edge] = self.replay.take(id, 2 * count).as_chunks().0;
        let dropped_vertices = self.dropped(&graph.vertices, vertices);
        if dropped_vertices.is_empty() {
            let dropped = self.dropped(&graph.edges, count);
            self.edges = (0..count).map(|index| (!dropped.contains(&index)).then(|| edges[index])).collect();
            return Ok(());
        }
        self.edges = contracted(edges, vertices, dropped_vertices);
        if let Some((edge_count, _)) = graph.edges.as_offset().filter(|&(id, _)| id != self.cut.size)
            && !self.is_dropping()
            && let Some(count) = self.kept[edge_count].last_mut()
        {
            *count -= self.edges.iter().filter(|edge| edge.is_none()).count() as i64;
        }
        Ok(())
    }

    fn edge(&mut self, id: FieldId, _: &Graph, scope: &Scope) -> Result<()> {
        let edge = self.edges[scope.round.index];
        self.drop_round(edge.is_none());
        if !self.is_dropping() {
            self.kept[id].extend(edge.into_iter().flatten());
        }
        Ok(())
    }

    fn begin_rounds(&mut self, count: usize) -> usize {
        self.dropping.push(false);
        count
    }

    fn begin_round(&mut self, repeat: &Repeat, round: Round) {
        self.drop_round(self.dropped(&repeat.count, round.count).contains(&round.index));
    }

    fn end_rounds(&mut self) {
        self.dropping.pop();
    }
}

/// Gives the children of dropped vertices to the nearest ancestor that stays.
fn adopt(parents: &mut [i64], root: i64, dropped: &Range<usize>) {
    for index in 0..parents.len() {
        // The root has no entry, so each other vertex's is one place early.
        let Some(entry) = ((parents[index] - root) as usize).checked_sub(1) else { continue };
        if dropped.contains(&entry) {
            parents[index] = parents[entry];
        } else if entry >= dropped.end {
            parents[index] -= dropped.len() as i64;
        }
    }
}

/// Merges each dropped vertex into a neighbour, so that what was connected stays so.
fn contracted(edges: &[Edge], vertices: usize, dropped: Range<usize>) -> Vec<Option<Edge>> {
    let is_dropped = |vertex: i64| dropped.contains(&(vertex as usize));
    let mut parts = Parts::new(vertices);
    for edge in edges {
        match edge.map(|end| parts.root(end)) {
            [u, v] if is_dropped(v) => parts.hang(v, u),
            [u, v] if is_dropped(u) => parts.hang(u, v),
            _ => {}
        }
    }
    let renumbered =
        |vertex: i64| if vertex as usize >= dropped.end { vertex - dropped.len() as i64 } else { vertex };
    let kept = edges.iter().map(|&edge| {
        let [u, v] = edge.map(|end| parts.root(end));
        (!is_dropped(u) && (u != v || edge[0] == edge[1])).then(|| [u, v].map(renumbered))
    });
    kept.collect()
}
